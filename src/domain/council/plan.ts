import type { CouncilRun } from '../documents/council/council-run.ts';
import type { Seat } from '../documents/council/seat.ts';
import type { Note } from '../documents/note.ts';
import type { FileCoverage } from '../documents/scoring/coverage.ts';
import type { ReviewFinding } from '../documents/scoring/finding.ts';
import type { FailOn } from '../documents/scoring/gate.ts';
import type { Thinking } from '../leg/call.ts';
import type { Limits } from '../leg/plan.ts';
import type { ToolboxSpec } from '../leg/tools.ts';
import type { ExcludeGlobs } from '../material/globs.ts';
import type { Recall } from '../memory/recall.ts';
import type { Setting } from '../prompts/data.ts';
import type { ProofSettings, ReviewedCode } from '../proof/settings.ts';
import type { GatewayChoice, Route } from '../route.ts';

export interface BenchSeat {
  seat: Seat;
  route: Route;
  fallbacks: Route[];
}

/** A share of a change that is too large for one prompt. */
export interface PartPlan {
  /** From 1. */
  number: number;
  /** A whole briefing, with this part's files. */
  material: string;
  paths: string[];
}

/** Everything that was settled before the first call. It heads the journal, and a resumed run starts from it. */
export interface CouncilPlan {
  runId: string;
  createdAt: string;
  project: string;
  runDir: string;
  /** In a run with parts, only an overview of the change. */
  material: string;
  /** Two or more, source first. Absent when the material fits one prompt. */
  parts?: PartPlan[];
  /** How many of the parts the user has allowed. Unset allows all. */
  partLimit?: number;
  /** Set in the plan that one part runs on, whose `material` is that part's. It is not stored. */
  part?: number;
  materialTruncated: boolean;
  /** Only a review has it, and journals written by 0.1.0 do not. */
  coverage?: FileCoverage[];
  /** In a review, what earlier reviews of the branch found, and what the team has denied. */
  recall?: Recall;
  bench: BenchSeat[];
  /** Null leaves the chair to the best-ranked seat. */
  chair: Route | null;
  debate: boolean;
  /** The seats do the task that the material sets. Unset, they review it. */
  intent?: 'task';
  /** One round of reviews and no chair. Judges see only a lone finding that could fail the gate. */
  quick?: true;
  /** For every call of the run. Unset leaves it to each model. */
  thinking?: Thinking;
  claudeReview: { prose: string; overall: string; findings: ReviewFinding[] } | null;
  toolbox?: ToolboxSpec;
  /** The state of the project that the tools read, when what is under review is not the working tree. */
  toolsRead?: 'index' | { revision: string };
  /** What neither the tools nor an agent seat may open. */
  excluded?: ExcludeGlobs;
  /** Only a review has it, and not one of a diff that was handed in. */
  reviewedCode?: ReviewedCode;
  /** Set when issues are to be proved. */
  proof?: ProofSettings;
  /** Null when the gate does not decide the exit code. */
  failOn: FailOn | null;
  gateway: GatewayChoice;
  limits: Limits;
  notes: Note[];
  /** The waves that the run had begun before it was resumed. Set as the run starts, and not stored. */
  earlierWaves?: readonly string[];
  /** Copied into run.json as they are. */
  labels: Pick<CouncilRun, 'title' | 'councilName' | 'tag' | 'template' | 'pack' | 'droppedMembers' | 'scripted'>;
}

export function settingOf(plan: CouncilPlan): Setting {
  const { createdAt, material, toolbox, intent } = plan;
  return { date: createdAt.slice(0, 10), material, hasTools: toolbox !== undefined, intent };
}
