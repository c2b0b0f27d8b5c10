//! For whom a figure changed: everyone, a group, or a group within a group.

use super::GroupName;
use super::ranks::{Point, Test, tail, test};
use super::steps::Column;

const MOST_CHANGES: usize = 5;
/// A change is a group's own where the groups apart explain this much more than they do together. That is so
/// where a fifth of the traffic or more has no part in it.
const UNEVEN: f64 = 1.25;

pub(super) struct Changed {
    pub groups: Vec<GroupName>,
    pub points: Vec<Point>,
    pub test: Test,
}

/// The strongest group of one column.
struct Candidate<'a> {
    column: &'a Column,
    key: u32,
    test: Test,
    /// The sum of squares of all of the column's groups, less what chance would seldom exceed.
    squares: f64,
}

/// The changes, and how many tests the first took. Each is looked for among the points that the ones before leave,
/// or one slow model would be found again on phones, in Tokyo and at noon.
pub(super) fn changed(mut points: Vec<Point>, columns: &[&Column], chance: f64) -> (Vec<Changed>, usize) {
    let (mut found, mut tried) = (Vec::new(), 0);
    while found.len() < MOST_CHANGES
        && let Some(whole) = test(&points)
    {
        let mut change = Changed { groups: Vec::new(), points: points.clone(), test: whole };
        let mut is_sure = tail(whole.z) < chance / 2.0;
        loop {
            let (candidates, count) = candidates(&change.points, columns);
            if tried == 0 {
                tried = count + 1;
            }
            let stands_out = |candidate: &Candidate| {
                tail(candidate.test.z) < chance / 2.0 / count as f64
                    && (!is_sure || candidate.squares > UNEVEN * change.test.squares())
            };
            let best = candidates
                .into_iter()
                .filter(stands_out)
                .reduce(|a, b| if b.squares > a.squares { b } else { a });
            let Some(Candidate { column, key, test, .. }) = best else { break };
            change.points.retain(|point| column.key_of(point) == key);
            change.groups.push(column.name_of(key));
            (change.test, is_sure) = (test, true);
        }
        if !is_sure {
            break;
        }
        let mut taken = change.points.iter().map(|point| point.row).peekable();
        points.retain(|point| taken.next_if_eq(&point.row).is_none());
        found.push(change);
    }
    (found, tried)
}

/// The strongest group of each column that divides these points, and the number of groups that were tested.
fn candidates<'a>(points: &[Point], columns: &[&'a Column]) -> (Vec<Candidate<'a>>, usize) {
    let (mut candidates, mut count) = (Vec::new(), 0);
    for column in columns {
        let mut groups = vec![Vec::new(); column.group_count()];
        for point in points {
            groups[column.key_of(point) as usize].push(*point);
        }
        let parts = (0..).zip(&groups).filter(|(_, group)| group.len() < points.len());
        let tests: Vec<(u32, Test)> = parts.filter_map(|(key, group)| Some((key, test(group)?))).collect();
        let Some(&(key, test)) = tests.iter().max_by(|a, b| a.1.z.abs().total_cmp(&b.1.z.abs())) else {
            continue;
        };
        // By chance, a square with the mean m has the variance 2m².
        let sum = |term: fn(Test) -> f64| tests.iter().map(|(_, test)| term(*test)).sum::<f64>();
        let by_chance =
            sum(Test::chance_squares) + 3.0 * sum(|test| 2.0 * test.chance_squares().powi(2)).sqrt();
        candidates.push(Candidate { column, key, test, squares: sum(Test::squares) - by_chance });
        count += tests.len();
    }
    (candidates, count)
}
