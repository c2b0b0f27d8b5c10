//! One request, cut down to its figures so that a million of them fit in memory.

use super::{Grouping, SavedReport};
use crate::report::{Outcome, Report, TokenSource};

#[derive(Debug, Clone)]
pub struct Sample {
    pub(super) group: Option<String>,
    pub(super) simulated: bool,
    pub(super) hidden: bool,
    pub(super) outcome: Outcome,
    /// The `errorKind` of an error, or `truncated`.
    pub(super) failure: Option<String>,
    pub(super) estimated: bool,
    pub(super) started_at: f64,
    /// How long the request is known to have been in flight.
    pub(super) in_flight_ms: Option<f64>,
    pub(super) visible_latency_ms: Option<f64>,
    pub(super) first_output_ms: Option<f64>,
    pub(super) tokens_per_second: Option<f64>,
    pub(super) inter_token_ms: Option<f64>,
    pub(super) end_ms: Option<f64>,
    pub(super) prompt_tokens: Option<f64>,
    pub(super) output_tokens: Option<f64>,
    pub(super) cached_prompt_share: Option<f64>,
}

impl Sample {
    /// With `by`, the sample also goes into that group of a summary.
    pub fn new(report: &SavedReport, by: Option<&Grouping>) -> Self {
        let SavedReport { timing, tokens, speed, .. } = report;
        Self {
            group: by.map(|grouping| grouping.key(report)),
            simulated: report.simulated,
            hidden: report.page.hidden,
            outcome: report.outcome,
            failure: match report.outcome {
                Outcome::Error => Some(report.error_kind.as_deref().unwrap_or("unknown").to_owned()),
                Outcome::Truncated => Some("truncated".to_owned()),
                Outcome::Complete | Outcome::Aborted => None,
            },
            estimated: tokens.source == TokenSource::Estimate,
            started_at: report.started_at.0,
            in_flight_ms: timing.end_ms.or(timing.last_output_ms).map(f64::from),
            visible_latency_ms: timing.visible_latency_ms.map(f64::from),
            first_output_ms: timing.first_output_ms.map(f64::from),
            tokens_per_second: speed.tokens_per_second.map(f64::from),
            inter_token_ms: speed.inter_token_ms.map(f64::from),
            end_ms: timing.end_ms.map(f64::from),
            prompt_tokens: report.prompt_tokens(),
            output_tokens: tokens.output.map(f64::from),
            cached_prompt_share: report.cached_prompt_share(),
        }
    }

    pub(super) fn is_complete(&self) -> bool {
        self.outcome == Outcome::Complete
    }

    /// It may have streamed output, but in a form that could not be counted.
    pub(super) fn is_unreadable(&self) -> bool {
        self.output_tokens.is_none() && self.outcome != Outcome::Error
    }
}

impl From<&Report> for Sample {
    fn from(report: &Report) -> Self {
        Self::new(&report.into(), None)
    }
}

/// Simulated samples count only where there are no others, or on request.
pub(super) fn counted(samples: &[Sample], include_simulated: bool) -> Vec<&Sample> {
    let keep_all = include_simulated || samples.iter().all(|sample| sample.simulated);
    samples.iter().filter(|sample| keep_all || !sample.simulated).collect()
}
