//! What the findings and the backend's steps of many reports add up to.

use super::{Difference, Sample};
use crate::report::FindingCode;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A backend that puts an id in its steps' names has no end of them.
const MOST_BACKEND_STEPS: usize = 32;

/// A finding, and how common it is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct Cause {
    /// The finding.
    pub code: FindingCode,
    /// The share of the replies that have it, from 0 to 1.
    pub share: f64,
}

/// From one share of the replies that have a finding to another, each from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct CauseChange {
    /// The finding.
    pub code: FindingCode,
    #[serde(flatten)]
    pub share: Difference,
}

/// The most common first.
pub(super) fn causes(replies: &[&Sample]) -> Vec<Cause> {
    let codes = replies.iter().flat_map(|reply| reply.findings.iter().copied());
    let cause = |(code, count)| Cause { code, share: count as f64 / replies.len() as f64 };
    most_common(codes).into_iter().map(cause).collect()
}

/// An entry that never has a duration, such as `cache;desc=hit`, is a note and no step.
pub(super) fn backend_step_names<'a>(samples: &[&'a Sample]) -> impl Iterator<Item = &'a str> {
    let steps = samples.iter().flat_map(|sample| &sample.backend_steps);
    let names = steps.filter(|(_, duration)| *duration > 0.0).map(|(name, _)| &**name);
    most_common(names).into_iter().take(MOST_BACKEND_STEPS).map(|(name, _)| name)
}

fn most_common<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_unstable_by_key(|&(item, count)| (Reverse(count), item));
    counts
}
