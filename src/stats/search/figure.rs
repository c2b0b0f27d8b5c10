//! The figures that are searched, and the size of each on two sides.

use super::ranks::{Point, strata};
use crate::stats::{Metric, Sample};
use serde::Serialize;

/// Named as in a summary. `failures` and `gaveUp` are shares of the requests.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub enum SearchedFigure {
    VisibleLatencyMs,
    FirstOutputMs,
    TokensPerSecond,
    TotalMs,
    Failures,
    GaveUp,
}

impl SearchedFigure {
    /// The first token stands in for the first visible text where no page was watched.
    pub(super) fn all_for(samples: &[&Sample]) -> [Self; 5] {
        let has_page = samples.iter().any(|sample| Self::VisibleLatencyMs.of(sample).is_some());
        let wait = if has_page { Self::VisibleLatencyMs } else { Self::FirstOutputMs };
        [wait, Self::TokensPerSecond, Self::TotalMs, Self::Failures, Self::GaveUp]
    }

    pub(super) fn is_share(self) -> bool {
        matches!(self, Self::Failures | Self::GaveUp)
    }

    pub(super) fn of(self, sample: &Sample) -> Option<f64> {
        match self {
            Self::VisibleLatencyMs => Metric::VisibleLatencyMs.of(sample),
            Self::FirstOutputMs => Metric::FirstOutputMs.of(sample),
            Self::TokensPerSecond => Metric::TokensPerSecond.of(sample),
            Self::TotalMs => Metric::TotalMs.of(sample),
            Self::Failures => Some(sample.names.failure.is_some().into()),
            Self::GaveUp => Some(sample.gave_up.into()),
        }
    }

    /// The median or the share on each side. If `weighted`, a stratum counts the same on both, by how much evidence it is.
    pub(super) fn sizes(self, points: &[Point], weighted: bool) -> Option<(f64, f64)> {
        let mut sides = [Vec::new(), Vec::new()];
        for (stratum, after_share) in strata(points) {
            for point in stratum {
                let other_share = if point.is_after { 1.0 - after_share } else { after_share };
                sides[usize::from(point.is_after)]
                    .push((point.value, if weighted { other_share } else { 1.0 }));
            }
        }
        let [before, after] = sides.map(|side| self.size(side));
        before.zip(after)
    }

    fn size(self, mut values: Vec<(f64, f64)>) -> Option<f64> {
        let total =
            Some(values.iter().map(|(_, weight)| weight).sum::<f64>()).filter(|total| *total > 0.0)?;
        if self.is_share() {
            return Some(values.iter().map(|(value, weight)| value * weight).sum::<f64>() / total);
        }
        values.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut below = 0.0;
        values.into_iter().find_map(|(value, weight)| {
            below += weight;
            (below >= total / 2.0).then_some(value)
        })
    }
}
