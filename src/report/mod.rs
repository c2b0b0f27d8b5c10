//! The shape of a report: plain JSON that holds no prompt, answer, header value or error message.
//! Times are milliseconds from the moment the page made the request. `docs/metrics.md` defines each number.

mod diagnosis;
mod environment;
mod live;
mod request;
mod screen;
mod speed;
mod timing;
mod tokens;
mod totals;
mod trace;

pub use diagnosis::*;
pub use environment::*;
pub use live::*;
pub use request::*;
pub use screen::*;
pub use speed::*;
pub use timing::*;
pub use tokens::*;
pub use totals::*;
pub use trace::*;

use crate::limits::Limit;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The version of the report's and the trace's format.
pub const SCHEMA: u8 = 1;

/// What one request delivered, however it ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "report.ts"))]
pub struct Report {
    #[cfg_attr(test, ts(type = "1"))]
    pub schema: u8,
    /// The version of streamgauge that made the report. It is empty in one from before 0.2.0.
    #[serde(default)]
    pub version: String,
    /// Random, and the same in every copy of this report.
    pub id: String,
    /// Milliseconds since 1970.
    pub started_at: f64,
    /// The page's own, from `labels` and `describe`.
    #[cfg_attr(test, ts(type = "Record<string, string>"))]
    pub labels: BTreeMap<String, String>,
    /// The simulator made or slowed this stream.
    pub simulated: bool,
    /// `null` where no Send led to the request.
    pub turn: Option<Turn>,
    pub outcome: Outcome,
    /// Set where the outcome is `error`, and to `network` where a broken connection left it `truncated`.
    pub error_kind: Option<ErrorKind>,
    /// The user stopped or left before any of the answer was shown or spoken.
    #[serde(default)]
    pub gave_up: bool,
    /// Why the model stopped, where the stream says.
    pub finish_reason: Option<FinishReason>,
    pub request: Request,
    pub timing: Timing,
    pub tokens: Tokens,
    /// How many tools the model called.
    pub tool_calls: u32,
    pub speed: Speed,
    pub cadence: Cadence,
    /// What the user saw of the answer; `null` where none of its text was seen.
    pub screen: Option<Screen>,
    pub diagnosis: Diagnosis,
    pub network: Network,
    /// The provider's own clock, where it sends it.
    pub server: Option<ServerTimings>,
    pub page: Page,
    /// The bounds that this stream went past; nearly always none.
    pub limits: Vec<Limit>,
    pub trace: Trace,
}
