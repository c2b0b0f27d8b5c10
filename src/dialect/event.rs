//! What every format boils down to.

use crate::limits::Limit;
use crate::report::{FinishReason, OutputKind, ProviderTokens, ServerTimings};

/// One fact read from a stream. Facts come in the order of the bytes, however those were cut into reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event<'a> {
    /// A whole frame of a known format begins, with or without output in it. Comments are not frames.
    Frame,
    /// New text, never empty and never a repeat. `<think>` tags are already taken out.
    Output(OutputKind, &'a str),
    /// A `</think>` that was never opened: all the answer so far was reasoning.
    AnswerWasReasoning,
    /// A call that the client must run begins. Its arguments follow as output.
    ToolCall,
    /// A tool call is complete and the server may now run it. The wait lasts until the next output.
    ToolWait,
    Model(&'a str),
    /// Running totals: each figure that is present replaces the one before.
    Usage(ProviderTokens),
    /// Replaces any earlier timings.
    ServerTimings(ServerTimings),
    Finish(FinishReason),
    /// The format's own end. A close or an abort after it loses nothing.
    Done,
    /// The provider reported a failure inside the stream.
    Error,
    /// The response holds choices beyond the first, which alone is measured.
    MoreChoices,
    Cut(Limit),
}
