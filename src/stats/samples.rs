//! The figures of any number of reports, added one at a time, to be asked about in parts.

use super::distribution::sorted;
use super::sample::{Name, counted};
use super::{Grouping, Sample};
use crate::units::percentile;
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Debug, Default)]
pub struct Samples {
    /// Boxed, since wasm never gives back the memory that a large list has outgrown.
    #[expect(clippy::vec_box)]
    samples: Vec<Box<Sample>>,
    names: BTreeSet<Name>,
}

/// The reports that are in each of some groups, and began in a span of time. The default is all of them.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    pub groups: Vec<(Grouping, String)>,
    /// Milliseconds since 1970, like `until`, which is the first moment that is left out.
    pub from: Option<f64>,
    pub until: Option<f64>,
}

/// One value of a grouping.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "stats.ts"))]
pub struct Group {
    /// The value, or `(none)` for the reports that lack it.
    pub name: String,
    /// How many reports have it.
    pub requests: usize,
    /// The earliest `startedAt` among them, but for the first one in a hundred, since some browsers' clocks are wrong.
    pub first_seen_at: f64,
}

impl Samples {
    /// `file` is the sample's group under [`Grouping::File`].
    pub fn add(&mut self, mut sample: Sample, file: Option<&str>) {
        sample.names.file = file.map(Name::from);
        for name in sample.each_name() {
            match self.names.get(name) {
                Some(known) => *name = known.clone(),
                None => drop(self.names.insert(name.clone())),
            }
        }
        self.samples.push(Box::new(sample));
    }

    pub fn count(&self) -> usize {
        self.samples.len()
    }

    /// Drops the samples that began before this time, and the names that only they had.
    pub fn forget_before(&mut self, time: f64) {
        self.samples.retain(|sample| sample.started_at >= time);
        self.names.retain(|name| Name::strong_count(name) > 1);
    }

    pub fn select(&self, Selection { groups, from, until }: &Selection) -> Vec<&Sample> {
        let span = from.unwrap_or(f64::NEG_INFINITY)..until.unwrap_or(f64::INFINITY);
        let is_selected = |sample: &&Sample| {
            span.contains(&sample.started_at) && groups.iter().all(|(by, name)| by.key(sample) == *name)
        };
        self.samples.iter().map(Box::as_ref).filter(is_selected).collect()
    }

    /// The groups that a summary of this selection has, in the order in which they were first seen.
    pub fn groups(&self, selection: &Selection, by: &Grouping, include_simulated: bool) -> Vec<Group> {
        let (samples, _) = counted(self.select(selection), include_simulated);
        let group = |(name, members): (String, Vec<&Sample>)| Group {
            name,
            requests: members.len(),
            first_seen_at: first_seen_at(&members),
        };
        let mut groups: Vec<Group> = by.split(&samples).into_iter().map(group).collect();
        groups.sort_by(|a, b| a.first_seen_at.total_cmp(&b.first_seen_at));
        groups
    }

    /// In alphabetical order.
    pub fn label_names(&self) -> Vec<&str> {
        let mut names = BTreeSet::new();
        names.extend(self.samples.iter().flat_map(|sample| &sample.names.labels).map(|(name, _)| &**name));
        names.into_iter().collect()
    }
}

pub(super) fn first_seen_at(samples: &[&Sample]) -> f64 {
    percentile(&sorted(samples.iter().map(|sample| sample.started_at).collect()), 1).unwrap_or_default()
}
