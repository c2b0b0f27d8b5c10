//! One request, cut down to its figures so that a million of them fit in memory.
//! The OpenTelemetry exporter and the ClickHouse view follow the rules here, and their tests hold them to it.

use super::saved::{Screen, Timing};
use super::{Metric, SavedReport};
use crate::report::{FindingCode, Outcome, Phase, Report, Role, TokenSource};
use std::sync::Arc;

/// Text that many reports have in common, which [`Samples`](super::Samples) keeps once.
pub(super) type Name = Arc<str>;

/// An `Option<f64>` in half the space.
#[derive(Debug, Clone, Copy)]
pub(super) struct Figure(f64);

impl Figure {
    const NONE: Self = Self(f64::NAN);

    fn new(value: Option<impl Into<f64>>) -> Self {
        value.map_or(Self::NONE, |value| Self(value.into()))
    }

    pub fn get(self) -> Option<f64> {
        (!self.0.is_nan()).then_some(self.0)
    }
}

#[derive(Debug, Clone)]
pub struct Sample {
    pub(super) names: Names,
    pub(super) sample_rate: f64,
    pub(super) role: Option<Role>,
    pub(super) simulated: bool,
    pub(super) hidden: bool,
    pub(super) outcome: Outcome,
    pub(super) gave_up: bool,
    pub(super) estimated: bool,
    pub(super) started_at: f64,
    /// From the user's action to the end of the request.
    pub(super) waited_ms: Figure,
    /// How long the request is known to have been in flight.
    pub(super) in_flight_ms: Figure,
    pub(super) prompt_tokens: Figure,
    pub(super) output_tokens: Figure,
    pub(super) cached_prompt_share: Figure,
    pub(super) metrics: [Figure; Metric::ALL.len()],
    phases: [Figure; Phase::ALL.len()],
    /// In the order of the fields of [`ScreenFigures`](super::ScreenFigures).
    pub(super) screen: Option<[Figure; 9]>,
    pub(super) backend_steps: Box<[(Name, f64)]>,
    pub(super) findings: Box<[FindingCode]>,
}

#[derive(Debug, Clone)]
pub(super) struct Names {
    pub model: Option<Name>,
    pub requested_model: Option<Name>,
    pub url: Option<Name>,
    pub time_zone: Option<Name>,
    pub version: Option<Name>,
    pub visit: Option<Name>,
    pub device: Option<Name>,
    pub browser: Option<Name>,
    pub file: Option<Name>,
    /// The `errorKind` of an error, or `truncated`.
    pub failure: Option<Name>,
    pub labels: Box<[(Name, Name)]>,
}

impl From<&SavedReport> for Sample {
    fn from(report: &SavedReport) -> Self {
        let SavedReport { timing, tokens, speed, .. } = report;
        let role = report.role();
        let is_timed = role != Some(Role::Aside);
        let is_complete = is_complete(report.outcome);
        let is_watched = is_reply(role) && !report.page.hidden && !is_no_sample(timing);
        let has_answer = timing.first_answer_ms.or(timing.first_visible_ms).is_some();
        let metric = |metric| match metric {
            Metric::VisibleLatencyMs => timing.visible_latency_ms.filter(|_| is_watched).map(f64::from),
            // People give up on slow answers, so leaving out the unfinished ones would flatter these.
            Metric::FirstOutputMs => timing.first_output_ms.map(f64::from),
            Metric::TokensPerSecond => speed.tokens_per_second.map(f64::from),
            Metric::InterTokenMs => speed.inter_token_ms.map(f64::from),
            // A quick refusal is not a quick answer.
            Metric::EndMs => timing.end_ms.filter(|_| is_complete).map(f64::from),
            Metric::LastVisibleMs => {
                timing.last_visible_ms.filter(|_| is_watched && is_complete).map(f64::from)
            }
            Metric::TotalMs => total_ms(timing).filter(|_| is_watched && is_complete),
        };
        Self {
            names: Names::of(report),
            sample_rate: report.page.sample_rate.map_or(1.0, f64::from),
            role,
            simulated: report.simulated,
            hidden: report.page.hidden,
            outcome: report.outcome,
            gave_up: is_timed && report.gave_up(),
            estimated: tokens.source == TokenSource::Estimate,
            started_at: report.started_at.0,
            waited_ms: Figure::new(timing.end_ms.map(|end| end.0 + timing.before_request_ms())),
            in_flight_ms: Figure::new(timing.end_ms.or(timing.last_output_ms)),
            prompt_tokens: Figure::new(report.prompt_tokens()),
            output_tokens: Figure::new(tokens.output),
            cached_prompt_share: Figure::new(report.cached_prompt_share()),
            metrics: Metric::ALL.map(|name| Figure::new(metric(name).filter(|_| is_timed))),
            phases: phases_of(report, is_watched && is_complete && has_answer),
            screen: report.screen.filter(|_| is_watched).map(|screen| figures_of(screen, is_complete)),
            backend_steps: report
                .backend_steps()
                .into_iter()
                .filter(|_| is_timed)
                .map(|(name, duration)| (name.into(), duration))
                .collect(),
            findings: report.known_findings().into_iter().collect(),
        }
    }
}

