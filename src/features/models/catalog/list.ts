import type { CatalogModel, ModelCatalog } from '../../../domain/documents/setup/model-catalog.ts';
import { ownEntry } from '../../../domain/json.ts';
import { HOSTED, isHosted } from '../../../domain/models/descriptors.ts';
import { splitId } from '../../../domain/models/providers.ts';
import { loadConfig } from '../../../store/config/config.ts';
import { keyedProviders } from '../../../store/config/credentials.ts';
import { standingOf } from '../audit.ts';
import { aliasNames } from '../routing/target.ts';
import { readCatalog } from './catalog-file.ts';
import { tableEntry } from './price-table.ts';
import { patientCatalog } from './refresh.ts';

export interface ListModelsOptions {
  /** Keeps the models and aliases that hold each of its words, in any letter case. */
  search?: string | undefined;
  refresh?: boolean | undefined;
}

/** A vendor's own list has no prices. */
function withTablePrice(model: CatalogModel): CatalogModel {
  const [provider, name] = splitId(model.id);
  if (model.pricing || !isHosted(provider) || HOSTED[provider].prices !== 'table') return model;
  const price = tableEntry(HOSTED[provider].tableId, name, Date.now())?.price;
  const text = (dollars: number): string => dollars.toFixed(12).replace(/\.?0+$/, '');
  return price ? { ...model, pricing: { prompt: text(price.input), completion: text(price.output) } } : model;
}

export async function listModels({ search, refresh }: ListModelsOptions = {}): Promise<ModelCatalog> {
  const config = loadConfig();
  const fetchedBefore = readCatalog().fetchedAt;
  const catalog = await patientCatalog(refresh);
  const words = search?.toLowerCase().split(/\s+/) ?? [];
  const matches = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const models = catalog.models.filter(({ id, name }) => matches(`${id} ${name}`)).map(withTablePrice);
  const known = { config, keyed: keyedProviders(), models: catalog.models };
  const aliases = aliasNames(config).map((alias) => {
    const { model, stale, keyed } = standingOf(alias, known);
    return { alias, model, builtin: ownEntry(config.aliases, alias) === undefined, usable: keyed && !stale };
  });
  return {
    schemaVersion: 2,
    type: 'model-catalog',
    fetchedAt: catalog.fetchedAt,
    refreshed: catalog.fetchedAt !== fetchedBefore,
    search: search ?? null,
    count: models.length,
    models,
    aliases: aliases.filter(({ alias, model }) => matches(`${alias} ${model}`)),
    lastRefreshAttempt: catalog.lastRefreshAttempt,
    lastRefreshError: catalog.lastRefreshError,
  };
}
