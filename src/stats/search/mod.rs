//! Finds what changed from one release or day to the next, and for whom, without being told where to look.
//!
//! A figure is compared only among like requests, so more traffic to a slow model is a change of mix and not of speed.
//! The chance of one false alarm is shared out over everything that is tried.

mod figure;
mod groups;
mod mix;
mod ranks;
mod steps;

pub use figure::SearchedFigure;

use super::sample::counted;
use super::{Grouping, Sample, Verdict};
use ranks::{Point, Test};
use serde::Serialize;
use steps::{Step, Table};

/// The chance that a search of reports in which nothing changed finds something.
const FALSE_ALARMS: f64 = 0.05;
/// With enough reports, a change of any size is more than chance. One under this share is not worth anyone's time.
const LEAST_CHANGE: f64 = 0.05;

/// One value of a grouping.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct GroupName {
    /// The grouping, such as `requestedModel`.
    pub by: String,
    /// The value.
    pub name: String,
}

/// A figure that differs between two releases, two days or any other two groups.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct FoundChange {
    /// The grouping of the two sides.
    pub by: String,
    /// The first side's name.
    pub first: String,
    /// The second side's name.
    pub second: String,
    /// What changed.
    pub figure: SearchedFigure,
    /// The first side's median, or its share of requests from 0 to 1.
    pub before: f64,
    /// The second side's.
    pub after: f64,
    /// `better` or `worse`.
    pub verdict: Verdict,
    /// It is for the requests that are in all of these groups. With none, it is for everyone.
    pub groups: Vec<GroupName>,
    /// It leaves out the groups in which a stronger change of this figure was found.
    pub among_rest: bool,
    /// The sides' traffic differs, so `before` and `after` are weighted to the same mix.
    pub weighted: bool,
    /// Set where the figure moved because the traffic did.
    pub mix: Option<MixChange>,
    #[serde(skip)]
    strength: f64,
}

/// The shift in traffic that moved a figure most.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct MixChange {
    /// The group that grew or shrank.
    pub group: GroupName,
    /// Its share of the requests on each side, from 0 to 1.
    pub shares: (f64, f64),
    /// The figure on each side, had both had the same mix.
    pub at_same_mix: (f64, f64),
}

/// What a search found.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "stats.ts"))]
pub struct FoundChanges {
    /// What got worse, then changes of mix, then what got better. Within each, the surest is first.
    pub changes: Vec<FoundChange>,
    /// How many comparisons were made. It is 0 where no two sides have five visits each.
    pub tried: usize,
}

#[derive(Debug, Clone, Default)]
pub struct SearchOptions {
    /// Each group of these is compared with the one before. A grouping is compared only within those before it, so with
    /// release and then day, a release's change is not found again as a day's.
    pub along: Vec<Grouping>,
    /// Compare only these two groups.
    pub between: Option<(String, String)>,
    /// Count simulated reports even among real ones.
    pub include_simulated: bool,
}

pub fn find_changes<'a>(
    samples: impl IntoIterator<Item = &'a Sample>,
    options: &SearchOptions,
) -> FoundChanges {
    let (samples, _) = counted(samples.into_iter().collect(), options.include_simulated);
    let figures = SearchedFigure::all_for(&samples);
    let steps = steps::of(&samples, options);
    let chance = FALSE_ALARMS / (steps.len() * figures.len()) as f64;
    let mut found = FoundChanges::default();
    for step in &steps {
        let table = Table::of(step);
        let earlier = found.changes.len();
        for &figure in &figures {
            // The total follows from the wait and the rate, so it is news only where neither changed.
            let is_known = found.changes[earlier..].iter().any(|change| !change.figure.is_share());
            if !(figure == SearchedFigure::TotalMs && is_known) {
                Search { step, table: &table, figure, chance }.run(&mut found);
            }
        }
    }
    let place = |change: &FoundChange| {
        (change.mix.is_none() && change.verdict == Verdict::Better, change.mix.is_some())
    };
    found.changes.sort_by(|a, b| place(a).cmp(&place(b)).then(b.strength.total_cmp(&a.strength)));
    found
}

/// Of one figure in one step.
struct Search<'a> {
    step: &'a Step<'a>,
    table: &'a Table,
    figure: SearchedFigure,
    chance: f64,
}

impl Search<'_> {
    fn run(&self, found: &mut FoundChanges) {
        let raw = self.table.points(self.step, self.figure);
        let columns = self.table.columns_for(self.figure, &raw);
        let (alike, is_reweighted) = mix::among_like(&raw, &columns);
        let is_held = !self.step.held.is_empty();
        let sizes = |points: &[Point], weighted| self.figure.sizes(points, weighted);

        let shift = mix::largest_shift(&raw, &columns).filter(|shift| ranks::tail(shift.z) < self.chance);
        if let (Some(shift), Some(seen), Some(at_same_mix)) =
            (shift, sizes(&raw, is_held), sizes(&alike, true))
        {
            let unexplained = seen.0 + at_same_mix.1 - at_same_mix.0;
            if is_notable((unexplained, seen.1), shift.z) && is_notable(seen, shift.z) {
                let mix = MixChange {
                    group: shift.column.name_of(shift.key),
                    shares: shift.shares(&raw),
                    at_same_mix,
                };
                found.changes.push(FoundChange {
                    mix: Some(mix),
                    weighted: is_held,
                    ..self.change(seen, shift.z)
                });
            }
        }

        let (changed, tried) = groups::changed(alike, &columns, self.chance);
        found.tried += tried;
        let weighted = is_held || is_reweighted;
        let mut among_rest = false;
        for groups::Changed { groups, points, test: Test { z, .. } } in changed {
            if let Some(sizes) = sizes(&points, weighted).filter(|&sizes| is_notable(sizes, z)) {
                found.changes.push(FoundChange { groups, among_rest, weighted, ..self.change(sizes, z) });
                among_rest = true;
            }
        }
    }

    fn change(&self, (before, after): (f64, f64), z: f64) -> FoundChange {
        let is_worse = (after > before) != (self.figure == SearchedFigure::TokensPerSecond);
        FoundChange {
            by: self.step.by.to_string(),
            first: self.step.names.0.clone(),
            second: self.step.names.1.clone(),
            figure: self.figure,
            before,
            after,
            verdict: if is_worse { Verdict::Worse } else { Verdict::Better },
            groups: Vec::new(),
            among_rest: false,
            weighted: false,
            mix: None,
            strength: z.abs(),
        }
    }
}

/// Whether the figure moved enough, and the way that the ranks did.
fn is_notable((before, after): (f64, f64), z: f64) -> bool {
    (after - before) * z.signum() > before.abs() * LEAST_CHANGE
}
