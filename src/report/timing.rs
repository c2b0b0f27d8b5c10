//! The moments of a request.

use crate::units::Millis;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Timing {
    /// The action that began the turn: zero or less.
    pub user_action_ms: Option<Millis>,
    /// The response's headers.
    pub headers_ms: Option<Millis>,
    /// The first bytes of the body.
    pub first_byte_ms: Option<Millis>,
    /// Time to first token: the first output of any kind.
    pub first_output_ms: Option<Millis>,
    /// The first reasoning text.
    pub first_reasoning_ms: Option<Millis>,
    /// The first piece of a tool call.
    pub first_tool_call_ms: Option<Millis>,
    /// The first answer text that is not white space.
    pub first_answer_ms: Option<Millis>,
    /// The end of the first sentence or line, when speech could start.
    pub first_sentence_ms: Option<Millis>,
    /// The first frame with answer text in the viewport of a visible tab.
    pub first_visible_ms: Option<Millis>,
    /// The last output of any kind.
    pub last_output_ms: Option<Millis>,
    /// The frame that drew the answer's end, in view or not.
    pub last_visible_ms: Option<Millis>,
    /// The stream closed, failed or was aborted.
    pub end_ms: Option<Millis>,
    /// The headline: from the user's action to the first answer text on screen. One report a turn has it.
    pub visible_latency_ms: Option<Millis>,
    /// Why there is no `firstVisibleMs`.
    pub visible_unavailable: Option<VisibleUnavailable>,
    /// From each tool call to its result, or to the next output, while the stream stayed open.
    pub tool_waits: Vec<Interval>,
    /// From each tool's result to the model's next output. They count as the phase `server`.
    pub model_waits: Vec<Interval>,
    /// The moments that the page named with a measurement's `mark`.
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub marks: BTreeMap<String, Millis>,
}

/// Why there is no `firstVisibleMs`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum VisibleUnavailable {
    NoAnswer,
    Hidden,
    Offscreen,
    NotFound,
    EngineLate,
    NoPage,
    /// The user had turned to something else, such as another conversation.
    Away,
    /// The page changed in too many places at once to be followed.
    Overflow,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Interval {
    pub at_ms: Millis,
    pub duration_ms: Millis,
}

impl Interval {
    pub fn between(start: Millis, end: Millis) -> Self {
        Self { at_ms: start, duration_ms: (end - start).rounded() }
    }

    pub fn end(self) -> Millis {
        self.at_ms + self.duration_ms
    }

    /// How much of this interval lies between `start` and `end`.
    pub fn overlap(self, start: Millis, end: Millis) -> Millis {
        (self.end().min(end) - self.at_ms.max(start)).max(Millis::ZERO)
    }
}
