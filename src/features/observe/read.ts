import { join } from 'node:path';
import type { ConversationLine, SessionMetadata } from '../../domain/documents/runs/metadata.ts';
import { statusOfWave } from '../../domain/stored-runs.ts';
import { formatCost } from '../../domain/text/format.ts';
import { paragraphs } from '../../domain/text/plain.ts';
import { isFile } from '../../store/files/inspect.ts';
import type { RunLocation } from '../../store/runs/locate.ts';
import {
  readCouncilLegs,
  readCouncilRun,
  readLegs,
  readRunDocument,
  readSessionMetadata,
  readWaveDocument,
  readWaveMetadata,
} from '../../store/runs/read.ts';
import { readConversationLines, readReplyText } from '../../store/runs/results.ts';
import { conversationText, legHeading, summaryText } from './session-text.ts';
import { locate, type RunReference, statusAt } from './status.ts';
import { verdictText } from './verdict-text.ts';

export interface ReadOptions extends RunReference {
  /** Defaults to `summary`. */
  mode?: 'summary' | 'conversation' | 'metadata';
}

export interface RunReading {
  type: RunLocation['type'];
  /** For a reader. It is not fenced, so that a caller can cut it first. */
  text: string;
  /** Whether models wrote `text`, which must then be fenced before it goes to another. */
  untrusted: boolean;
  /** For a program: the run, wave or council-run document; the metadata; or the lines of the conversation. */
  document: object;
}

type Content = Pick<RunReading, 'text' | 'document'>;

async function councilSummary(location: RunLocation): Promise<Content> {
  const { id, dir } = location;
  const document = readCouncilRun(dir);
  const { status, elapsed, usage, reason, recovery } = statusAt(location);
  const runLines = [`Council ${id}: ${status}, ${elapsed}, ${formatCost(usage?.cost)}`, reason, recovery];
  const runText = runLines.filter(Boolean).join('\n');
  const verdictFile = join(dir, 'verdict.json');
  if (!isFile(verdictFile)) {
    return {
      text: `${status === 'running' ? 'There is no verdict yet.' : 'There is no verdict.'}\n${runText}`,
      document,
    };
  }
  const { loadVerdict } = await import('../scoring/verdict.ts');
  const report = `The full report: ${join(dir, 'report.html')}`;
  return { text: `${verdictText(loadVerdict(verdictFile), runText)}\n\n${report}`, document };
}

function summary(location: RunLocation): Content | Promise<Content> {
  const { type, id, project } = location;
  if (type === 'council-run') return councilSummary(location);
  const document = type === 'run' ? readRunDocument(project, id) : readWaveDocument(project, id);
  const parts =
    document.type === 'run'
      ? [summaryText(document)]
      : document.legs.map((leg) => `${legHeading(leg)}\n\n${summaryText(leg)}`);
  const recovery = document.status === 'running' ? undefined : statusAt(location).recovery;
  const saidMore =
    document.type === 'run' && !document.summary && document.status !== 'running' && readReplyText(project, id);
  const earlier = saidMore ? `For what it said until then: amicus read ${id} --conversation` : undefined;
  return { text: paragraphs(...parts, earlier, recovery), document };
}

function legsOf({ type, id, project, dir }: RunLocation): SessionMetadata[] {
  if (type === 'wave') return readLegs(project, readWaveMetadata(project, id));
  return readCouncilLegs(project, readCouncilRun(dir)).map((leg) => leg.metadata);
}

function conversation(location: RunLocation): Content {
  const linesOf = (id: string): ConversationLine[] => readConversationLines(location.project, id);
  if (location.type === 'run') {
    const lines = linesOf(location.id);
    return { text: conversationText(lines), document: lines };
  }
  const legs = legsOf(location).map((leg) => ({ leg, lines: linesOf(leg.taskId) }));
  return {
    text:
      legs.map(({ leg, lines }) => `${legHeading(leg)}\n\n${conversationText(lines)}`).join('\n\n') ||
      conversationText([]),
    document: legs.flatMap(({ leg, lines }) => lines.map((line) => ({ taskId: leg.taskId, ...line }))),
  };
}

function metadata({ type, id, project, dir }: RunLocation): Content {
  const wave = type === 'wave' ? readWaveMetadata(project, id) : undefined;
  const document = wave
    ? { ...wave, status: statusOfWave(wave) }
    : type === 'run'
      ? readSessionMetadata(project, id)
      : readCouncilRun(dir);
  return { text: JSON.stringify(document, null, 2), document };
}

/** What a run has to say: a session's summary, a wave's answers, or a council's verdict and recommended issues. */
export async function readRun({ mode = 'summary', ...reference }: ReadOptions): Promise<RunReading> {
  const location = locate(reference);
  const content = await { summary, conversation, metadata }[mode](location);
  return { type: location.type, untrusted: mode !== 'metadata', ...content };
}
