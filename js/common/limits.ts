// The bounds that the taps enforce. Those on parsing and text are in src/limits.rs.

/** Bytes that the tap reads ahead of the page: about 30,000 OpenAI events. */
export const READ_AHEAD_BYTES = 8 << 20;
/** Streams that are read at once. Further ones are timed but not read. */
export const OPEN_STREAMS = 1024;
/** Stamps of one request that wait for the engine to load. Past this, the request gets no report. */
export const QUEUED_STAMPS = 50_000;
/** Routes remembered as a model's. */
export const REMEMBERED_ROUTES = 1000;
/** Requests in one turn. */
export const TURN_REQUESTS = 2000;
