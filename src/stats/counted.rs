//! One request as a summary counts it, for a collector that adds requests up as they come.

use super::{Grouping, Metric, Sample};
use crate::report::FindingCode;
use serde::Serialize;

/// A figure is `null` where a summary would leave this request out of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "collect.ts"))]
pub struct CountedFigures {
    /// Its group by `requestedModel`.
    pub model: String,
    pub visible_latency_ms: Option<f64>,
    pub first_output_ms: Option<f64>,
    pub tokens_per_second: Option<f64>,
    pub is_reply: bool,
    pub failed: bool,
    pub gave_up: bool,
    pub findings: Vec<FindingCode>,
}

impl From<&Sample> for CountedFigures {
    fn from(sample: &Sample) -> Self {
        Self {
            model: Grouping::RequestedModel.key(sample).into_owned(),
            visible_latency_ms: Metric::VisibleLatencyMs.of(sample),
            first_output_ms: Metric::FirstOutputMs.of(sample),
            tokens_per_second: Metric::TokensPerSecond.of(sample),
            is_reply: sample.is_reply(),
            failed: sample.names.failure.is_some(),
            gave_up: sample.gave_up,
            findings: if sample.is_reply() { sample.findings.to_vec() } else { Vec::new() },
        }
    }
}
