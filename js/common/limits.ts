// The bounds that the page's own code enforces. Those on parsing and judging are in src/limits.rs.

/** Bytes that the tap reads ahead of the page: about 30,000 OpenAI events. */
export const READ_AHEAD_BYTES = 8 << 20;
/** What may wait for one of our files to load, or for a reason to load the engine. Past this, those requests get no report. */
export const QUEUED_BYTES = 4 << 20;
/** A response that is no stream, or a socket's message, is passed over if it is longer. */
export const MESSAGE_BYTES = 1 << 20;
/** A longer request body is not read. */
export const BODY_BYTES = 4 << 20;
/** Routes remembered as a model's. */
export const REMEMBERED_ROUTES = 1000;
/** Addresses that the page has had, whose paths are kept out of reports. */
export const REMEMBERED_ADDRESSES = 64;
/** Reports whose elements `elementOf` can give. */
export const REMEMBERED_ELEMENTS = 500;
