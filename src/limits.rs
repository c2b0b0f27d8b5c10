//! Every bound on what measuring may cost. Past one, the page still gets every byte and the report's
//! `limits` says what was cut. Those that the taps enforce are in `js/common/limits.ts`.

use serde::{Deserialize, Serialize};

/// One event of a stream. A generated image sent inline is a few megabytes.
pub const EVENT_BYTES: usize = 16 << 20;
/// Nesting inside one event.
pub const JSON_DEPTH: usize = 128;
/// Frames and bytes in which a stream that nobody pointed at must show a known format, or be left alone.
pub const FEED_FRAMES: usize = 256;
pub const FEED_BYTES: usize = 1 << 20;
/// The same for a stream from a well-known path or the user's `match`, which is then only timed.
pub const UNREAD_FRAMES: usize = 10_000;
pub const UNREAD_BYTES: usize = 4 * EVENT_BYTES;
/// The start of a body that is kept until its format is known, in case it proves to be bare text or JSON
/// with a text delta.
pub const HELD_BYTES: usize = 1 << 20;
/// Events whose ids are remembered, to know them if they are sent again.
pub const REPLAY_EVENTS: usize = 1 << 16;
/// Messages of one run that are told apart while they interleave. Past it the oldest is forgotten.
pub const OPEN_MESSAGES: usize = 64;
/// Output text kept for exact counting and for finding it on screen: about two million English tokens.
pub const TEXT_BYTES: usize = 8 << 20;
/// A request body that is read for its prompt: about a million tokens. A larger one has no `tokens.prompt`.
pub const PROMPT_BYTES: usize = 4 << 20;
/// A longer model name is left out, since it may be something else.
pub const MODEL_NAME_BYTES: usize = 256;
/// A longer id for the answer is left out.
pub const RESPONSE_ID_BYTES: usize = 256;
/// Entries in a trace. A longer stream's neighbouring chunks are merged; its metrics use them all.
pub const TRACE_ENTRIES: usize = 10_000;

/// Strings that a channel of unknown format may bring before those that are no prose are forgotten.
pub const LEARNING_BYTES: usize = 1 << 20;
/// The texts that one such channel may have at once, and the strings that are read of one message.
pub const LEARNED_TEXTS: usize = 1024;
/// What the page has drawn, kept while a Send is followed.
pub const DRAWN_BYTES: usize = 4 << 20;
/// Actions that are remembered, and the requests of one turn.
pub const TURNS: usize = 64;
pub const TURN_REQUESTS: usize = 2000;
/// Answers that are read at once. Further ones are only timed.
pub const OPEN_STREAMS: usize = 1024;
/// Requests that have ended and are kept, since one of them may have carried the answer.
pub const ENDED_CHANNELS: usize = 256;
/// Blocks of text on the page that are followed at once.
pub const PLACES: usize = 2048;
/// Entries of each kind that the browser measured, such as layout shifts.
pub const PAGE_ENTRIES: usize = 4096;

/// A bound that a stream went past.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Limit {
    /// An event was skipped, so output may be missing.
    EventSize,
    /// An event was skipped, so output may be missing.
    JsonDepth,
    /// Tokens are estimated, and the answer's end was not looked for on screen.
    Text,
    /// The page fell so far behind that later arrivals were timed at its pace.
    ReadAhead,
    /// Too many streams were open at once, so this one was timed but not read.
    Streams,
    /// The trace is coarser than the stream was.
    Trace,
}
