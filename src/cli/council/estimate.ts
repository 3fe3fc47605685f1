import type { CouncilEstimate } from '../../domain/documents/council/council-estimate.ts';
import { formatCost, formatDollars } from '../../domain/text/format.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { formatTable } from '../table.ts';

function partsTable(parts: NonNullable<CouncilEstimate['parts']>): string {
  const rows = parts.map(({ number, files, estimate, allowed }) => [
    String(number),
    String(files.length),
    allowed ? formatCost({ amount: estimate, source: 'estimated' }) : 'left out',
    oneLine(files[0] ?? ''),
  ]);
  return formatTable(['Part', 'Files', 'Estimate', 'First file'], rows);
}

export function describeEstimate({
  seats,
  chair,
  parts,
  calls,
  quick,
  cost,
  maxCost,
  notices,
}: CouncilEstimate): string {
  const rows = [...seats, ...(chair ? [chair] : [])].map(({ id, role, model, gateway, fallbacks, estimate }) => [
    id,
    role,
    [model, ...fallbacks].join(' → '),
    gateway,
    formatCost({ amount: estimate, source: 'estimated' }),
  ]);
  const { cacheSaved = 0 } = cost;
  const ceiling =
    maxCost === null ? 'No ceiling is set; --max-cost sets one.' : `The ceiling is ${formatDollars(maxCost)}.`;
  return [
    formatTable(['Seat', 'Role', 'Model', 'Route', 'Estimate'], rows),
    ...(chair || quick ? [] : ['The best-ranked seat chairs.']),
    ...(parts ? ['', partsTable(parts)] : []),
    '',
    `Estimated cost: ${formatCost(cost)} for ${calls} calls. ${ceiling}`,
    ...(cacheSaved > 0 ? [`That allows for ~${formatDollars(cacheSaved)} saved by prompt caches.`] : []),
    ...notices.map(oneLine),
    'This was a dry run: no model was called.',
  ].join('\n');
}
