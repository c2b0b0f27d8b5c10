//! How an answer ended. Its channel says, and punctuation decides nothing.

use super::answer::Answer;
use super::deadlines::{AT_ONCE, QUIET, SOON};
use super::turns::Turns;
use crate::meter::Ending;
use crate::report::Outcome;
use crate::units::Millis;

/// Why nothing more of an answer will come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cause {
    Channel(Ending),
    /// An EventSource lost its connection, which is also how it sees a response end.
    Interruption,
    /// It was silent for too long, or until the next question.
    Silence,
}

#[derive(Debug, Clone, Copy)]
pub struct End {
    pub at: Millis,
    pub cause: Cause,
    /// When the session learned of it, or of the last thing that it was waiting for.
    pub known_at: Millis,
}

/// The user used a control at this time, and the page told the server.
#[derive(Debug, Clone, Copy)]
pub enum Stop {
    Possible(Millis),
    /// What the page sent names a stop.
    Named(Millis),
}

impl Stop {
    /// Whether it came while the answer was running. Another message after the last of a text is likelier its end.
    pub fn may_have_ended(self, answer: &Answer) -> bool {
        let meter = answer.meter();
        let is_in_time = match self {
            Self::Named(_) => true,
            Self::Possible(at) => !meter.awaits_tool() && at - answer.active_at() <= QUIET,
        };
        is_in_time && !meter.is_over() && !meter.has_trailing_message()
    }

    pub fn is_outlasted_by(self, answer: &Answer) -> bool {
        let (Self::Possible(at) | Self::Named(at)) = self;
        answer.active_at() - at > SOON
    }
}

/// What the meter is to take for the transport's word.
pub fn ending(answer: &Answer, end: End, turns: &Turns, has_own_channel: bool) -> Ending {
    let meter = answer.meter();
    let is_stopped = match answer.stop() {
        Some(Stop::Named(_)) => meter.outcome() != Outcome::Error,
        Some(Stop::Possible(_)) => !meter.is_over(),
        None => false,
    };
    // A page closes an EventSource when a message tells it that there is no more.
    let has_heard_end = meter.has_trailing_message()
        && end.at - answer.heard_at() <= AT_ONCE
        && !turns.has_acted(end.at - AT_ONCE, end.at);
    match end.cause {
        Cause::Channel(ending @ Ending::Declared(_)) => ending,
        _ if is_stopped => Ending::Declared(Outcome::Aborted),
        _ if meter.has_only_failed() => Ending::Declared(Outcome::Error),
        Cause::Channel(Ending::Aborted) if has_heard_end => Ending::Closed,
        Cause::Channel(Ending::Closed) if has_own_channel => Ending::Closed,
        Cause::Channel(Ending::Closed) | Cause::Interruption if meter.needs_end_event() => Ending::Closed,
        Cause::Channel(Ending::Closed) | Cause::Interruption | Cause::Silence if meter.is_over() => {
            Ending::Closed
        }
        Cause::Channel(Ending::Closed) | Cause::Interruption | Cause::Silence => {
            Ending::Declared(Outcome::Unknown)
        }
        Cause::Channel(ending) => ending,
    }
}
