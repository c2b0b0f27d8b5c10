//! How far a shift in the traffic moves a figure by itself, and the strata that take that out.

use super::ranks::{self, Point, overlap, ranked, strata};
use super::steps::Column;
use crate::stats::Grouping;

/// Strata that keep less of the overlap than this leave nothing to compare, as where a release changes every request's
/// model. Users did get that change, so it is then the release's.
const LEAST_OVERLAP: f64 = 0.1;
const MOST_HELD: usize = 3;

pub(super) struct Shift<'a> {
    pub column: &'a Column,
    /// The group that has the largest part in it.
    pub key: u32,
    /// What the test would give if each group had kept its speed.
    pub z: f64,
}

impl Shift<'_> {
    pub fn shares(&self, points: &[Point]) -> (f64, f64) {
        let share = |is_after| {
            let side = points.iter().filter(|point| point.is_after == is_after);
            side.clone().filter(|point| self.column.key_of(point) == self.key).count() as f64
                / side.count() as f64
        };
        (share(false), share(true))
    }
}

/// Among the columns by which the sides can be compared at all.
pub(super) fn largest_shift<'a>(points: &[Point], columns: &[&'a Column]) -> Option<Shift<'a>> {
    let deviation = ranks::test(points)?.deviation;
    // Ranks within a side tell which groups are slow, whatever happened between the sides.
    let mut terms = Vec::with_capacity(points.len());
    for (stratum, after_share) in strata(points) {
        for is_after in [false, true] {
            let side: Vec<Point> =
                stratum.iter().filter(|point| point.is_after == is_after).copied().collect();
            terms
                .extend(ranked(&side).map(|(point, rank)| (*point, rank, f64::from(is_after) - after_share)));
        }
    }
    let shift_in = |column: &&'a Column| {
        let mut groups = vec![(0.0, 0.0, 0.0); column.group_count()];
        for (point, rank, surplus) in &terms {
            let group = &mut groups[column.key_of(point) as usize];
            *group = (group.0 + 1.0, group.1 + rank, group.2 + surplus);
        }
        let part = |&(count, ranks, surplus): &(f64, f64, f64)| ranks / count.max(1.0) * surplus / deviation;
        let z: f64 = groups.iter().map(part).sum();
        let grown = (0..).zip(&groups).filter(|(_, group)| group.2 > 0.0);
        let (key, _) = grown.max_by(|a, b| (part(a.1) * z).total_cmp(&(part(b.1) * z)))?;
        Some(Shift { column, key, z })
    };
    let mut shifts: Vec<Shift> =
        columns.iter().filter_map(shift_in).filter(|shift| shift.z.abs() > 1.0).collect();
    shifts.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
    shifts.into_iter().find(|shift| within(points, shift.column).is_some())
}

/// The points in strata of like requests, and whether the sides' mix differs enough to matter.
pub(super) fn among_like(points: &[Point], columns: &[&Column]) -> (Vec<Point>, bool) {
    let is_shifted = largest_shift(points, columns).is_some();
    // Models differ so much that a change stands out far more within each.
    let model = columns.iter().find(|column| column.by == Grouping::RequestedModel);
    let mut alike = model.and_then(|column| within(points, column)).unwrap_or_else(|| points.to_vec());
    let mut held = 0;
    while held < MOST_HELD
        && let Some(finer) = largest_shift(&alike, columns).and_then(|shift| within(&alike, shift.column))
    {
        (alike, held) = (finer, held + 1);
    }
    (alike, is_shifted || held > 0)
}

fn within(points: &[Point], column: &Column) -> Option<Vec<Point>> {
    let finer = column.divide(points);
    (overlap(&finer) >= LEAST_OVERLAP * overlap(points)).then_some(finer)
}
