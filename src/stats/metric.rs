//! The five per-request figures, and which requests count towards each.

use super::Sample;
use super::distribution::sorted;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    VisibleLatencyMs,
    FirstOutputMs,
    TokensPerSecond,
    InterTokenMs,
    EndMs,
}

impl Metric {
    pub const ALL: [Self; 5] =
        [Self::VisibleLatencyMs, Self::FirstOutputMs, Self::TokensPerSecond, Self::InterTokenMs, Self::EndMs];

    /// Its field in a summary or a comparison.
    pub fn name(self) -> &'static str {
        match self {
            Self::VisibleLatencyMs => "visibleLatencyMs",
            Self::FirstOutputMs => "firstOutputMs",
            Self::TokensPerSecond => "tokensPerSecond",
            Self::InterTokenMs => "interTokenMs",
            Self::EndMs => "endMs",
        }
    }

    /// Less of a time is better, and more of a rate.
    pub fn is_time(self) -> bool {
        self != Self::TokensPerSecond
    }

    fn of(self, sample: &Sample) -> Option<f64> {
        match self {
            Self::VisibleLatencyMs => sample.visible_latency_ms.filter(|_| !sample.hidden),
            // People give up on slow answers, so leaving out the unfinished ones would flatter these.
            Self::FirstOutputMs => sample.first_output_ms,
            Self::TokensPerSecond => sample.tokens_per_second,
            Self::InterTokenMs => sample.inter_token_ms,
            // A quick refusal is not a quick answer.
            Self::EndMs => sample.end_ms.filter(|_| sample.is_complete()),
        }
    }

    pub(super) fn sorted_values(self, samples: &[&Sample]) -> Vec<f64> {
        sorted(samples.iter().filter_map(|sample| self.of(sample)).collect())
    }
}
