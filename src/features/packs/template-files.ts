import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { AmicusError } from '../../domain/errors.ts';
import { isFileReference } from '../../domain/pack-names.ts';
import { nearestNames } from '../../domain/text/nearest.ts';
import { readUserText } from '../../store/files/user-file.ts';
import { isSaved, savedNames, savedPath } from './saved.ts';
import { BUILTIN_TEMPLATES } from './template.ts';

export interface StoredTemplate {
  name: string;
  /** Null for a built-in one. */
  path: string | null;
  text: string;
}

export function templateNames(): string[] {
  return [...new Set([...savedNames('templates'), ...BUILTIN_TEMPLATES.keys()])].sort();
}

/** `name` is that of a saved template, a built-in one, or a file, in that order. */
export function readTemplate(name: string): StoredTemplate {
  const fromFile = (path: string): StoredTemplate => ({ name, path, text: readUserText(path, 'The template') });
  if (isSaved('templates', name)) return fromFile(savedPath('templates', name));
  const builtin = BUILTIN_TEMPLATES.get(name);
  if (builtin) return { name, path: null, text: builtin };
  if ((isFileReference(name, '.md') || name.includes('.')) && existsSync(name)) return fromFile(resolve(name));
  const [nearest] = nearestNames(name, templateNames());
  const hint = nearest ? `Did you mean ${nearest}?` : 'Run amicus template list to see the ones that you have.';
  throw new AmicusError('TEMPLATE_NOT_FOUND', `There is no template "${name}".`, hint);
}
