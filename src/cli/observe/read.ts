import { badArgs } from '../../domain/errors.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { plainText } from '../../domain/text/plain.ts';
import { readRun } from '../../features/observe/read.ts';
import { print, printJson } from '../output.ts';

const MODES = ['summary', 'conversation', 'metadata'] as const;

type ReadFlags = { [Mode in (typeof MODES)[number]]?: boolean } & { json?: boolean; cwd?: string };

export async function read(id: string, flags: ReadFlags): Promise<number> {
  const [mode, other] = MODES.filter((name) => flags[name]);
  if (other) throw badArgs(`--${mode} and --${other} cannot be read together.`, 'Give one of them.');
  const { text, untrusted, document } = await readRun({ id, mode, project: flags.cwd });
  if (flags.json || !untrusted) printJson(document);
  else print(fenceUntrusted(plainText(text)));
  return 0;
}
