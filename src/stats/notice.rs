//! What a reader should know before trusting a figure.

use super::Metric;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Notice {
    /// What kind of notice it is. Later releases may add codes.
    pub code: NoticeCode,
    /// The figure that it is about, such as `firstOutputMs`, where it is about one.
    pub metric: Option<&'static str>,
    /// A sentence for people. Its wording may change; the code stays.
    pub message: String,
}

/// - `few-samples`: under 100 values for a tail, or under 5 visits for a verdict.
/// - `long-tail`: a time's p99 is over 5 times its p50.
/// - `mixed-token-counts`: estimated and exact counts are in the same figures.
/// - `simulated`, `simulated-left-out`: simulated reports were counted, or left out.
/// - `hidden-tabs`: requests in a hidden tab add no visible times.
/// - `unreadable`: streams whose tokens could not be counted are in no token figure.
/// - `different-…`: the two sides differ by over a quarter, and also by 20 tokens of prompt, 10 tokens of output,
///   half a request in flight, 25 points of cached prompt, or 5 points of failures or of users who gave up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub enum NoticeCode {
    FewSamples,
    LongTail,
    MixedTokenCounts,
    Simulated,
    SimulatedLeftOut,
    HiddenTabs,
    Unreadable,
    DifferentPromptLength,
    DifferentOutputLength,
    DifferentConcurrency,
    DifferentCacheUse,
    DifferentFailureRate,
    DifferentGiveUpRate,
}

impl Notice {
    pub(super) fn new(code: NoticeCode, message: String) -> Self {
        Self { code, metric: None, message }
    }

    pub(super) fn about(metric: Metric, code: NoticeCode, message: String) -> Self {
        Self { code, metric: Some(metric.name()), message }
    }
}
