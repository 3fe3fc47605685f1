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

export const OVERALL_VERDICTS = ['Ship it', 'Fix these first', 'Fundamental rethink'] as const;

/** What `amicus decide` takes. */
export const DECISION_VERBS = ['accept', 'deny', 'defer', 'clear'] as const;
export type DecisionVerb = (typeof DECISION_VERBS)[number];
