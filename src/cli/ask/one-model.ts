import { retryFlags } from '../../domain/leg/ceiling-needed.ts';
import { fenceUntrusted } from '../../domain/text/fence.ts';
import { formatCost } from '../../domain/text/format.ts';
import { plainText } from '../../domain/text/plain.ts';
import { runFanout } from '../../features/fanout/run-fanout.ts';
import type { FanoutOptions } from '../../features/launch/options.ts';
import type { ProgressFlags } from '../launch/display-flags.ts';
import { withLiveProgress } from '../launch/live.ts';
import { print, printJson, printNotice } from '../output.ts';
import { terminalProse } from '../prose.ts';

export async function askOneModel(options: FanoutOptions, flags: ProgressFlags): Promise<number> {
  const wave = await withLiveProgress(flags, (controls) => runFanout({ ...options, ...controls }, 'Answer'));
  if (flags.json) printJson(wave);
  for (const { taskId, model, summary, error, remedy, notices = [] } of flags.json ? [] : wave.legs) {
    const answer = plainText(summary ?? '').trim();
    if (answer) print(process.stdout.isTTY ? terminalProse(answer) : fenceUntrusted(answer));
    for (const line of [...notices, error, remedy && `  → ${remedy}`]) if (line) printNotice(line);
    const next = answer
      ? `To go on: amicus continue ${taskId} --prompt "…"`
      : `To try again: amicus fanout --retry-failed ${wave.waveId}${retryFlags(wave.legs)}`;
    printNotice(`${model} alone, ${formatCost(wave.usage.cost)}. ${next}`);
  }
  return wave.exitCode ?? 1;
}
