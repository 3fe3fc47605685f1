// The picture of a run that `status`, `watch` and the launching commands all show.
import type { LiveCouncil, LiveDocument, LiveLeg } from '../../domain/documents/runs/live.ts';
import { formatCost, formatCount, formatDollars, formatDuration } from '../../domain/text/format.ts';
import { oneLine } from '../../domain/text/plain.ts';
import { totalTokens } from '../../domain/usage.ts';
import { caveatsOf } from '../../features/observe/session-text.ts';
import { type Cell, type Column, fit, layOut, type Screen, statusPaint } from './screen.ts';

const KINDS = { run: 'session', wave: 'wave', 'council-run': 'council' } as const;
const MARKS: Record<string, string> = { running: '●', complete: '✓', partial: '◐', skipped: '-' };
/** Roles that the stage's name already tells. */
const USUAL_ROLES = ['solo', 'leg', 'seat', 'judge', 'chair', 'rebuttal', 'revote', 'prover'];
/** Below this there is no room for the time, and a leg's latest text goes on a line of its own. */
const NARROW_COLUMNS = 70;

type Leg = Pick<LiveLeg, 'status' | 'usage' | 'reason'> & Partial<LiveLeg>;

/** When the screen is too short, the lines of the highest `dispensable` go first; those of 0 stay. */
interface Line {
  text: string;
  dispensable: number;
  isLeg?: boolean;
}

function legsOf(document: LiveDocument): Leg[] {
  if (document.type !== 'run') return document.legs ?? [];
  // A session's reason is printed whole, beneath the table.
  return [{ ...document, latestActivity: document.latest, reason: undefined }];
}

function legCells(leg: Leg, screen: Screen): Cell[] {
  const role = leg.role && !USUAL_ROLES.includes(leg.role) ? ` ${leg.role}` : '';
  const state = leg.stalled ? `stalled ${leg.stalledForSeconds}s` : leg.queued ? 'queued' : leg.status;
  return [
    {
      text: oneLine(`${leg.part ? `part ${leg.part} ` : ''}${leg.seat ?? leg.modelInput ?? leg.model}${role}`).replace(
        /^/,
        '  ',
      ),
    },
    {
      text: oneLine(`${state}${leg.retries ? ` ↻${leg.retries}` : ''}`),
      paint: statusPaint(leg.stalled ? 'stalled' : leg.status, screen),
    },
    { text: leg.usage ? formatCount(totalTokens(leg.usage.tokens)) : '—' },
    { text: formatCost(leg.usage?.cost) },
    { text: typeof leg.durationMs === 'number' ? formatDuration(leg.durationMs) : '' },
    { text: detail(leg), paint: screen.colours.dim },
  ];
}

function detail(leg: Leg): string {
  if (leg.status === 'running') return leg.latestPreview ?? leg.latestActivity ?? '';
  return oneLine(leg.status === 'complete' ? caveatsOf(leg).join(', ') : (leg.reason ?? ''));
}

/** The column titles, and the lines of each leg. */
function legLines(legs: readonly Leg[], screen: Screen): { titles: Line[]; byLeg: Line[][] } {
  const narrow = screen.columns < NARROW_COLUMNS;
  const columns: Column[] = [{ least: narrow ? 8 : 22 }, {}, { right: true }, { right: true }];
  if (!narrow) columns.push({ right: true }, { least: 0 });
  const header = ['  MODEL', 'STATUS', 'TOKENS', 'COST', legs.some((leg) => leg.durationMs) ? 'TIME' : ''];
  const rows = [
    header.map((text) => ({ text, paint: screen.colours.dim })),
    ...legs.map((leg) => legCells(leg, screen)),
  ];
  const [titles = '', ...texts] = layOut(rows, columns, screen);
  const byLeg = legs.map((leg, index) => {
    const dispensable = leg.status === 'complete' ? 4 : leg.status === 'running' ? 1 : 2;
    const below = narrow && detail(leg) ? screen.colours.dim(fit(`    ${detail(leg)}`, screen.columns, screen)) : '';
    return [
      { text: texts[index] ?? '', dispensable, isLeg: true },
      ...(below ? [{ text: below, dispensable: 3 }] : []),
    ];
  });
  return { titles: legs.length > 0 ? [{ text: titles, dispensable: 0 }] : [], byLeg };
}

function stageLine({ name, status }: LiveCouncil['stages'][number], screen: Screen): Line {
  const text = oneLine(`${MARKS[status] ?? '✗'} ${name}${status === 'complete' ? '' : ` ${status}`}`);
  return { text: statusPaint(status, screen)(fit(text, screen.columns, screen)), dispensable: 0 };
}

function headLines(document: LiveDocument, screen: Screen): Line[] {
  const { status, type } = document;
  const ceiling = type === 'council-run' && document.maxCost ? ` of ${formatDollars(document.maxCost)}` : '';
  const name = `${KINDS[type]} ${document.taskId}`;
  const parts = type === 'council-run' ? document.parts : undefined;
  const facts = [
    type === 'wave' && `${document.legsComplete}/${document.legsTotal} legs`,
    parts && `${parts.filter((part) => part.status === 'reviewed').length}/${parts.length} parts`,
    document.elapsed,
    type !== 'run' && `${formatCost(document.usage?.cost)}${ceiling}`,
    type === 'council-run' && document.scripted && 'scripted',
  ].filter(Boolean);
  const cells = [
    { text: oneLine(name), paint: screen.colours.bold },
    { text: oneLine(status), paint: statusPaint(status, screen) },
  ];
  const rest = { text: facts.join('  ') };
  const lines =
    screen.columns < NARROW_COLUMNS
      ? [...layOut([cells], [{ least: 10 }, {}], screen), fit(rest.text, screen.columns, screen)]
      : layOut([[...cells, rest]], [{ least: 10 }, {}, {}], screen);
  return lines.map((text) => ({ text, dispensable: 0 }));
}

function cutToHeight(lines: readonly Line[], maxLines: number, screen: Screen): string[] {
  if (lines.length <= maxLines) return lines.map((line) => line.text);
  const dispensable = lines.filter((line) => line.dispensable > 0).sort((a, b) => b.dispensable - a.dispensable);
  const dropped = new Set(dispensable.slice(0, lines.length - maxLines + 1));
  const hiddenLegs = [...dropped].filter((line) => line.isLeg).length;
  const kept = lines.flatMap((line) => (dropped.has(line) ? [] : line.text)).slice(0, maxLines - 1);
  return hiddenLegs === 0
    ? kept
    : [...kept, screen.colours.dim(fit(`  … and ${hiddenLegs} more`, screen.columns, screen))];
}

/** No line is wider than the screen. A table that is to be redrawn must also be no taller, so it gives `maxLines`. */
export function runTable(document: LiveDocument, screen: Screen, maxLines = Infinity): string {
  const legs = legsOf(document);
  const { titles, byLeg } = legLines(legs, screen);
  const body =
    document.type === 'council-run'
      ? document.stages.flatMap((stage) => [
          stageLine(stage, screen),
          ...byLeg.filter((_, index) => legs[index]?.councilStage === stage.name).flat(),
        ])
      : byLeg.flat();
  return cutToHeight([...headLines(document, screen), ...titles, ...body], maxLines, screen).join('\n');
}
