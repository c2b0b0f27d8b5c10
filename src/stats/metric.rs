//! The main per-request figures. [`Sample`] says which requests count towards each.

use super::Sample;
use super::change::Better;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Metric {
    VisibleLatencyMs,
    TotalMs,
    LastVisibleMs,
    FirstOutputMs,
    TokensPerSecond,
    InterTokenMs,
    EndMs,
}

impl Metric {
    pub const ALL: [Self; 7] = [
        Self::VisibleLatencyMs,
        Self::TotalMs,
        Self::LastVisibleMs,
        Self::FirstOutputMs,
        Self::TokensPerSecond,
        Self::InterTokenMs,
        Self::EndMs,
    ];

    /// Its field in a summary or a comparison.
    pub fn name(self) -> &'static str {
        match self {
            Self::VisibleLatencyMs => "visibleLatencyMs",
            Self::TotalMs => "totalMs",
            Self::LastVisibleMs => "lastVisibleMs",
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

    pub(super) fn better(self) -> Better {
        if self.is_time() { Better::Less } else { Better::More }
    }

    pub(super) fn of(self, sample: &Sample) -> Option<f64> {
        sample.metrics[self as usize].get()
    }
}
