// The sentences of each prompt that differ between a review and a task.

export interface SeatWording {
  member: string;
  critic: string;
  /** Leads into the name of the seat's lens. */
  lens: string;
  manner: string;
  /** What to write before the fenced block. */
  form: string;
  shape: string;
}

export interface JudgeWording {
  role: string;
  tasks: string;
  /** What to write before the fenced block. */
  form: string;
  /** When two findings count as one. */
  sameAs: string;
}

export interface ChairWording {
  role: string;
  task: string;
  taskWithoutFindings: string;
  /** For when there are no findings, and some replies could not be read. */
  taskFromProse: string;
  /** Leads into the scale. */
  ending: string;
  scale: string;
}
