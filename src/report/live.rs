//! A running stream, as `onUpdate` sees it.

use super::Role;
use crate::units::{Millis, TokenCount};
use serde::{Deserialize, Serialize};

/// Token figures here are estimates; the report has the counts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "report.ts"))]
pub struct LiveState {
    /// The id that the report will have.
    pub id: String,
    pub simulated: bool,
    /// What it is to the user who asked, as things stand. `null` where that cannot be told yet.
    pub role: Option<Role>,
    /// `waiting`, `reasoning`, `tool` or `answering`; then `ended`, or `dropped` if no report will come.
    pub stage: Stage,
    /// The time since the request.
    pub elapsed_ms: Millis,
    pub user_action_ms: Option<Millis>,
    pub first_output_ms: Option<Millis>,
    pub first_visible_ms: Option<Millis>,
    pub visible_latency_ms: Option<Millis>,
    pub estimated_tokens: TokenCount,
    pub estimated_tokens_per_second: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Stage {
    Waiting,
    Reasoning,
    Tool,
    Answering,
    /// The stream is over and its report is on the way.
    Ended,
    /// The response was no model's after all, and no report will come.
    Dropped,
}
