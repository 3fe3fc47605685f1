import type { PackList, PackRemoval, Template, TemplateList } from '../../domain/documents/setup/pack-results.ts';
import { messageOf } from '../../domain/errors.ts';
import { deletePack, readPack } from './pack-files.ts';
import { isSaved, savedNames, savedPath } from './saved.ts';
import { slotsOf } from './template.ts';
import { readTemplate, templateNames } from './template-files.ts';

export { readPack as showPack };

export function listPacks(): PackList {
  const list: PackList = { schemaVersion: 2, type: 'pack-list', packs: [], invalid: [] };
  for (const name of savedNames('packs')) {
    try {
      const { pack, path, record } = readPack(name);
      const { version, kind, description = null } = pack;
      list.packs.push({ name, version, hash: record.hash, kind, description, path });
    } catch (error) {
      list.invalid.push({ name, reason: messageOf(error) });
    }
  }
  return list;
}

export function removePack(name: string): PackRemoval {
  return { schemaVersion: 2, type: 'pack-rm', ok: true, name, path: deletePack(name) };
}

export function listTemplates(): TemplateList {
  const templates = templateNames().map((name) => {
    const path = isSaved('templates', name) ? savedPath('templates', name) : null;
    return { name, builtin: path === null, path };
  });
  return { schemaVersion: 2, type: 'template-list', templates };
}

export function showTemplate(reference: string): Template {
  const { name, path, text } = readTemplate(reference);
  return { schemaVersion: 2, type: 'template', name, builtin: path === null, path, slots: slotsOf(text), text };
}
