//! Whether the medians of two sets of requests differ by more than chance.

use super::bootstrap::{interval, percent_change};
use super::sample::counted;
use super::warnings::warnings;
use super::{Metric, Notice, Sample, Summary};
use crate::units::percentile;
use serde::Serialize;

/// With fewer values on a side, a bootstrap's interval is too narrow to judge by.
pub(super) const VERDICT_SAMPLES: usize = 5;

#[derive(Debug, Clone, Copy, Default)]
pub struct CompareOptions {
    /// The same samples and seed give the same intervals.
    pub seed: u64,
    /// Count simulated reports even among real ones.
    pub include_simulated: bool,
}

/// A change is `null` where a side has no value for it, or where it would be a percentage of zero.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "stats.ts"))]
pub struct Comparison {
    pub visible_latency_ms: Option<Change>,
    pub first_output_ms: Option<Change>,
    pub tokens_per_second: Option<Change>,
    pub inter_token_ms: Option<Change>,
    pub end_ms: Option<Change>,
    /// Reasons why the two sides may not be comparable.
    pub warnings: Vec<Notice>,
    pub before: Summary,
    pub after: Summary,
}

/// From one median to another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Change {
    pub before: f64,
    pub after: f64,
    /// `after - before`, in the figure's own unit.
    pub difference: f64,
    pub percent: f64,
    /// The 95% bootstrap interval of `percent`.
    pub interval: (f64, f64),
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub enum Verdict {
    Better,
    Worse,
    /// The interval spans zero, or a side has fewer than five values.
    Unclear,
}

pub fn compare(before: &[Sample], after: &[Sample], options: CompareOptions) -> Comparison {
    let (old, new) = (counted(before, options.include_simulated), counted(after, options.include_simulated));
    let change = |metric: Metric| {
        Change::of(metric, &metric.sorted_values(&old), &metric.sorted_values(&new), options.seed)
    };
    let before = Summary::of(&old, before.len() - old.len());
    let after = Summary::of(&new, after.len() - new.len());
    Comparison {
        visible_latency_ms: change(Metric::VisibleLatencyMs),
        first_output_ms: change(Metric::FirstOutputMs),
        tokens_per_second: change(Metric::TokensPerSecond),
        inter_token_ms: change(Metric::InterTokenMs),
        end_ms: change(Metric::EndMs),
        warnings: warnings(&before, &after),
        before,
        after,
    }
}

impl Change {
    fn of(metric: Metric, old: &[f64], new: &[f64], seed: u64) -> Option<Self> {
        let (before, after) = (percentile(old, 50)?, percentile(new, 50)?);
        let percent = percent_change(before, after);
        let (low, high) = interval(old, new, seed)?;
        let verdict = if old.len().min(new.len()) < VERDICT_SAMPLES || (low <= 0.0 && high >= 0.0) {
            Verdict::Unclear
        } else if (high < 0.0) == metric.is_time() {
            Verdict::Better
        } else {
            Verdict::Worse
        };
        (percent.is_finite() && high.is_finite()).then_some(Self {
            before,
            after,
            difference: after - before,
            percent,
            interval: (low, high),
            verdict,
        })
    }
}
