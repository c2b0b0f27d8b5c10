//! What a reader should know before trusting a figure.

use super::Metric;
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Notice {
    pub code: NoticeCode,
    /// The figure that it is about, such as `firstOutputMs`, where it is about one.
    pub metric: Option<&'static str>,
    /// A sentence for people. Its wording may change; the code stays.
    pub message: String,
}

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
}

impl Notice {
    pub(super) fn new(code: NoticeCode, message: String) -> Self {
        Self { code, metric: None, message }
    }

    pub(super) fn about(metric: Metric, code: NoticeCode, message: String) -> Self {
        Self { code, metric: Some(metric.name()), message }
    }
}
