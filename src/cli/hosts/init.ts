import type { InitResult, InitStep } from '../../domain/documents/setup/init.ts';
import { HOST_IDS, HOST_NAMES } from '../../domain/hosts.ts';
import { plainText } from '../../domain/text/plain.ts';
import { initHosts } from '../../features/hosts/init.ts';
import type { Invocation } from '../command.ts';
import { printResult } from '../output.ts';
import type { initFlags } from './flags.ts';

const CHANGES: InitStep['status'][] = ['added', 'updated', 'removed'];

function describeStep({ host, step, path, status, message, hint, fields = {} }: InitStep, dryRun: boolean): string[] {
  const planned = dryRun && CHANGES.includes(status);
  const details = planned
    ? Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    : [...(message ? [message] : []), ...(hint ? [`→ ${hint}`] : [])];
  const heading = `${HOST_NAMES[host]}: ${step} ${planned ? 'would be ' : ''}${status} (${path})`;
  return [heading, ...details.map((line) => `  ${line}`)];
}

function describe({ steps, dryRun }: InitResult): string {
  const lines = steps.flatMap((step) => describeStep(step, dryRun));
  if (dryRun) lines.push('', 'Nothing was written.');
  else if (steps.some(({ status }) => CHANGES.includes(status))) lines.push('', 'Restart the host to load the change.');
  return plainText(lines.join('\n'));
}

export async function init({ flags }: Invocation<typeof initFlags>): Promise<number> {
  const hosts = HOST_IDS.filter((host) => flags[host]);
  const result = await initHosts({ hosts, dryRun: flags['dry-run'], remove: flags.remove });
  printResult(result, flags.json, describe);
  return result.ok ? 0 : 1;
}
