//! What every format boils down to.

use crate::limits::Limit;
use crate::report::{FinishReason, OutputKind, ProviderTokens, ServerTimings};
use crate::units::Millis;

/// One fact read from a stream. Facts come in the order of the bytes, however those were cut into reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Event<'a> {
    /// A whole frame of a known format begins, with or without output in it. Comments are not frames.
    Frame,
    /// New text, never empty and never a repeat. Reasoning tags are already taken out.
    Output(OutputKind, &'a str),
    /// What follows came at this earlier [`Sink::now`](super::Sink::now), and was held until it was understood.
    Arrival(Millis),
    /// A closing tag that was never opened: all the answer so far was reasoning.
    AnswerWasReasoning,
    /// The answer since the last `Round` was a draft, which the next output replaces.
    AnswerWasDraft,
    /// All output and all calls since the last `Round` are taken back, to be tried again.
    RoundWasDraft,
    /// A piece of the spoken answer came.
    Audio,
    /// The output so far was a gateway's own, sent while it waited for the model.
    OutputWasPreamble,
    /// What was read as bare text came before the stream's real framing. Nothing so far counts.
    Restart,
    /// The messages so far are about to be read again in another way, so their output and their end do not count.
    Reread,
    /// A call that the client must run begins. Its arguments follow as output.
    ToolCall,
    /// A tool call is complete and the server may now run it. The wait lasts until a result or the next output.
    ToolWait,
    ToolResult,
    /// The model works on something that is not streamed as it is made, such as hidden reasoning or a picture.
    /// The time between the output before and the output after is not theirs.
    UnseenWork,
    /// A call to the model begins. One response may relay several.
    Round,
    Model(&'a str),
    /// The stream's own id for the answer.
    Id(&'a str),
    /// Running totals: each figure that is present replaces the one before.
    Usage(ProviderTokens),
    /// Replaces any earlier timings.
    ServerTimings(ServerTimings),
    /// The backend names its steps, in the syntax of the `Server-Timing` header.
    BackendSteps(&'a str),
    /// The server decodes with a draft model, so it makes several tokens at a step.
    Speculative,
    Finish(FinishReason),
    /// The format's own end. A close or an abort after it loses nothing.
    Done,
    /// The answer was cancelled at the client's word, or because the user spoke.
    Stopped,
    /// The server gave up on the answer.
    CutShort,
    /// The provider reported a failure inside the stream.
    Error,
    /// The response holds choices beyond the first, which alone is measured.
    MoreChoices,
    Cut(Limit),
}
