//! The two units that everything is measured in.

use serde::{Deserialize, Serialize};
use std::iter::Sum;
use std::ops::{Add, Sub};

/// A moment or a duration in milliseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Millis(pub f64);

impl Millis {
    pub const ZERO: Self = Self(0.0);

    /// Rounded to a microsecond, which is finer than any browser's clock and drops floating-point dust.
    pub fn rounded(self) -> Self {
        Self((self.0 * 1000.0).round() / 1000.0 + 0.0)
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }
}

impl Add for Millis {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Millis {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Sum for Millis {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}

/// A number of tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct TokenCount(pub u32);

impl TokenCount {
    /// Tokens a second over `span`, or `None` where no time passed.
    pub fn per_second(self, span: Millis) -> Option<f64> {
        (span.0 > 0.0).then(|| f64::from(self.0) * 1000.0 / span.0)
    }
}

impl Add for TokenCount {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for TokenCount {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Sum for TokenCount {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self(0), Add::add)
    }
}

/// The nearest-rank percentile of values sorted in rising order; `percent` is 0 to 100.
pub fn percentile<T: Copy>(sorted: &[T], percent: usize) -> Option<T> {
    let rank = (sorted.len() * percent).div_ceil(100);
    sorted.get(rank.saturating_sub(1)).copied()
}

/// In rising order.
pub fn sorted(mut times: Vec<Millis>) -> Vec<Millis> {
    times.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    times
}
