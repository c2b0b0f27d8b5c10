//! What a session gives back.

use super::{ChannelId, PlaceId, Reasons};
use crate::report::{LiveState, Report};
use crate::units::Millis;
use serde::Serialize;

pub type AnswerId = u32;

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "session.ts"))]
pub struct Step {
    pub updates: Vec<Update>,
    /// Whether to watch the screen, and to record channels of unknown content.
    pub is_following: bool,
    /// Whether text that the page has drawn and hidden may be an answer that is about to show.
    pub awaits_text: bool,
    /// When to take the next step, even if nothing is observed.
    pub wake_at: Option<Millis>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum Update {
    Report(Whereabouts, Box<Report>),
    Live(Whereabouts, LiveState),
    /// Answer this with `Session::counted`, even if the texts are not to be counted.
    Count(Option<ChannelId>, AnswerId, Vec<String>),
    /// The channel's route has streamed a model's output, so its failures are a model's too.
    ModelRoute(ChannelId),
    /// The channel is forgotten. If more of it is recorded, it must be opened again, as a standing one.
    Released(ChannelId),
    Notice(Notice),
}

/// Where an answer came from, and where it is on the page.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Whereabouts {
    pub channel: Option<ChannelId>,
    pub places: Vec<PlaceId>,
    /// The answer so far. A place may be one paragraph of it, so this tells which element is the whole message.
    pub text: String,
    pub reasons: Reasons,
}

/// Something that the page's developer may want to know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum Notice {
    /// A model's stream was timed, but nothing could read it.
    UnknownFormat,
    /// `extract` found an answer on a socket, with nothing to time it from.
    NoStart,
    /// A Send of typed text gave no report, and nothing came over any channel or onto the screen.
    NothingHappened,
    /// The same, but messages came, and the page showed no new text.
    NothingShown,
    /// The same, but the page showed text, which did not grow as a streamed answer does.
    NothingGrew,
    /// The same, but what may have been the answer came from an ignored URL.
    Ignored,
}
