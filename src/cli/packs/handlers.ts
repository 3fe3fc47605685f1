import type { PackList } from '../../domain/documents/setup/pack-results.ts';
import { toPackOptions } from '../../domain/options/pack-options.ts';
import { plainText } from '../../domain/text/plain.ts';
import { listPacks, listTemplates, removePack, showPack, showTemplate } from '../../features/packs/browse.ts';
import { savePack } from '../../features/packs/save.ts';
import type { Invocation, jsonFlag } from '../command.ts';
import { optionsFromFlags } from '../launch/options.ts';
import { printNotice, printResult } from '../output.ts';
import { formatTable } from '../table.ts';
import { type packSaveFlags, savedOptions } from './flags.ts';

type Plain = Invocation<typeof jsonFlag>;

export function save(invocation: Invocation<typeof packSaveFlags>): number {
  const {
    args: [name = ''],
    flags,
  } = invocation;
  const { kind, bench, version, description } = flags;
  const options = optionsFromFlags(savedOptions, invocation);
  const { model, chair, critic, lenses, template } = options;
  const saved = savePack({
    name,
    version,
    kind,
    description,
    model,
    chair,
    critic,
    lenses,
    template,
    bench: bench?.length === 1 ? bench[0] : bench,
    fromRun: flags['from-run'],
    project: flags.cwd,
    options: toPackOptions(options),
  });
  printResult(saved, flags.json, ({ outcome, path }) =>
    outcome === 'unchanged'
      ? `The pack ${name} ${saved.version} is unchanged.`
      : `Saved the pack ${name} ${saved.version} to ${path}`,
  );
  return 0;
}

function describeList({ packs }: PackList): string {
  if (packs.length === 0) return 'No packs are saved. Make one with amicus pack save.';
  const rows = packs.map(({ name, version, kind, description }) => [name, version, kind, description ?? '']);
  return formatTable(['Pack', 'Version', 'Kind', 'Description'], rows);
}

export function list({ flags }: Plain): number {
  const listed = listPacks();
  printResult(listed, flags.json, describeList);
  if (!flags.json) for (const { reason } of listed.invalid) printNotice(reason);
  return 0;
}

export function show({ args: [reference = ''], flags }: Plain): number {
  const { pack, path, record } = showPack(reference);
  printResult(pack, flags.json, ({ schemaVersion: _version, type: _type, options, briefing, ...fields }) =>
    formatTable(
      ['Setting', 'Value'],
      Object.entries({ ...fields, ...options, ...briefing, hash: record.hash, path })
        .filter(([, value]) => value != null)
        .map(([field, value]) => [field, [value].flat().join(', ')]),
    ),
  );
  return 0;
}

export function remove({ args: [name = ''], flags }: Plain): number {
  printResult(removePack(name), flags.json, () => `Deleted the pack ${name}.`);
  return 0;
}

export function templates({ flags }: Plain): number {
  printResult(listTemplates(), flags.json, (listed) =>
    formatTable(
      ['Template', 'Source'],
      listed.templates.map(({ name, path }) => [name, path ?? 'built in']),
    ),
  );
  return 0;
}

export function template({ args: [reference = ''], flags }: Plain): number {
  printResult(showTemplate(reference), flags.json, ({ text }) => plainText(text));
  return 0;
}
