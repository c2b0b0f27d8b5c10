//! Whether two medians differ by more than chance.

use super::bootstrap::{interval, percent_change};
use super::values::Values;
use serde::Serialize;

/// With fewer visits on a side, a bootstrap's interval is too narrow to judge by.
pub(super) const VERDICT_VISITS: usize = 5;
/// 95% of a normal distribution is within this many standard deviations of its mean.
const NORMAL_95: f64 = 1.96;

/// From one median to another.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Change {
    /// The first side's median.
    pub before: f64,
    /// The second side's median.
    pub after: f64,
    /// `after - before`, in the figure's own unit.
    pub difference: f64,
    /// The difference as a percentage of `before`: from 30 to 45 is 50.
    pub percent: f64,
    /// The 95% bootstrap interval of `percent`.
    pub interval: (f64, f64),
    /// Whether the second side is better or worse by more than chance.
    pub verdict: Verdict,
    /// A side has fewer than five visits with this figure, so the verdict is `unclear` whatever the values.
    pub too_few: bool,
}

/// From one median to another, for a figure that is often zero and so has no percentage.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Difference {
    /// The first side's median.
    pub before: f64,
    /// The second side's median.
    pub after: f64,
    /// `after - before`, in the figure's own unit.
    pub difference: f64,
    /// The 95% bootstrap interval of `difference`.
    pub difference_interval: (f64, f64),
    /// Whether the second side is better or worse by more than chance.
    pub verdict: Verdict,
    /// A side has fewer than five visits with this figure, so the verdict is `unclear` whatever the values.
    pub too_few: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub enum Verdict {
    Better,
    Worse,
    /// The interval spans zero, or a side has fewer than five visits.
    Unclear,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Better {
    Less,
    More,
}

/// One figure's values on both sides.
pub(super) struct Sides {
    pub before: Values,
    pub after: Values,
    pub better: Better,
    pub seed: u64,
}

impl Sides {
    pub fn change(&self) -> Option<Change> {
        let (before, after) = self.medians()?;
        let percent = percent_change(before, after);
        let interval = interval(&self.before, &self.after, self.seed, percent_change)?;
        (percent.is_finite() && interval.1.is_finite()).then(|| Change {
            before,
            after,
            difference: after - before,
            percent,
            interval,
            verdict: self.verdict(interval),
            too_few: self.too_few(),
        })
    }

    pub fn difference(&self) -> Option<Difference> {
        let interval = interval(&self.before, &self.after, self.seed, |old, new| new - old)?;
        Some(self.difference_of(self.medians()?, interval))
    }

    /// For values that are 1 where a request has something, and 0 where it has not. The interval is Agresti and
    /// Caffo's, which adds one request of each kind to a side, and so holds for shares of none or of all.
    pub fn share_difference(&self) -> Option<Difference> {
        let estimate = |side: &Values| {
            let share = side.sorted.iter().sum::<f64>() / side.sorted.len() as f64;
            let count = side.independent + 2.0;
            let centre = (share * side.independent + 1.0) / count;
            share.is_finite().then_some((share, centre, centre * (1.0 - centre) / count))
        };
        let (before, old, old_variance) = estimate(&self.before)?;
        let (after, new, new_variance) = estimate(&self.after)?;
        let margin = NORMAL_95 * (old_variance + new_variance).sqrt();
        Some(
            self.difference_of(
                (before, after),
                ((new - old - margin).max(-1.0), (new - old + margin).min(1.0)),
            ),
        )
    }

    fn difference_of(&self, (before, after): (f64, f64), interval: (f64, f64)) -> Difference {
        Difference {
            before,
            after,
            difference: after - before,
            difference_interval: interval,
            verdict: self.verdict(interval),
            too_few: self.too_few(),
        }
    }

    fn medians(&self) -> Option<(f64, f64)> {
        self.before.median().zip(self.after.median())
    }

    fn too_few(&self) -> bool {
        self.before.visits.min(self.after.visits) < VERDICT_VISITS
    }

    fn verdict(&self, (low, high): (f64, f64)) -> Verdict {
        if self.too_few() || (low <= 0.0 && high >= 0.0) {
            Verdict::Unclear
        } else if (high < 0.0) == (self.better == Better::Less) {
            Verdict::Better
        } else {
            Verdict::Worse
        }
    }
}
