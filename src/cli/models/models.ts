import type { AliasAudit } from '../../domain/documents/setup/alias-audit.ts';
import type { ModelCatalog } from '../../domain/documents/setup/model-catalog.ts';
import { badArgs } from '../../domain/errors.ts';
import { formatDollars } from '../../domain/text/format.ts';
import { plural } from '../../domain/text/plain.ts';
import { catalogPrice, describePrice, PRICE_HEAD } from '../../features/models/prices.ts';
import type { Invocation } from '../command.ts';
import { printNotice, printResult } from '../output.ts';
import { formatTable } from '../table.ts';
import type { modelsFlags } from './flags.ts';

type Flags = Invocation<typeof modelsFlags>['flags'];

const MAX_EXIT_CODE = 100;

function section(head: readonly string[], rows: readonly string[][], title?: string): string[] {
  return rows.length === 0 ? [] : [`${title ? `${title}\n` : ''}${formatTable(head, rows)}`];
}

/** The aliases come last, where they stay on the screen after several hundred models. */
function describeCatalog({ models, aliases = [], fetchedAt, search }: ModelCatalog): string {
  const modelRows = models.map((model) => [
    model.id,
    String(model.contextLength ?? '?'),
    describePrice(catalogPrice(model)),
  ]);
  const aliasRows = aliases.map(({ alias, model, builtin, usable }) => [
    alias,
    model,
    builtin ? 'built-in' : 'yours',
    usable ? 'yes' : 'no',
  ]);
  const counted = `${plural(models.length, 'model')}${search ? ' found' : ''}`;
  return [
    ...section(['model', 'context', PRICE_HEAD], modelRows),
    ...section(['alias', 'stands for', 'source', 'usable'], aliasRows),
    fetchedAt ? `${counted}, as listed at ${new Date(fetchedAt).toISOString()}.` : 'There is no catalog yet.',
  ].join('\n\n');
}

function describeAudit({ stale, drifted, gatewayFindings, probe, probeSkipped, catalogAvailable }: AliasAudit): string {
  const staleRows = stale.map(({ alias, model, source, suggestions }) => [
    alias,
    model,
    source,
    suggestions.join(', '),
  ]);
  const builtinRows = gatewayFindings.map(({ alias, model, current }) => [alias, model, current ?? 'nothing']);
  const probeRows = probe.map(({ alias, target, outcome, cost, detail }) => [
    alias,
    target,
    outcome,
    cost === null ? '?' : formatDollars(cost),
    detail ?? '',
  ]);
  const allListed = catalogAvailable
    ? 'Every model in your config is listed.'
    : 'There is no catalog to check your models against.';
  return [
    ...section(['alias', 'built-in id', 'now stands for'], builtinRows, 'Built-in ids that are no longer listed'),
    ...section(
      ['alias', 'stored', 'newest'],
      drifted.map(({ alias, stored, current }) => [alias, stored, current]),
      'Aliases with a newer model',
    ),
    ...section(['alias', 'model', 'outcome', 'cost', ''], probeRows, 'Live check'),
    ...(probeSkipped ? [`No live check: ${probeSkipped}.`] : []),
    ...section(['name', 'model', 'in', 'nearest'], staleRows, 'Stale: not listed by the provider'),
    stale.length > 0 ? 'Point a name at another model with: amicus setup --add-alias name=id' : allListed,
  ].join('\n\n');
}

async function check(flags: Flags): Promise<number> {
  const { checkModels } = await import('../../features/doctor/check-models.ts');
  const audit = await checkModels({ refresh: flags.refresh, live: flags.live });
  printResult(audit, flags.json, describeAudit);
  const unserved = audit.probe.filter(({ outcome }) => outcome !== 'served').length;
  return Math.min(MAX_EXIT_CODE, Math.max(audit.staleCount, unserved, flags.strict ? audit.gatewayFindingsCount : 0));
}

export async function models({ flags }: Invocation<typeof modelsFlags>): Promise<number> {
  if (flags.check && flags.search !== undefined) {
    throw badArgs('--search does not go with --check.', 'Give one of them.');
  }
  if (flags.check) return check(flags);
  if (flags.strict || flags.live) {
    throw badArgs(`${flags.strict ? '--strict' : '--live'} belongs to --check.`, 'Add --check.');
  }
  const { listModels } = await import('../../features/models/catalog/list.ts');
  const catalog = await listModels(flags);
  printResult(catalog, flags.json, describeCatalog);
  if (catalog.lastRefreshError) {
    printNotice(
      `The last refresh failed for ${catalog.lastRefreshError}.\n  → Check the network and your keys, then run amicus models --refresh.`,
    );
  }
  return 0;
}
