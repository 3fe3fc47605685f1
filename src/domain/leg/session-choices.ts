export const SUMMARY_LENGTHS = ['brief', 'normal', 'verbose'] as const;
export type SummaryLength = (typeof SUMMARY_LENGTHS)[number];

/** The hosts that a session can be forked from. */
export const CLIENTS = ['code-local', 'code-web', 'cowork', 'codex', 'gemini'] as const;
export type Client = (typeof CLIENTS)[number];

export const WINDOW_POSITIONS = ['right', 'left', 'center'] as const;
export type WindowPosition = (typeof WINDOW_POSITIONS)[number];
