//! The pairs of sides to compare, and the groups that their requests are in.

use super::ranks::{self, Point};
use super::{GroupName, SearchOptions, SearchedFigure};
use crate::stats::change::VERDICT_VISITS;
use crate::stats::grouping::MISSING;
use crate::stats::samples::first_seen_at;
use crate::stats::values::count_visits;
use crate::stats::{Grouping, Sample};
use std::collections::{BTreeMap, BTreeSet};

/// The latest of each grouping.
const MOST_STEPS: usize = 30;
const MOST_LABELS: usize = 32;

pub(super) struct Step<'a> {
    pub by: &'a Grouping,
    pub held: &'a [Grouping],
    pub names: (String, String),
    /// The first side's samples, and from `first_after` on the second's.
    samples: Vec<&'a Sample>,
    first_after: usize,
}

pub(super) fn of<'a>(samples: &[&'a Sample], options: &'a SearchOptions) -> Vec<Step<'a>> {
    type Side<'a> = (String, Vec<&'a Sample>);
    let mut steps = Vec::new();
    for (index, by) in options.along.iter().enumerate() {
        let step = |(first, before): &Side<'a>, (second, after): &Side<'a>| Step {
            by,
            held: &options.along[..index],
            names: (first.clone(), second.clone()),
            samples: [&before[..], after].concat(),
            first_after: before.len(),
        };
        let mut sides: Vec<Side> = by.split(samples).into_iter().collect();
        if let Some((first, second)) = &options.between {
            let named = |name: &str| sides.iter().find(|side| side.0 == name);
            steps.extend(named(first).zip(named(second)).map(|(before, after)| step(before, after)));
            continue;
        }
        sides.retain(|(name, members)| name != MISSING && count_visits(members) >= VERDICT_VISITS);
        sides.sort_by_cached_key(|(_, members)| first_seen_at(members) as u64);
        for (place, after) in sides.iter().enumerate().skip(sides.len().saturating_sub(MOST_STEPS)) {
            // A small canary between two releases would hide the change from one to the other.
            let earlier = &sides[..place];
            let before = earlier.iter().rfind(|side| 10 * side.1.len() >= after.1.len()).or(earlier.last());
            steps.extend(before.map(|before| step(before, after)));
        }
    }
    steps
}

/// The group that each of a step's samples is in, by one grouping.
pub(super) struct Column {
    pub by: Grouping,
    names: Vec<String>,
    keys: Vec<u32>,
}

impl Column {
    fn of(by: Grouping, samples: &[&Sample]) -> Self {
        let (mut known, mut names) = (BTreeMap::new(), Vec::new());
        let mut key_of = |sample| {
            *known.entry(by.key(sample)).or_insert_with_key(|name| {
                names.push(name.to_string());
                names.len() as u32 - 1
            })
        };
        let keys = samples.iter().map(|sample| key_of(sample)).collect();
        Self { by, names, keys }
    }

    pub fn group_count(&self) -> usize {
        self.names.len()
    }

    pub fn key_of(&self, point: &Point) -> u32 {
        self.keys[point.row as usize]
    }

    pub fn name_of(&self, key: u32) -> GroupName {
        GroupName { by: self.by.to_string(), name: self.names[key as usize].clone() }
    }

    /// The points, with each stratum cut into one for each group.
    pub fn divide(&self, points: &[Point]) -> Vec<Point> {
        let stratum = |point: &Point| {
            point.stratum.wrapping_mul(self.names.len() as u64).wrapping_add(self.key_of(point).into())
        };
        let mut finer: Vec<Point> =
            points.iter().map(|point| Point { stratum: stratum(point), ..*point }).collect();
        ranks::sort(&mut finer);
        finer
    }

    fn is_missing(&self, point: &Point) -> bool {
        self.names[self.key_of(point) as usize] == MISSING
    }
}

pub(super) struct Table {
    visits: Column,
    held: Vec<Column>,
    columns: Vec<Column>,
}

impl Table {
    pub fn of(step: &Step) -> Self {
        use Grouping::*;
        let labels: BTreeSet<_> =
            step.samples.iter().flat_map(|sample| &sample.names.labels).map(|(name, _)| name).collect();
        let labels = labels.into_iter().take(MOST_LABELS).map(|name| Label(name.to_string()));
        let groupings = [RequestedModel, Url, Device, Browser, TimeZone, PromptLength, Hour, Version]
            .into_iter()
            .chain(labels);
        let column = |by| Column::of(by, &step.samples);
        let others = groupings.filter(|by| by != step.by && !step.held.contains(by));
        Self {
            visits: column(Visit),
            held: step.held.iter().cloned().map(column).collect(),
            columns: others.map(column).filter(|column| column.group_count() > 1).collect(),
        }
    }

    pub fn points(&self, step: &Step, figure: SearchedFigure) -> Vec<Point> {
        let point = |(row, sample): (u32, &&Sample)| {
            // A report with no visit is one of its own.
            let visit =
                if sample.names.visit.is_some() { self.visits.keys[row as usize] } else { u32::MAX - row };
            Some(Point {
                value: figure.of(sample)?,
                is_after: row as usize >= step.first_after,
                stratum: 0,
                visit,
                row,
            })
        };
        let mut points: Vec<Point> = (0..).zip(&step.samples).filter_map(point).collect();
        ranks::sort(&mut points);
        self.held.iter().fold(points, |points, column| column.divide(&points))
    }

    /// Where only the answer tells the model or the prompt's length, a failure has neither. More failures would then
    /// read as more traffic to `(none)`.
    pub fn columns_for(&self, figure: SearchedFigure, points: &[Point]) -> Vec<&Column> {
        let events = points.iter().filter(|point| figure.is_share() && point.value > 0.0);
        let follows_outcome = |column: &Column| {
            matches!(column.by, Grouping::RequestedModel | Grouping::PromptLength)
                && 10 * events.clone().filter(|point| column.is_missing(point)).count()
                    > events.clone().count()
        };
        self.columns.iter().filter(|column| !follows_outcome(column)).collect()
    }
}
