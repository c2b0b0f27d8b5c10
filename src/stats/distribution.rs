//! The spread of one figure over many requests.

use crate::units::percentile;
use serde::Serialize;

/// Below this many values the nearest-rank p99 is simply the largest.
pub(super) const TAIL_SAMPLES: usize = 100;

/// Percentiles are by nearest rank, so each is a value that was measured.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Distribution {
    /// How many values there are.
    pub count: usize,
    /// The least value.
    pub min: f64,
    /// The slow tail of a rate.
    pub p1: f64,
    /// One value in ten is this or less.
    pub p10: f64,
    /// The median.
    pub p50: f64,
    /// Three values in four are this or less. Web Vitals are stated at this percentile.
    pub p75: f64,
    /// Nine values in ten are this or less.
    pub p90: f64,
    /// The slow tail of a time.
    pub p99: f64,
    /// The greatest value.
    pub max: f64,
    /// The arithmetic mean.
    pub mean: f64,
    /// There are fewer than 100 values, so `p1` and `p99` are only the extremes.
    pub few_samples: bool,
}

impl Distribution {
    /// `None` for no values.
    pub fn of(values: Vec<f64>) -> Option<Self> {
        let sorted = &sorted(values)[..];
        let (min, max) = (*sorted.first()?, *sorted.last()?);
        Some(Self {
            count: sorted.len(),
            min,
            p1: percentile(sorted, 1)?,
            p10: percentile(sorted, 10)?,
            p50: percentile(sorted, 50)?,
            p75: percentile(sorted, 75)?,
            p90: percentile(sorted, 90)?,
            p99: percentile(sorted, 99)?,
            max,
            // Rounding in the sum can otherwise put the mean of equal values outside them.
            mean: (sorted.iter().sum::<f64>() / sorted.len() as f64).max(min).min(max),
            few_samples: sorted.len() < TAIL_SAMPLES,
        })
    }
}

pub(super) fn sorted(mut values: Vec<f64>) -> Vec<f64> {
    values.sort_unstable_by(f64::total_cmp);
    values
}
