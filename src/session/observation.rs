//! What a page records: a time and a fact, as plain data. Times are on the page's own clock.

use super::{Change, LongFrame};
use crate::meter::{Ending, Interest, ResourceTiming, Script};
use crate::report::Transport;
use crate::units::{Millis, TokenCount};
use serde::Deserialize;

/// Names one response, stream or socket. Later ones have higher numbers.
pub type ChannelId = u32;

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "session.ts"))]
pub struct Observation(pub Millis, pub Fact);

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum Fact {
    /// The user did something that may be a Send. The text is what they had typed.
    Acted(ActionKind, String),
    /// The last Enter made a new line.
    NewLine,
    Scrolled,
    Opened(ChannelId, Box<Opening>),
    Channel(ChannelId, ChannelFact),
    /// What may be an answer came from a URL that the page's owner ignores.
    Ignored,
    /// The screen is watched from now on.
    Watching,
    /// Some of this frame's changes were not noted.
    Overflow,
    Frame(Vec<Change>),
    /// This frame is the first after a key press or a click at the given time.
    Responded(Millis),
    /// A layout shift's score, unless it followed input.
    Shifted(f64),
    LongFrame(Box<LongFrame>),
    Resource(Box<ResourceTiming>),
    Hidden(bool),
    Page(Box<PageState>),
    /// The page is being closed, so every report is due.
    Closing,
    /// Nobody observes the whole page any longer.
    Stopped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum ActionKind {
    /// Enter in a text field, a form's submit, or a click on a control.
    Control,
    /// A click on a control with nothing typed. Its label may be the question.
    Suggestion,
    /// A click on something that does not look like a control.
    Click,
    /// `startTurn()`.
    Declared,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Opening {
    pub transport: Transport,
    /// In full. A report gets only what is safe of it.
    pub url: String,
    pub method: String,
    pub interest: Interest,
    pub body: Option<String>,
    /// The page set headers of its own, for which another origin gets a preflight.
    pub has_headers: bool,
    /// The request was made by the very handler of the last action.
    pub is_in_action: bool,
    /// The channel was open before, and its earlier bytes were not recorded.
    pub is_standing: bool,
    pub settings: Settings,
}

impl Opening {
    /// A request that is known to be a model's.
    pub fn new(transport: Transport, method: &str, url: &str) -> Self {
        Self {
            transport,
            url: url.to_owned(),
            method: method.to_owned(),
            interest: Interest::Requested,
            body: None,
            has_headers: false,
            is_in_action: false,
            is_standing: false,
            settings: Settings::default(),
        }
    }
}

/// The options that change what is measured.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Settings {
    /// Without a screen an answer is not looked for, and joins no turn.
    pub has_screen: bool,
    pub has_extract: bool,
    pub stall_ms: Option<Millis>,
    pub stall_factor: Option<f64>,
    pub reader_tokens_per_second: Option<f64>,
    pub reasoning_tags: Vec<(String, String)>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum ChannelFact {
    /// The request's body, where that took a moment to read.
    Body(String),
    Headers(Headers),
    /// One read of a stream.
    Bytes(#[cfg_attr(test, ts(type = "Uint8Array"))] Vec<u8>),
    /// A text message, with its event's name and the last event id, each empty if there is none.
    Message(String, String, String),
    /// A binary message, or all of a response that is no stream.
    Whole(#[cfg_attr(test, ts(type = "Uint8Array"))] Vec<u8>),
    /// A message that the page sent.
    Sent(String),
    /// What the page's own code read from a message, and whether that message came in.
    Extracted(Box<HouseMessage>, bool),
    Mark(String),
    PastReadAhead,
    /// An EventSource lost its connection, and will try again.
    Interrupted,
    Ended(Ending),
    /// Nobody wants its reports.
    Dropped,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Headers {
    pub status: u16,
    pub content_type: String,
    pub content_length: Option<String>,
    pub content_encoding: Option<String>,
    #[cfg_attr(test, ts(optional = nullable))]
    pub server_timing: Option<String>,
    /// Where the page's code took the body to read it.
    #[cfg_attr(test, ts(optional))]
    pub reader: Option<Script>,
    /// The content type is a stream's.
    pub is_stream: bool,
    pub is_simulated: bool,
}

/// One message of a house format, as the page's own code read it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct HouseMessage {
    pub id: Option<String>,
    pub start: bool,
    pub answer: Option<String>,
    pub reasoning: Option<String>,
    pub tool_call: Option<String>,
    pub cumulative: bool,
    pub input_tokens: Option<TokenCount>,
    pub output_tokens: Option<TokenCount>,
    pub error: bool,
    pub done: bool,
    pub aborted: bool,
}

/// What holds for the page as a whole. The default is no page at all.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct PageState {
    /// The page's own addresses, whose paths no report may hold.
    pub urls: Vec<String>,
    /// Milliseconds from 1970 to the zero of the page's clock.
    pub clock_origin: f64,
    /// The page was prerendering until this time.
    pub activated_at: Millis,
    pub time_zone: Option<String>,
    pub connection_type: Option<String>,
    pub visit: String,
    pub user_agent: Option<String>,
    /// The browser says when the page's work holds the thread.
    pub reports_work: bool,
    pub reports_shifts: bool,
    /// The address of the script that hosts the session.
    #[cfg_attr(test, ts(optional))]
    pub own_url: Option<String>,
    /// Those of the observers of the whole page, for an answer that no channel carried.
    pub settings: Settings,
}
