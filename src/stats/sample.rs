//! One request, cut down to its figures so that a million of them fit in memory.
//! The OpenTelemetry exporter and the ClickHouse view follow the rules here, and their tests hold them to it.

use super::distribution::sorted;
use super::saved::{Screen, Timing};
use super::{Grouping, SavedReport, ScreenFigures};
use crate::report::{Outcome, Phase, Report, TokenSource};

#[derive(Debug, Clone)]
pub struct Sample {
    pub(super) group: Option<String>,
    pub(super) simulated: bool,
    pub(super) hidden: bool,
    pub(super) outcome: Outcome,
    /// The `errorKind` of an error, or `truncated`.
    pub(super) failure: Option<String>,
    pub(super) gave_up: bool,
    /// From the user's action to the end of the request.
    pub(super) waited_ms: Option<f64>,
    pub(super) estimated: bool,
    pub(super) started_at: f64,
    /// How long the request is known to have been in flight.
    pub(super) in_flight_ms: Option<f64>,
    pub(super) visible_latency_ms: Option<f64>,
    pub(super) last_visible_ms: Option<f64>,
    pub(super) phases: Vec<(Phase, f64)>,
    pub(super) screen: Option<ScreenFigures<f64>>,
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
        let is_complete = matches!(report.outcome, Outcome::Complete | Outcome::Unknown);
        let is_watched = !report.page.hidden && !is_no_sample(timing);
        let has_answer = timing.first_answer_ms.or(timing.first_visible_ms).is_some();
        Self {
            group: by.map(|grouping| grouping.key(report)),
            simulated: report.simulated,
            hidden: report.page.hidden,
            outcome: report.outcome,
            failure: match report.outcome {
                Outcome::Error => Some(report.error_kind.as_deref().unwrap_or("unknown").to_owned()),
                Outcome::Truncated => Some("truncated".to_owned()),
                Outcome::Complete | Outcome::Aborted | Outcome::Unknown => None,
            },
            gave_up: report.outcome == Outcome::Aborted && saw_no_text(timing),
            waited_ms: timing.end_ms.map(|end| end.0 + timing.before_request_ms()),
            estimated: tokens.source == TokenSource::Estimate,
            started_at: report.started_at.0,
            in_flight_ms: timing.end_ms.or(timing.last_output_ms).map(f64::from),
            visible_latency_ms: timing.visible_latency_ms.filter(|_| is_watched).map(f64::from),
            last_visible_ms: timing.last_visible_ms.filter(|_| is_watched).map(f64::from),
            phases: if is_watched && is_complete && has_answer { phases_of(report) } else { Vec::new() },
            screen: report.screen.filter(|_| is_watched).map(|screen| figures_of(screen, is_complete)),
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
        matches!(self.outcome, Outcome::Complete | Outcome::Unknown)
    }

    pub(super) fn phase_ms(&self, phase: Phase) -> Option<f64> {
        self.phases.iter().find(|(name, _)| *name == phase).map(|(_, duration)| *duration)
    }

    /// It may have streamed output, but in a form that could not be counted.
    pub(super) fn is_unreadable(&self) -> bool {
        self.output_tokens.is_none() && self.outcome != Outcome::Error
    }
}

/// The user was elsewhere, or the screen could not be followed.
fn is_no_sample(timing: &Timing) -> bool {
    matches!(timing.visible_unavailable.as_deref(), Some("hidden" | "away" | "overflow"))
}

/// Text that arrived while the screen was not being watched may well have been seen.
fn saw_no_text(timing: &Timing) -> bool {
    let was_unwatched = is_no_sample(timing)
        || matches!(timing.visible_unavailable.as_deref(), Some("engine-late" | "no-page"));
    let was_shown = timing.first_visible_ms.or(timing.visible_latency_ms).is_some();
    !(was_shown || (was_unwatched && timing.first_answer_ms.is_some()))
}

fn phases_of(report: &SavedReport) -> Vec<(Phase, f64)> {
    let mut phases: Vec<_> = report.known_phases().collect();
    // Any other phase that a report leaves out is unknown, but no tool wait is a wait of zero.
    if !phases.is_empty() && phases.iter().all(|(phase, _)| *phase != Phase::Tool) {
        phases.push((Phase::Tool, 0.0));
    }
    phases
}

fn figures_of(screen: Screen, is_complete: bool) -> ScreenFigures<f64> {
    ScreenFigures {
        updates: screen.updates.filter(|_| is_complete).map(f64::from),
        gap_ms: screen.gap_ms.map(|gaps| gaps.p50.0),
        tokens_per_second: screen.tokens_per_second.map(f64::from),
        lag_ms: screen.lag_ms.map(|lag| lag.p50.0),
        longest_freeze_ms: screen.longest_freeze_ms.map(f64::from),
        flickers: screen.flickers.map(f64::from),
        layout_shift: screen.layout_shift.map(f64::from),
        offscreen_ms: screen.offscreen_ms.map(f64::from),
        input_delay_ms: screen.input_delay_ms.map(f64::from),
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

pub(super) fn sorted_values(samples: &[&Sample], value: &dyn Fn(&Sample) -> Option<f64>) -> Vec<f64> {
    sorted(samples.iter().filter_map(|sample| value(sample)).collect())
}
