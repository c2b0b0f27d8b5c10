//! Whether one side's values are higher than the other's: van Elteren's rank test, which compares only within strata,
//! with a variance that takes each visit whole.

use crate::stats::change::VERDICT_VISITS;
use std::f64::consts::TAU;

/// One request's value. A list of points is in the order of [`sort`].
#[derive(Debug, Clone, Copy)]
pub(super) struct Point {
    pub value: f64,
    pub is_after: bool,
    /// Points are compared only with those of the same stratum, such as the same model at the same hour.
    pub stratum: u64,
    pub visit: u32,
    /// Its place in the step's table.
    pub row: u32,
}

pub(super) fn sort(points: &mut [Point]) {
    points.sort_by(|a, b| a.stratum.cmp(&b.stratum).then(a.value.total_cmp(&b.value)));
}

/// Each stratum, with the share of it that is on the second side.
pub(super) fn strata(points: &[Point]) -> impl Iterator<Item = (&[Point], f64)> {
    let after_share = |stratum: &[Point]| {
        stratum.iter().filter(|point| point.is_after).count() as f64 / stratum.len() as f64
    };
    points.chunk_by(|a, b| a.stratum == b.stratum).map(move |stratum| (stratum, after_share(stratum)))
}

/// Each point of a stratum with its rank, from -0.5 to 0.5. Equal values share theirs.
pub(super) fn ranked(stratum: &[Point]) -> impl Iterator<Item = (&Point, f64)> {
    let mut below = 0;
    stratum.chunk_by(|a, b| a.value == b.value).flat_map(move |equal| {
        let rank = (below as f64 + equal.len() as f64 / 2.0) / stratum.len() as f64 - 0.5;
        below += equal.len();
        equal.iter().map(move |point| (point, rank))
    })
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Test {
    /// How much higher the second side is, in standard deviations of chance.
    pub z: f64,
    /// That standard deviation, of the sum of the second side's ranks.
    pub deviation: f64,
    /// The [`overlap`] of its points.
    overlap: f64,
}

impl Test {
    /// The sum of squares that chance alone would put between the sides, on average.
    pub fn chance_squares(self) -> f64 {
        self.deviation.powi(2) / self.overlap
    }

    /// The sum of squares that is between them, as in an analysis of variance. Those of groups add up.
    pub fn squares(self) -> f64 {
        self.z.powi(2) * self.chance_squares()
    }
}

/// How much there is to compare. A stratum adds most where it is split evenly, and nothing where it is all on one side.
pub(super) fn overlap(points: &[Point]) -> f64 {
    strata(points).map(|(stratum, share)| stratum.len() as f64 * share * (1.0 - share)).sum()
}

/// `None` where a side has too few visits that the other can be compared with, or where all values are equal.
pub(super) fn test(points: &[Point]) -> Option<Test> {
    let mut terms = Vec::with_capacity(points.len());
    for (stratum, after_share) in strata(points).filter(|(_, share)| 0.0 < *share && *share < 1.0) {
        let count = stratum.len() as f64;
        let spread = (after_share * (1.0 - after_share) * count / (count - 1.0)).sqrt();
        terms.extend(ranked(stratum).map(|(point, rank)| {
            (point.visit, point.is_after, (f64::from(point.is_after) - after_share) * rank, spread * rank)
        }));
    }
    terms.sort_unstable_by_key(|(visit, ..)| *visit);
    // Two variances: the one seen, and the one of visits dealt to the sides at random. Each is too small in a case of its
    // own, such as a small side that happens to have no failure, or two where they are rare.
    let (mut sum, mut seen, mut dealt, mut visits) = (0.0, 0.0, 0.0, [0, 0]);
    for visit in terms.chunk_by(|a, b| a.0 == b.0) {
        let own: f64 = visit.iter().map(|term| term.2).sum();
        sum += own;
        seen += own * own;
        dealt += visit.iter().map(|term| term.3).sum::<f64>().powi(2);
        for (side, count) in [false, true].into_iter().zip(&mut visits) {
            *count += usize::from(visit.iter().any(|term| term.1 == side));
        }
    }
    let deviation = f64::max(seen, dealt).sqrt();
    (visits[0].min(visits[1]) >= VERDICT_VISITS && deviation > 0.0).then(|| Test {
        z: sum / deviation,
        deviation,
        overlap: overlap(points),
    })
}

/// The chance of a normal value as far from 0 as `z`. It is Mills's upper bound, which is close where it is small.
pub(super) fn tail(z: f64) -> f64 {
    2.0 * (-z * z / 2.0).exp() / (z.abs() * TAU.sqrt())
}
