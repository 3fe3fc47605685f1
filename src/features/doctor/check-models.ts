import type { AliasAudit } from '../../domain/documents/setup/alias-audit.ts';
import { loadConfig } from '../../store/config/config.ts';
import { keyedProviders } from '../../store/config/credentials.ts';
import { builtinFindings, driftedAliases, staleNames } from '../models/audit.ts';
import { patientCatalog } from '../models/catalog/refresh.ts';

export interface CheckModelsOptions {
  refresh?: boolean | undefined;
  /** Also calls each stored alias, which costs money. */
  live?: boolean | undefined;
}

/** Holds every model name in the config, and the built-in aliases, against the catalog. */
export async function checkModels(options: CheckModelsOptions = {}): Promise<AliasAudit> {
  const config = loadConfig();
  const { models } = await patientCatalog(options.refresh);
  const known = { config, keyed: keyedProviders(), models };
  const stale = staleNames(known);
  const drifted = driftedAliases(known);
  const gatewayFindings = builtinFindings(models);
  const probe = options.live ? await (await import('./probe-models.ts')).probeAliases(config) : [];
  return {
    schemaVersion: 2,
    type: 'alias-audit',
    catalogAvailable: models.length > 0,
    stale,
    staleCount: stale.length,
    drifted,
    driftedCount: drifted.length,
    gatewayFindings,
    gatewayFindingsCount: gatewayFindings.length,
    probe,
    probeCount: probe.length,
    probeSkipped: options.live && probe.length === 0 ? 'the config has no aliases' : null,
  };
}
