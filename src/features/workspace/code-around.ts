// The code around each issue's quote. It comes from the stored material, since the working tree may have moved on.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withoutPartNumber } from '../../domain/council/parts/names.ts';
import { linesShown } from '../../domain/evidence/source-lines.ts';
import { materialIn } from '../../domain/prompts/prefix.ts';
import { plainText, shorten } from '../../domain/text/plain.ts';
import { readTextIfPresent } from '../../store/files/read.ts';
import { locate, type RunReference } from '../observe/status.ts';
import type { CodeLine } from '../report/components/issues.tsx';
import type { IssueView } from '../report/view/issues.ts';
import { reportView } from '../report/view/report.ts';
import { readScores } from './read-run.ts';

const LINES_EACH_SIDE = 3;
const MAX_LINE_CHARS = 400;

function storedMaterial(runDir: string): string {
  return readdirSync(runDir)
    .filter((name) => withoutPartNumber(name) === 'briefing-stage1.md')
    .map((name) => materialIn(readTextIfPresent(join(runDir, name)) ?? ''))
    .join('\n');
}

/** Undefined unless these lines hold the whole quote, which one of removed code, for example, does not. */
function codeAround(lines: Map<number, string>, first: number, quote: string): CodeLine[] | undefined {
  const solid = (text: string): string => text.replace(/\s+/g, '');
  const quoted = quote
    .trim()
    .split('\n')
    .map((_, index) => lines.get(first + index) ?? '');
  if (quoted.some((text) => text.length > MAX_LINE_CHARS) || !solid(quoted.join('')).includes(solid(quote)))
    return undefined;
  const last = first + quoted.length - 1;
  const code: CodeLine[] = [];
  for (let number = first - LINES_EACH_SIDE; number <= last + LINES_EACH_SIDE; number++) {
    const text = lines.get(number);
    if (text === undefined) continue;
    code.push({ number, text: plainText(shorten(text, MAX_LINE_CHARS)), isQuoted: number >= first && number <= last });
  }
  return code;
}

/** By the id of the issue. */
export function readCodeAround(reference: RunReference): Record<string, CodeLine[] | undefined> {
  const verdict = readScores(reference);
  if (!verdict) return {};
  const { recommended, others } = reportView(verdict);
  const files = linesShown(storedMaterial(locate(reference).dir), []);
  const codeOf = ({ quote, evidence: { status, path = '', line } }: IssueView): CodeLine[] | undefined => {
    const lines = files.get(path);
    return status === 'verified' && quote && lines && line ? codeAround(lines, line, quote) : undefined;
  };
  const issues = [...recommended, ...others.flatMap((group) => group.issues)];
  return Object.fromEntries(issues.map((issue) => [issue.id, codeOf(issue)]));
}
