//! Every wait of the session, and the table that says which applies to an answer. `docs/session.md` explains them.

use super::answer::{Answer, Carrier};
use super::ending::Stop;
use crate::units::Millis;

/// What follows this soon was set off by it: a page's reply to a message, or the last frames of an answer.
pub const AT_ONCE: Millis = Millis(100.0);
/// Between two steps while anything is under way.
pub const STEP: Millis = Millis(250.0);
/// A text or a page that is still for this long has come to rest.
pub const QUIET: Millis = Millis(400.0);
/// From a user's action to its effect, such as a stop, a closed page or another conversation.
pub const SOON: Millis = Millis(1000.0);
/// For text that has come and that the page has stopped drawing, or has taken away.
pub const PAINT_WAIT: Millis = Millis(3000.0);
/// Where nothing else can say that an answer is over.
pub const SILENCE: Millis = Millis(8000.0);
/// From a Send to its request, and from an answer's end to its token counts.
pub const ACTION_TO_REQUEST: Millis = Millis(10_000.0);
/// From one of a turn's requests to the next.
pub const BETWEEN_REQUESTS: Millis = Millis(30_000.0);
/// For an answer, or a format's own end, on a channel that stays open whatever happens.
pub const PATIENCE: Millis = Millis(120_000.0);

/// What an answer's channel and turn add to its own state.
#[derive(Default)]
pub struct Circumstances {
    /// An EventSource is trying to connect again.
    pub is_interrupted: bool,
    /// The response may prove to be a channel that stays open, as that of any GET may.
    pub may_stay_open: bool,
    /// The user has asked another question since.
    pub is_superseded: bool,
}

/// How long an answer that has not ended may be silent. `None` where only its channel can end it.
pub fn longest_silence(answer: &Answer, circumstances: &Circumstances) -> Option<Millis> {
    let &Circumstances { is_interrupted, may_stay_open, is_superseded } = circumstances;
    let meter = answer.meter();
    let is_over = meter.is_over() && !meter.awaits_tool();
    match (answer.carrier(), answer.stop()) {
        _ if is_interrupted => Some(SILENCE),
        (Carrier::House(_), _) => None,
        (Carrier::Response, _) if !may_stay_open => is_over.then_some(BETWEEN_REQUESTS),
        _ if is_superseded && (is_over || !answer.has_begun()) => Some(Millis::ZERO),
        (Carrier::Response, _) if is_over => Some(SOON),
        (Carrier::Response, _) => (is_superseded && !meter.needs_end_event()).then_some(SILENCE),
        (_, Some(Stop::Named(_))) => Some(QUIET),
        _ if is_over || is_superseded => Some(QUIET),
        _ if meter.awaits_tool() || !answer.is_a_models() => None,
        (_, Some(Stop::Possible(_))) => Some(SILENCE),
        _ if meter.needs_end_event() || meter.first_answer_at().is_none() => Some(PATIENCE),
        _ => Some(SILENCE),
    }
}
