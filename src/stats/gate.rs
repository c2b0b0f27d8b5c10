//! Whether a figure is worse than its baseline, by enough to fail a build.
//!
//! [`compare`](super::compare) calls any change that is not chance, however small, and speaks in percentages,
//! which a baseline of zero does not have. A gate asks for a least effect, and works on the absolute difference.

use super::Verdict;
use super::bootstrap::interval;
use super::distribution::sorted;
use super::values::Values;
use crate::units::percentile;
use serde::{Deserialize, Serialize};

/// A median must move by more than this share of its baseline.
const LEAST_SHARE: f64 = 0.1;

/// What a figure measures, which says which way is worse and how small a change is too small to matter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "gate.ts"))]
pub enum Scale {
    /// Milliseconds.
    Time,
    /// The only scale on which more is better.
    Rate,
    Count,
    LayoutShift,
}

impl Scale {
    fn least_difference(self) -> f64 {
        match self {
            Self::Time => 50.0,
            // Half of what Core Web Vitals allows a page.
            Self::LayoutShift => 0.05,
            Self::Rate | Self::Count => 0.0,
        }
    }
}

/// From the baseline's median to the present one, in the figure's own unit.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "gate.ts"))]
pub struct GateChange {
    pub difference: f64,
    /// The 95% bootstrap interval of `difference`.
    pub interval: (f64, f64),
    /// `unclear` where the interval holds zero, or the difference is too small to matter.
    #[cfg_attr(test, ts(inline))]
    pub verdict: Verdict,
}

/// `None` where a side has no values.
pub fn gate(baseline: Vec<f64>, present: Vec<f64>, scale: Scale) -> Option<GateChange> {
    let (baseline, present) = (Values::from(baseline), Values::from(present));
    let before = baseline.median()?;
    let difference = present.median()? - before;
    let (low, high) = interval(&baseline, &present, 0, |old, new| new - old)?;
    let matters =
        difference.abs() > LEAST_SHARE * before.abs() && difference.abs() >= scale.least_difference();
    let verdict = if !matters || (low <= 0.0 && high >= 0.0) {
        Verdict::Unclear
    } else if (difference > 0.0) == (scale == Scale::Rate) {
        Verdict::Better
    } else {
        Verdict::Worse
    };
    Some(GateChange { difference, interval: (low, high), verdict })
}

/// What a budget is held to: by nearest rank, so 0 is the least value and 100 the greatest.
pub fn percentile_of(values: Vec<f64>, percent: usize) -> Option<f64> {
    percentile(&sorted(values), percent)
}

/// Whether replies of these lengths are too short to be compared with the baseline's. A page that shows
/// "Something went wrong" as its answer is fast, and it may do so in only a few runs.
pub fn is_far_shorter(baseline: Vec<f64>, present: Vec<f64>) -> bool {
    let (baseline, present) = (sorted(baseline), sorted(present));
    [0, 50].into_iter().any(|percent| {
        let lengths = percentile(&baseline, percent).zip(percentile(&present, percent));
        lengths.is_some_and(|(before, now)| now < before / 2.0)
    })
}

#[cfg(test)]
mod tests {
    use super::Scale::{Count, LayoutShift, Rate, Time};
    use super::Verdict::{Better, Unclear, Worse};
    use super::*;

    /// Seven values within 1.5% of `median`.
    fn around(median: f64) -> Vec<f64> {
        (-3..=3).map(|step| median * (1.0 + f64::from(step) / 200.0)).collect()
    }

    #[test]
    fn a_change_counts_once_it_passes_both_least_effects() {
        for (scale, before, after, verdict) in [
            (Time, 400.0, 600.0, Worse),
            (Time, 600.0, 400.0, Better),
            (Time, 100.0, 145.0, Unclear),
            (Time, 100.0, 150.0, Worse),
            (Time, 2000.0, 2190.0, Unclear),
            (Time, 0.0, 600.0, Worse),
            (Time, 0.0, 0.0, Unclear),
            (Rate, 50.0, 25.0, Worse),
            (Rate, 50.0, 46.0, Unclear),
            (Rate, 30.0, 45.0, Better),
            (Count, 0.0, 1.0, Worse),
            (LayoutShift, 0.0, 0.01, Unclear),
            (LayoutShift, 0.0, 0.2, Worse),
        ] {
            let change = gate(around(before), around(after), scale).unwrap();
            assert_eq!((change.verdict, change.difference), (verdict, after - before), "{scale:?} {before}");
        }
    }

    #[test]
    fn a_difference_within_the_noise_is_unclear() {
        let noisy =
            |shift: f64| [300.0, 900.0, 400.0, 800.0, 500.0, 700.0, 600.0].map(|ms| ms + shift).to_vec();
        assert_eq!(gate(noisy(0.0), noisy(100.0), Time).unwrap().verdict, Unclear);
    }

    #[test]
    fn one_disturbed_run_in_seven_neither_hides_a_change_nor_makes_one() {
        let disturbed = [&around(400.0)[..6], &[3000.0]].concat();
        assert_eq!(gate(disturbed.clone(), around(600.0), Time).unwrap().verdict, Worse);
        assert_eq!(gate(around(400.0), disturbed, Time).unwrap().verdict, Unclear);
    }

    #[test]
    fn a_budget_takes_its_percentile_by_nearest_rank() {
        let values: Vec<f64> = (1..=20).rev().map(f64::from).collect();
        let found = [0, 50, 95, 96, 100].map(|percent| percentile_of(values.clone(), percent));
        assert_eq!(found, [1.0, 10.0, 19.0, 20.0, 20.0].map(Some));
        assert_eq!(percentile_of(vec![], 50), None);
    }

    #[test]
    fn replies_are_far_shorter_under_half_the_median_or_half_the_shortest() {
        let baseline = [60.0, 100.0, 120.0, 150.0, 200.0];
        for (present, expected) in [
            (&[40.0, 70.0, 80.0][..], false),
            (&[50.0, 55.0, 200.0], true),
            (&[5.0, 120.0, 120.0, 120.0], true),
            (&[900.0], false),
            (&[], false),
        ] {
            assert_eq!(is_far_shorter(baseline.to_vec(), present.to_vec()), expected, "{present:?}");
        }
    }

    #[test]
    fn a_side_without_values_has_no_verdict() {
        assert_eq!(gate(vec![], around(400.0), Time), None);
        assert_eq!(gate(around(400.0), vec![], Time), None);
    }
}
