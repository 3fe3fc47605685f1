import { resolve } from 'node:path';
import type { Pack } from '../../domain/documents/setup/pack.ts';
import type { PackSave } from '../../domain/documents/setup/pack-results.ts';
import { AmicusError, badArgs, messageOf } from '../../domain/errors.ts';
import { sortedJson } from '../../domain/json.ts';
import { PACK_KINDS } from '../../domain/pack-names.ts';
import { checkPack } from './check.ts';
import { type PackSettings, settingsOfRun } from './from-run.ts';
import { readPack, writePack } from './pack-files.ts';
import { isSaved } from './saved.ts';
import { readTemplate } from './template-files.ts';

export interface SavePackOptions extends PackSettings {
  name: string;
  version?: string;
  description?: string;
  /** A session, wave or council whose settings the others amend. */
  fromRun?: string;
  project?: string;
}

function withoutUnset<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields;
}

/** A file is kept by its absolute path, since the pack is used from other directories. */
function templateReference(template: string): string {
  const { path } = readTemplate(template);
  return path === resolve(template) ? path : template;
}

function draftPack({ fromRun, project, ...given }: SavePackOptions): Pack {
  const base = fromRun === undefined ? {} : settingsOfRun(project, fromRun);
  const { template, ...fields } = { ...base, ...withoutUnset(given) };
  if (!fields.kind) throw badArgs('A pack needs a kind.', `Pass --kind ${PACK_KINDS.join('|')}, or --from-run <id>.`);
  const options = withoutUnset({ ...base.options, ...withoutUnset(given.options ?? {}) });
  const briefing = template === undefined ? {} : { template: templateReference(template) };
  return checkPack(withoutUnset({ ...fields, options, briefing }), given.name);
}

function savedPack(name: string): Pack | undefined {
  try {
    return isSaved('packs', name) ? readPack(name).pack : undefined;
  } catch (error) {
    throw new AmicusError('PACK_INVALID', messageOf(error), `Fix that file, or drop it with amicus pack rm ${name}.`);
  }
}

function nextVersion(earlier: Pack, draft: Pack): string {
  if (sortedJson({ ...draft, version: earlier.version }) === sortedJson(earlier)) return earlier.version;
  return earlier.version.replace(/^(\d+\.\d+)\.(\d+).*$/, (_, release, patch) => `${release}.${Number(patch) + 1}`);
}

export function savePack(options: SavePackOptions): PackSave {
  const draft = draftPack(options);
  const earlier = savedPack(draft.name);
  const keepsVersion = earlier && (options.version ?? earlier.version) === earlier.version;
  const version = keepsVersion ? nextVersion(earlier, draft) : draft.version;
  const outcome = !earlier ? 'created' : version === earlier.version ? 'unchanged' : 'updated';
  if (outcome !== 'unchanged') writePack({ ...draft, version });
  const { path, record } = readPack(draft.name);
  return { schemaVersion: 2, type: 'pack-save', ok: true, name: draft.name, version, hash: record.hash, path, outcome };
}
