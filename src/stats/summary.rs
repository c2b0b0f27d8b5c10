//! Many requests as distributions and counts.

use super::{Cause, Distribution, Metric, Notice, ScreenFigures};
use crate::report::Phase;
use serde::Serialize;
use std::collections::BTreeMap;

/// Every distribution is per request. Only `systemTokensPerSecond` is for the requests together.
/// An aside, such as a chat's title, is in the counts and in no distribution.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "stats.ts"))]
pub struct Summary {
    /// All the requests that were counted.
    pub requests: usize,
    /// Those that were a turn's reply, or have no role.
    pub replies: usize,
    /// Those that were an aside. The rest were steps towards a reply, such as tool rounds.
    pub asides: usize,
    /// The page loads that the requests come from. A report with no `page.visit` is one of its own.
    pub visits: usize,
    /// Errors and truncated streams.
    pub failures: usize,
    /// The failures by `errorKind`, with `truncated` as one more kind.
    #[cfg_attr(test, ts(type = "Record<string, number>"))]
    pub failure_kinds: BTreeMap<String, usize>,
    /// Stopped by the page or the user. These are not failures.
    pub aborted: usize,
    /// Those of `aborted` in which the user stopped or left before any answer text was visible.
    pub gave_up: usize,
    /// How long those users had waited since their action.
    pub gave_up_after_ms: Option<Distribution>,
    /// Requests in a hidden tab, which are left out of the visible times, `phases` and `screen`.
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
    /// From the user's action to the first visible text.
    pub visible_latency_ms: Option<Distribution>,
    /// The total time of complete replies: from the user's action to the last visible text. With no page, it is `endMs`.
    pub total_ms: Option<Distribution>,
    /// From the request to the last visible text, of complete requests.
    pub last_visible_ms: Option<Distribution>,
    /// The time to first token.
    pub first_output_ms: Option<Distribution>,
    /// Without the time to first token.
    pub tokens_per_second: Option<Distribution>,
    /// The time from one token to the next.
    pub inter_token_ms: Option<Distribution>,
    /// From the request to the end of the response, of complete requests.
    pub end_ms: Option<Distribution>,
    /// The duration of each phase, of complete replies that brought an answer.
    pub phases: BTreeMap<Phase, Distribution>,
    /// The duration of each step that the backend named, over the requests that have it. These are the 32 most common.
    #[cfg_attr(test, ts(type = "Record<string, Distribution>"))]
    pub backend_steps: BTreeMap<String, Distribution>,
    /// The findings of the replies, the most common first.
    pub causes: Vec<Cause>,
    /// What the screen did; `null` where no report has it.
    pub screen: Option<ScreenFigures<Distribution>>,
    /// Our own count of the prompt, or else the provider's.
    pub prompt_tokens: Option<Distribution>,
    /// Of complete requests.
    pub output_tokens: Option<Distribution>,
    /// The share of the prompt that was cached, from 0 to 1, where the provider reports it.
    pub cached_prompt_share: Option<Distribution>,
    /// What stands out, and what a reader should know about the figures.
    pub findings: Vec<Notice>,
    /// With the option `by`, a summary for each value. Reports that lack the value are in `(none)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional, type = "Record<string, Summary>"))]
    pub groups: Option<BTreeMap<String, Summary>>,
}

impl Summary {
    pub fn distribution(&self, metric: Metric) -> Option<Distribution> {
        match metric {
            Metric::VisibleLatencyMs => self.visible_latency_ms,
            Metric::TotalMs => self.total_ms,
            Metric::LastVisibleMs => self.last_visible_ms,
            Metric::FirstOutputMs => self.first_output_ms,
            Metric::TokensPerSecond => self.tokens_per_second,
            Metric::InterTokenMs => self.inter_token_ms,
            Metric::EndMs => self.end_ms,
        }
    }
}
