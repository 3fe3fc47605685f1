import type { BenchList, BenchShown } from '../../domain/documents/setup/benches.ts';
import { ownEntry } from '../../domain/json.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { listBenches, saveBench, showBench } from '../../features/models/saved-benches.ts';
import type { Invocation, jsonFlag } from '../command.ts';
import { printResult } from '../output.ts';
import { formatTable } from '../table.ts';
import type { benchSaveFlags } from './flags.ts';

function describeBenches({ councils, default: chosen }: BenchList): string {
  const rows = councils.map(({ name, builtin, members, shadowed }) => [
    name,
    [builtin ? 'built-in' : 'saved', shadowed ? 'shadowed' : name === chosen && 'default'].filter(Boolean).join(', '),
    members?.join(', ') ?? 'up to 3 free models of the catalog',
  ]);
  return formatTable(['council', 'source', 'members'], rows);
}

function describeBench({ members, routes, dropped, unkeyed }: BenchShown): string {
  if (members.length === 0) return 'It has no members now. Run amicus models --refresh, or save a council of your own.';
  const reasons = new Map([...dropped, ...unkeyed].map(({ member, reason }) => [member, reason]));
  const rows = members.map((member) => [member, ownEntry(routes, member) ?? `dropped: ${reasons.get(member)}`]);
  return formatTable(['member', 'model'], rows);
}

export async function save({ args: [name = ''], flags }: Invocation<typeof benchSaveFlags>): Promise<number> {
  printResult(await saveBench(name, flags.models ?? []), flags.json, ({ models, overwritten }) =>
    oneLine(`${overwritten ? 'Replaced' : 'Saved'} ${name}: ${models.join(', ')}. Use it with --council ${name}.`),
  );
  return 0;
}

export async function list({ flags }: Invocation<typeof jsonFlag>): Promise<number> {
  printResult(listBenches(), flags.json, describeBenches);
  return 0;
}

export async function show({ args: [name = ''], flags }: Invocation<typeof jsonFlag>): Promise<number> {
  printResult(await showBench(name), flags.json, describeBench);
  return 0;
}
