export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;
/** Some 24 days. A timer that is given more fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const MEGABYTE = 1024 * 1024;
