import type { RunFiles } from '../wave/stage.ts';
import { partFileName } from './parts/names.ts';
import type { CouncilPlan } from './plan.ts';
import type { ReadReply } from './repair.ts';
import { seatFileStems } from './seats.ts';
import { ANSWER_PREFIXES, STAGE_FILES } from './stage-table.ts';
import { isAnswer } from './waves.ts';

/** Every name that `answerFiles` could give for this bench. */
export function answerFileNames(seats: Parameters<typeof seatFileStems>[0]): string[] {
  return [...seatFileStems(seats).values()].flatMap((stem) => ANSWER_PREFIXES.map((prefix) => `${prefix}-${stem}.md`));
}

/** Every name that depends on the plan: the seats' answers, and the files of each part. */
export function plannedFileNames({ bench = [], parts = [] }: Partial<Pick<CouncilPlan, 'bench' | 'parts'>>): string[] {
  const answers = answerFileNames(bench.map(({ seat }) => seat));
  const ofPart = (number: number): string[] => [...STAGE_FILES, ...answers].map((name) => partFileName(name, number));
  return [...answers, ...parts.flatMap(({ number }) => ofPart(number))];
}

/** Each seat's answer as `<prefix>-<seat>.md`. */
export function answerFiles(plan: CouncilPlan, prefix: string, replies: readonly ReadReply<unknown>[]): RunFiles {
  const stems = seatFileStems(plan.bench.map(({ seat }) => seat));
  const answers = replies.map(({ leg }) => leg).filter(isAnswer);
  return Object.fromEntries(answers.map((leg) => [`${prefix}-${stems.get(leg.seat?.id ?? '')}.md`, leg.text]));
}
