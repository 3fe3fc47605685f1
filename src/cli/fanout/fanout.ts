import type { RunDocument } from '../../domain/documents/runs/run.ts';
import type { WaveDocument } from '../../domain/documents/runs/wave.ts';
import { retryFlags } from '../../domain/leg/ceiling-needed.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { formatCost, formatDuration } from '../../domain/text/format.ts';
import { oneLine, plainText } from '../../domain/text/plain.ts';
import { runFanout } from '../../features/fanout/run-fanout.ts';
import type { FanoutOptions } from '../../features/launch/options.ts';
import { statusText } from '../../features/observe/session-text.ts';
import type { ProgressFlags } from '../launch/display-flags.ts';
import { withLiveProgress } from '../launch/live.ts';
import { print, printJson, printNotice } from '../output.ts';

/** Times, costs and ids go to stderr, so that the same answers always give the same stdout. */
function describeLeg(leg: RunDocument, index: number): string {
  const { model, modelInput, summary, error, remedy } = leg;
  const name = modelInput && modelInput !== model ? `${modelInput} (${model})` : model;
  const heading = `## ${index + 1}. ${oneLine(name ?? leg.taskId)}: ${oneLine(statusText(leg))}`;
  const failure = [oneLine(error ?? ''), ...(remedy ? [`  → ${oneLine(remedy)}`] : [])].join('\n');
  return `${heading}\n\n${summary ? fenceUntrusted(plainText(summary).trim()) : failure}\n`;
}

function printFooter({ waveId, status, counts, legs, durationMs, usage, error }: WaveDocument): void {
  for (const { model, notices = [] } of legs) for (const notice of notices) printNotice(`${model}: ${notice}`);
  const facts = `${formatDuration(durationMs ?? 0)}, ${formatCost(usage.cost)}`;
  printNotice(`Wave ${waveId}: ${status}, ${counts.complete} of ${counts.total} answered (${facts})`);
  if (error) printNotice(error);
  if (counts.complete < counts.total) printNotice(`  → amicus fanout --retry-failed ${waveId}${retryFlags(legs)}`);
}

export async function fanout(options: FanoutOptions, flags: ProgressFlags): Promise<number> {
  const wave = await withLiveProgress(flags, (controls) => runFanout({ ...options, ...controls }));
  if (flags.json) printJson(wave);
  else if (wave.waveId !== options.retryFailed) {
    print(wave.legs.map(describeLeg).join('\n'));
    printFooter(wave);
  }
  return wave.exitCode ?? 1;
}
