//! How a request ended.

use super::transcript::Transcript;
use crate::report::{ErrorKind, FinishReason, Outcome};
use serde::Deserialize;

/// What the transport saw.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum Ending {
    /// The body ended in good order.
    Closed,
    /// The page gave up, or was closed.
    Aborted,
    TimedOut,
    /// The connection could not be made, or broke.
    Failed,
    /// The page's own word, through `start()`.
    Declared(Outcome),
}

pub struct Evidence<'a> {
    pub ending: Ending,
    pub status: Option<u16>,
    pub has_bytes: bool,
    pub needs_end_event: bool,
    pub transcript: &'a Transcript,
}

pub fn is_failure_status(status: u16) -> bool {
    !(200..300).contains(&status)
}

/// The answer stops short, for a reason that is none of the ordinary ones.
fn broke_off(transcript: &Transcript) -> bool {
    transcript.finish_reason == Some(FinishReason::Other)
        && transcript.is_done
        && transcript.tool_calls == 0
        && transcript.output.ends_inside_sentence()
}

pub fn outcome(evidence: &Evidence) -> (Outcome, Option<ErrorKind>) {
    let failed = |kind| (Outcome::Error, Some(kind));
    match evidence.ending {
        _ if evidence.status.is_some_and(is_failure_status) => failed(ErrorKind::Http),
        Ending::Declared(Outcome::Error) => failed(ErrorKind::InStream),
        Ending::Declared(outcome) => (outcome, None),
        _ if evidence.transcript.has_error => failed(ErrorKind::InStream),
        _ if evidence.transcript.broken_off == Some(Outcome::Aborted) => (Outcome::Aborted, None),
        _ if broke_off(evidence.transcript) => (Outcome::Truncated, None),
        _ if evidence.transcript.is_done => (Outcome::Complete, None),
        Ending::Aborted => (Outcome::Aborted, None),
        Ending::TimedOut => failed(ErrorKind::Timeout),
        Ending::Failed if evidence.has_bytes => (Outcome::Truncated, Some(ErrorKind::Network)),
        Ending::Failed => failed(ErrorKind::Network),
        Ending::Closed if evidence.transcript.broken_off.is_some() => (Outcome::Truncated, None),
        Ending::Closed if evidence.needs_end_event || !evidence.has_bytes => (Outcome::Truncated, None),
        Ending::Closed => (Outcome::Complete, None),
    }
}
