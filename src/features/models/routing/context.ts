import type { Config } from '../../../domain/config/config.ts';
import type { GatewayChoice } from '../../../domain/route.ts';
import type { Catalog } from '../catalog/catalog-file.ts';
import type { Listing } from '../catalog/sources.ts';

export interface RouteRequest {
  modelInput: string;
  /** The model comes from an earlier session, so its absence from a list only warns. */
  inherited: boolean;
}

/** What the routes of one launch share, so that each server is asked once. */
export interface RoutingContext {
  config: Config;
  gateway: GatewayChoice;
  validate: boolean;
  hasCeiling: boolean;
  probes: Map<string, Promise<Listing>>;
  catalog?: Promise<Catalog>;
  /** The refresh that a model missing from the cache sets off. */
  secondLook?: Promise<Catalog>;
  notify(notice: string): undefined;
}
