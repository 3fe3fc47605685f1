// Files for a prompt that is not a review's. They are read, masked and refused by a review's rules.
import { basename, dirname, resolve } from 'node:path';
import { isCredentialPath } from '../../domain/credential-files.ts';
import { badArgs } from '../../domain/errors.ts';
import { listFiles } from '../../domain/material/coverage.ts';
import { isPdfPath } from '../../domain/material/file-kinds.ts';
import { MATERIAL_LEGEND, PDF_LEGEND } from '../../domain/material/line-format.ts';
import { option } from '../../domain/options/options.ts';
import { phrase } from '../../domain/phrase.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import { knownSecrets } from '../../store/config/credentials.ts';
import { pathExists, pathWithin, realPath } from '../../store/files/inspect.ts';
import { CredentialContent } from './credential-content.ts';
import { examineFiles, type LeftOutFile, type ShownFile } from './examine.ts';
import { openSource } from './sources.ts';

/** About what fits one prompt. Unlike a review, a question cannot be split into parts. */
const DEFAULT_MAX_BYTES = 120_000;

interface FileRequest {
  project: string;
  maxBytes?: number;
  onNotice?(text: string): void;
}

/** A path outside the project is read from its own directory. */
function placeOf(typed: string, project: string): { project: string; paths: string[] } {
  const path = resolve(realPath(project), typed);
  if (!/[*?[{]/.test(typed) && !pathExists(path)) {
    throw badArgs(`The file "${typed}" does not exist.`, 'Check the path. A question of several words goes in quotes.');
  }
  if ([path, realPath(path)].some(isCredentialPath)) {
    throw badArgs(`${typed} holds credentials, which are never sent.`, 'Leave it out.');
  }
  const isInside = pathWithin(realPath(project), path) !== undefined;
  return isInside ? { project, paths: [typed] } : { project: dirname(path), paths: [basename(path)] };
}

/** The files as numbered lines, under a legend. A file that should be shown and cannot be is an error. */
export async function readFiles(typed: readonly string[], request: FileRequest): Promise<string> {
  const { maxBytes = DEFAULT_MAX_BYTES, onNotice } = request;
  const tooLarge = badArgs(
    `The files are over the limit of ${maxBytes} bytes.`,
    phrase`Name fewer, or raise ${option('maxBytes')}.`,
  );
  const shown = new Map<string, ShownFile>();
  const leftOut: LeftOutFile[] = [];
  let bytes = 0;
  for (const place of typed.map((path) => placeOf(path, request.project))) {
    const source = await openSource({ ...place, maxBytes, onNotice });
    const credentials = new CredentialContent(source.credentialFiles, knownSecrets());
    for await (const file of examineFiles(source, credentials, { byUser: () => false, byTeam: () => false })) {
      if (file.status !== 'reviewed') leftOut.push(file);
      else if (!shown.has(file.text)) bytes += shown.set(file.text, file) && file.bytes;
      if (bytes > maxBytes || leftOut.at(-1)?.reason === 'too-large') throw tooLarge;
    }
  }
  const refused = shown.size > 0 ? leftOut.filter(({ status }) => status === 'unreviewed') : leftOut;
  if (refused.length > 0)
    throw badArgs(`These cannot be sent: ${listFiles(refused)}.`, 'Leave them out, or save them as text.');
  if (shown.size === 0) throw badArgs(`There is no file in ${typed.join(', ')}.`, 'Check the path.');
  if (leftOut.length > 0) onNotice?.(`Left out: ${listFiles(leftOut)}.`);
  const hasPdf = [...shown.values()].some(({ path }) => isPdfPath(path));
  return paragraphs(`${MATERIAL_LEGEND}${hasPdf ? ` ${PDF_LEGEND}` : ''}`, [...shown.keys()].join('\n'));
}
