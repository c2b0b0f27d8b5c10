//! Many requests as distributions and counts.

use super::findings::findings;
use super::load::Load;
use super::sample::counted;
use super::{Distribution, Metric, Notice, Sample};
use crate::report::Outcome;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, Default)]
pub struct SummaryOptions {
    /// Count simulated reports even among real ones.
    pub include_simulated: bool,
}

/// Every distribution is per request. Only `systemTokensPerSecond` is for the requests together.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "stats.ts"))]
pub struct Summary {
    pub requests: usize,
    /// Errors and truncated streams.
    pub failures: usize,
    /// The failures by `errorKind`, with `truncated` as one more kind.
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub failure_kinds: BTreeMap<String, usize>,
    /// Stopped by the page or the user. These are not failures.
    pub aborted: usize,
    /// Requests in a hidden tab, which are left out of `visibleLatencyMs`.
    pub hidden: usize,
    /// Simulated requests among `requests`.
    pub simulated: usize,
    /// Simulated reports that came with real ones, and are in no figure.
    pub simulated_left_out: usize,
    /// Requests with output whose tokens were estimated.
    pub estimated: usize,
    /// Requests with output whose tokens were counted exactly.
    pub exact: usize,
    /// All output tokens over the time in which at least one request was in flight, TTFT included.
    pub system_tokens_per_second: Option<f64>,
    /// The mean number of requests in flight over that time.
    pub mean_concurrency: Option<f64>,
    pub visible_latency_ms: Option<Distribution>,
    pub first_output_ms: Option<Distribution>,
    /// Without the time to first token.
    pub tokens_per_second: Option<Distribution>,
    pub inter_token_ms: Option<Distribution>,
    /// Of complete requests.
    pub end_ms: Option<Distribution>,
    pub prompt_tokens: Option<Distribution>,
    /// Of complete requests.
    pub output_tokens: Option<Distribution>,
    /// From 0 to 1, where the provider reports it.
    pub cached_prompt_share: Option<Distribution>,
    pub findings: Vec<Notice>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "Record<string, Summary>"))]
    pub groups: Option<BTreeMap<String, Summary>>,
}

/// The summary has `groups` if the samples were made with a [`Grouping`](super::Grouping).
pub fn summarize(samples: &[Sample], options: SummaryOptions) -> Summary {
    let kept = counted(samples, options.include_simulated);
    let mut members: BTreeMap<&str, Vec<&Sample>> = BTreeMap::new();
    for sample in &kept {
        if let Some(group) = &sample.group {
            members.entry(group).or_default().push(sample);
        }
    }
    let mut groups = BTreeMap::new();
    for (key, group) in members {
        groups.insert(key.to_owned(), Summary::of(&group, 0));
    }
    Summary {
        groups: (!groups.is_empty()).then_some(groups),
        ..Summary::of(&kept, samples.len() - kept.len())
    }
}

impl Summary {
    pub fn distribution(&self, metric: Metric) -> Option<Distribution> {
        match metric {
            Metric::VisibleLatencyMs => self.visible_latency_ms,
            Metric::FirstOutputMs => self.first_output_ms,
            Metric::TokensPerSecond => self.tokens_per_second,
            Metric::InterTokenMs => self.inter_token_ms,
            Metric::EndMs => self.end_ms,
        }
    }

    pub(super) fn of(samples: &[&Sample], simulated_left_out: usize) -> Self {
        let count = |test: fn(&Sample) -> bool| samples.iter().filter(|sample| test(sample)).count();
        let spread = |value: fn(&Sample) -> Option<f64>| {
            Distribution::of(samples.iter().filter_map(|sample| value(sample)).collect())
        };
        let measured = |metric: Metric| Distribution::of_sorted(&metric.sorted_values(samples));
        let load = Load::of(samples);
        let mut failure_kinds = BTreeMap::new();
        for kind in samples.iter().filter_map(|sample| sample.failure.clone()) {
            *failure_kinds.entry(kind).or_default() += 1;
        }

        let mut summary = Self {
            requests: samples.len(),
            failures: failure_kinds.values().sum(),
            failure_kinds,
            aborted: count(|sample| sample.outcome == Outcome::Aborted),
            hidden: count(|sample| sample.hidden),
            simulated: count(|sample| sample.simulated),
            simulated_left_out,
            estimated: count(|sample| sample.estimated && sample.output_tokens > Some(0.0)),
            exact: count(|sample| !sample.estimated && sample.output_tokens > Some(0.0)),
            system_tokens_per_second: load.map(|load| load.tokens_per_second),
            mean_concurrency: load.map(|load| load.mean_concurrency),
            visible_latency_ms: measured(Metric::VisibleLatencyMs),
            first_output_ms: measured(Metric::FirstOutputMs),
            tokens_per_second: measured(Metric::TokensPerSecond),
            inter_token_ms: measured(Metric::InterTokenMs),
            end_ms: measured(Metric::EndMs),
            prompt_tokens: spread(|sample| sample.prompt_tokens),
            output_tokens: spread(|sample| sample.output_tokens.filter(|_| sample.is_complete())),
            cached_prompt_share: spread(|sample| sample.cached_prompt_share),
            findings: Vec::new(),
            groups: None,
        };
        summary.findings = findings(&summary, count(Sample::is_unreadable));
        summary
    }
}
