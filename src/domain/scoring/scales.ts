/** Worst first. */
export const SEVERITIES = ['blocker', 'major', 'minor', 'nit'] as const;

export const FAIL_ON = ['blocker', 'major', 'minor'] as const;

/** Best supported first. */
export const TIERS = ['Confirmed', 'Contested', 'Singleton', 'Disputed'] as const;

export const VOTES = ['agree', 'dispute', 'neutral'] as const;
export type VoteKind = (typeof VOTES)[number];

/** Worst last. */
export const CONFORMANCES = ['none', 'clean', 'repaired', 'unstructured'] as const;

export const DECISIONS = ['accepted', 'denied', 'modified', 'deferred'] as const;

/** What a council is for: finding defects in the material, or doing the task that it sets. Only `task` is stored. */
export const INTENTS = ['review', 'task'] as const;
export type Intent = (typeof INTENTS)[number];

export type Work = 'review' | 'answer';

/** What messages call the thing that a seat writes. */
export function workOf(intent: Intent | undefined): Work {
  return intent === 'task' ? 'answer' : 'review';
}

/** The chair's last line under each intent. Neither scale is accepted under the other intent. */
export const CLOSING_LINES = {
  review: { label: 'VERDICT', verdicts: ['Ship it', 'Fix these first', 'Fundamental rethink'] },
  task: { label: 'ANSWER', verdicts: ['Converged', 'Split', 'Insufficient'] },
} as const satisfies Record<Intent, unknown>;

export const OVERALL_VERDICTS = [...CLOSING_LINES.review.verdicts, ...CLOSING_LINES.task.verdicts] as const;

/** What `amicus decide` takes. */
export const DECISION_VERBS = ['accept', 'deny', 'defer', 'clear'] as const;
export type DecisionVerb = (typeof DECISION_VERBS)[number];
