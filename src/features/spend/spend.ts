import { resolve } from 'node:path';
import type { SpendDocument, SpendFilters } from '../../domain/documents/spend/spend.ts';
import { AmicusError, badArgs } from '../../domain/errors.ts';
import { SPEND_GROUPINGS, SPEND_OPS } from '../../domain/spend/names.ts';
import { matchesFilters } from '../../domain/spend/rows.ts';
import { matchChoice } from '../../domain/text/choice.ts';
import { DAY_MS } from '../../domain/units.ts';
import { loadConfig } from '../../store/config/config.ts';
import { settleKilledRuns } from '../../store/ledgers/open-runs.ts';
import { scanSpendLedger } from '../../store/ledgers/spend.ts';
import { resolveProject } from '../../store/paths.ts';
import { monthlyBudgetStatus } from './monthly.ts';
import { SpendTotals } from './totals.ts';

export interface SpendOptions extends Omit<SpendFilters, 'project'> {
  /** Only the rows of this project. A relative path, such as `.`, starts from `project`. */
  filterProject?: string;
  project?: string;
  groupBy?: string;
  /** Adds the newest rows themselves. */
  rows?: boolean;
  /** Asks OpenRouter for the credit left, when there is a key for it. */
  credit?: boolean;
}

function windowDays(since: string | undefined): number | null {
  if (since === undefined) return null;
  const days = Number(/^(\d{1,6})d$/i.exec(since.trim())?.[1]);
  if (days > 0) return days;
  throw badArgs(`"${since}" is not a number of days.`, 'Write it as in 7d or 30d.');
}

function oneOf<Name extends string>(typed: string, names: readonly Name[], what: string): Name {
  const name = matchChoice(names, typed);
  if (name) return name;
  throw badArgs(`"${typed}" is not ${what}.`, `Choose one of: ${names.join(', ')}.`);
}

/** The ledger can be read whatever state config.json is in. Each launch reports what is wrong with that file. */
async function unlessMisconfigured<Value>(read: () => Promise<Value>): Promise<Value | null> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof AmicusError) return null;
    throw error;
  }
}

/** What the spend ledger holds, filtered and grouped. */
export async function getSpend(options: SpendOptions = {}): Promise<SpendDocument> {
  const { since, wave, council, model, filterProject } = options;
  const days = windowDays(since);
  const sinceMs = days === null ? null : Date.now() - days * DAY_MS;
  const op = options.op === undefined ? undefined : oneOf(options.op, SPEND_OPS, 'an operation');
  const project = filterProject === undefined ? undefined : resolve(resolveProject(options.project), filterProject);
  const filters = { since, wave, council, project, model, op, failed: options.failed || undefined };
  const totals = new SpendTotals(
    oneOf(options.groupBy ?? 'model', SPEND_GROUPINGS, 'a grouping'),
    options.rows === true,
  );
  await settleKilledRuns();
  const skippedLines = scanSpendLedger((row) => {
    if (matchesFilters(row, filters, sinceMs)) totals.add(row);
  });
  const result = totals.result();
  const wantsCredit = options.credit && result.total.runs > 0;
  const credit = wantsCredit
    ? await unlessMisconfigured(async () => (await import('../models/keys/credit.ts')).openRouterCredit())
    : null;
  const monthlyBudget = (await unlessMisconfigured(async () => monthlyBudgetStatus(loadConfig()))) ?? undefined;
  return { schemaVersion: 2, type: 'spend', windowDays: days, filters, ...result, credit, monthlyBudget, skippedLines };
}
