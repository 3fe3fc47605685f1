import type { Verdict } from '../../domain/documents/scoring/verdict.ts';
import { headlineOf } from '../../domain/scoring/headline.ts';
import { DECISIONS } from '../../domain/scoring/scales.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { explainGate } from '../../features/report/view/outcome.ts';
import { rebuildVerdict } from '../../features/scoring/verdict.ts';
import { colours } from '../colours.ts';
import { printNotice, printResult } from '../output.ts';

function describeVerdict({ overallVerdict, gate, findings }: Verdict, written: readonly string[]): string {
  const counts = [...DECISIONS, null].flatMap((kind) => {
    const count = findings.filter(({ decision }) => decision === kind).length;
    return count > 0 ? `${count} ${kind ?? 'undecided'}` : [];
  });
  return [
    `Verdict:  ${colours.bold(headlineOf(overallVerdict, gate.status) ?? 'none from the chair')}`,
    `Gate:     ${colours.bold(gate.status)}. ${explainGate(gate)}`,
    ...(gate.nextSteps ?? []).map((step) => `Next:     ${oneLine(step)}`),
    `Findings: ${counts.join(', ') || 'none'}`,
    ...written.map((path) => `Wrote     ${oneLine(path)}`),
  ].join('\n');
}

export async function runVerdict(
  tallyFile: string,
  { decisions, out, render, json }: { decisions?: string; out?: string; render?: boolean; json?: boolean },
): Promise<number> {
  const options = { tallyFile, decisionsFile: decisions, out, render, onNotice: printNotice };
  const { verdict, written } = await rebuildVerdict(options);
  printResult(verdict, json, () => describeVerdict(verdict, written));
  return 0;
}
