//! Works a [`Summary`] out from its samples.

use super::causes::{backend_step_names, causes};
use super::findings::findings;
use super::load::Load;
use super::sample::counted;
use super::values::count_visits;
use super::{Distribution, Grouping, Metric, Sample, ScreenFigures, Summary};
use crate::report::{Outcome, Phase};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct SummaryOptions {
    /// Adds `groups`, with a summary for each value.
    pub by: Option<Grouping>,
    /// Count simulated reports even among real ones.
    pub include_simulated: bool,
}

pub fn summarize<'a>(samples: impl IntoIterator<Item = &'a Sample>, options: SummaryOptions) -> Summary {
    let (kept, left_out) = counted(samples.into_iter().collect(), options.include_simulated);
    let groups = options.by.map(|by| {
        let mut groups = BTreeMap::new();
        groups.extend(by.split(&kept).into_iter().map(|(name, members)| (name, summary_of(&members, 0))));
        groups
    });
    Summary { groups, ..summary_of(&kept, left_out) }
}

pub(super) fn summary_of(samples: &[&Sample], simulated_left_out: usize) -> Summary {
    let only = |test: fn(&Sample) -> bool| samples.iter().copied().filter(move |sample| test(sample));
    let count = |test| only(test).count();
    let timed: Vec<&Sample> = only(|sample| !sample.is_aside()).collect();
    let replies: Vec<&Sample> = only(Sample::is_reply).collect();
    let spread = |value: &dyn Fn(&Sample) -> Option<f64>| {
        Distribution::of(timed.iter().filter_map(|sample| value(sample)).collect())
    };
    let measured = |metric: Metric| spread(&|sample| metric.of(sample));
    let load = Load::of(&timed);
    let mut failure_kinds = BTreeMap::new();
    for kind in samples.iter().filter_map(|sample| sample.names.failure.as_deref()) {
        *failure_kinds.entry(kind.to_owned()).or_default() += 1;
    }

    let mut summary = Summary {
        requests: samples.len(),
        replies: replies.len(),
        asides: samples.len() - timed.len(),
        visits: count_visits(samples),
        failures: failure_kinds.values().sum(),
        failure_kinds,
        aborted: count(|sample| sample.outcome == Outcome::Aborted),
        gave_up: count(|sample| sample.gave_up),
        gave_up_after_ms: spread(&|sample| sample.waited_ms.get().filter(|_| sample.gave_up)),
        hidden: count(|sample| sample.hidden),
        simulated: count(|sample| sample.simulated),
        simulated_left_out,
        estimated: count(|sample| sample.estimated && sample.output_tokens.get() > Some(0.0)),
        exact: count(|sample| !sample.estimated && sample.output_tokens.get() > Some(0.0)),
        system_tokens_per_second: load.map(|load| load.tokens_per_second),
        mean_concurrency: load.map(|load| load.mean_concurrency),
        visible_latency_ms: measured(Metric::VisibleLatencyMs),
        total_ms: measured(Metric::TotalMs),
        last_visible_ms: measured(Metric::LastVisibleMs),
        first_output_ms: measured(Metric::FirstOutputMs),
        tokens_per_second: measured(Metric::TokensPerSecond),
        inter_token_ms: measured(Metric::InterTokenMs),
        end_ms: measured(Metric::EndMs),
        phases: Phase::ALL
            .into_iter()
            .filter_map(|phase| Some((phase, spread(&|sample| sample.phase_ms(phase))?)))
            .collect(),
        backend_steps: backend_step_names(samples)
            .filter_map(|name| Some((name.to_owned(), spread(&|sample| sample.backend_step_ms(name))?)))
            .collect(),
        causes: causes(&replies),
        screen: samples
            .iter()
            .any(|sample| sample.screen.is_some())
            .then(|| ScreenFigures::from_each(|value, _| spread(value))),
        prompt_tokens: spread(&|sample| sample.prompt_tokens.get()),
        output_tokens: spread(&|sample| sample.output_tokens.get().filter(|_| sample.is_complete())),
        cached_prompt_share: spread(&|sample| sample.cached_prompt_share.get()),
        findings: Vec::new(),
        groups: None,
    };
    summary.findings = findings(&summary, count(Sample::is_unreadable));
    summary
}