impl From<&Report> for Sample {
    fn from(report: &Report) -> Self {
        Self::from(&SavedReport::from(report))
    }
}

impl Names {
    fn of(report: &SavedReport) -> Self {
        let SavedReport { request, page, .. } = report;
        let name = |text: &Option<String>| text.as_deref().filter(|text| !text.is_empty()).map(Name::from);
        Self {
            model: name(&request.model),
            requested_model: name(&request.requested_model),
            url: name(&request.url),
            time_zone: name(&page.time_zone),
            version: name(&report.version),
            visit: name(&page.visit),
            device: name(&page.device),
            browser: name(&page.browser),
            file: None,
            failure: match report.outcome {
                Outcome::Error => Some(report.error_kind.as_deref().unwrap_or("unknown").into()),
                Outcome::Truncated => Some("truncated".into()),
                Outcome::Complete | Outcome::Aborted | Outcome::Unknown => None,
            },
            labels: report.labels.iter().map(|(key, value)| (key[..].into(), value[..].into())).collect(),
        }
    }
}

impl Sample {
    pub(super) fn is_complete(&self) -> bool {
        is_complete(self.outcome)
    }

    pub(super) fn is_reply(&self) -> bool {
        is_reply(self.role)
    }

    pub(super) fn is_aside(&self) -> bool {
        self.role == Some(Role::Aside)
    }

    pub(super) fn phase_ms(&self, phase: Phase) -> Option<f64> {
        self.phases[phase as usize].get()
    }

    pub(super) fn backend_step_ms(&self, name: &str) -> Option<f64> {
        self.backend_steps.iter().find(|(step, _)| **step == *name).map(|(_, duration)| *duration)
    }

    /// It may have streamed output, but in a form that could not be counted.
    pub(super) fn is_unreadable(&self) -> bool {
        self.output_tokens.get().is_none() && self.outcome != Outcome::Error
    }

    pub(super) fn each_name(&mut self) -> impl Iterator<Item = &mut Name> {
        let Names {
            model,
            requested_model,
            url,
            time_zone,
            version,
            visit,
            device,
            browser,
            file,
            failure,
            labels,
        } = &mut self.names;
        [model, requested_model, url, time_zone, version, visit, device, browser, file, failure]
            .into_iter()
            .flatten()
            .chain(labels.iter_mut().flat_map(|(key, value)| [key, value]))
            .chain(self.backend_steps.iter_mut().map(|(name, _)| name))
    }
}

fn is_complete(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Complete | Outcome::Unknown)
}

/// A request with no role was made outside a turn, or by a release that knew no roles.
fn is_reply(role: Option<Role>) -> bool {
    matches!(role, None | Some(Role::Reply))
}

/// The user was elsewhere, or the screen could not be followed.
fn is_no_sample(timing: &Timing) -> bool {
    matches!(timing.visible_unavailable.as_deref(), Some("hidden" | "away" | "overflow"))
}

/// The wire's end stands in only where there is no page: a page may go on drawing long after it.
fn total_ms(timing: &Timing) -> Option<f64> {
    let has_no_page = timing.visible_unavailable.as_deref() == Some("no-page");
    Some(timing.before_request_ms() + timing.last_visible_ms.or(timing.end_ms.filter(|_| has_no_page))?.0)
}

fn phases_of(report: &SavedReport, is_counted: bool) -> [Figure; Phase::ALL.len()] {
    let mut phases = [Figure::NONE; Phase::ALL.len()];
    for (phase, duration) in report.known_phases().filter(|_| is_counted) {
        // Any other phase that a report leaves out is unknown, but no tool wait is a wait of zero.
        phases[Phase::Tool as usize] = Figure(phases[Phase::Tool as usize].get().unwrap_or(0.0));
        phases[phase as usize] = Figure(duration);
    }
    phases
}

fn figures_of(screen: Screen, is_complete: bool) -> [Figure; 9] {
    [
        screen.updates.filter(|_| is_complete),
        screen.gap_ms.map(|gaps| gaps.p50),
        screen.tokens_per_second,
        screen.lag_ms.map(|lag| lag.p50),
        screen.longest_freeze_ms,
        screen.flickers,
        screen.layout_shift,
        screen.offscreen_ms,
        screen.input_delay_ms,
    ]
    .map(Figure::new)
}

/// Simulated samples count only where there are no others, or on request. The number is of those left out.
pub(super) fn counted(mut samples: Vec<&Sample>, include_simulated: bool) -> (Vec<&Sample>, usize) {
    let all = samples.len();
    if !include_simulated && !samples.iter().all(|sample| sample.simulated) {
        samples.retain(|sample| !sample.simulated);
    }
    let left_out = all - samples.len();
    (samples, left_out)
}
