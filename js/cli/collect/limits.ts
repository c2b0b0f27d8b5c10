// The collector's bounds. docs/field-data.md states them.

/** A browser's beacon is at most 64 KiB. The rest is room for a server that passes many on. */
export const BODY_BYTES = 1 << 20;
export const BODY_LINES = 1000;
/** The most that `toBeacon` sends for one report. */
export const LINE_BYTES = 32 << 10;
export const LABELS = 32;
/** Of an id, a model, and a label's name or value. */
export const NAME_LENGTH = 200;

/** Lines a second, from one address and from all together. */
export const SENDER_RATE = 100;
export const TOTAL_RATE = 10_000;
export const RATE_WINDOW_S = 10;
/** Bodies that are being received or written. */
export const PENDING_BYTES = 64 << 20;

/** A beacon is sent again within two minutes, in which 2,000 reports a second are fewer than this. */
export const REMEMBERED_IDS = 250_000;
/** How much of the newest files is searched for those ids at the start. */
export const RECALLED_BYTES = 512 << 20;

/** Combinations of label values in the metrics. */
export const COMBINATIONS = 200;
/** A combination that has had no report for this long, such as an old release, makes room for a new one. */
export const IDLE_MS = 3_600_000;
