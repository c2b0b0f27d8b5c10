//! Two sets of requests, figure by figure.

use super::change::{Better, Sides};
use super::sample::counted;
use super::summarizing::summary_of;
use super::values::{Values, by_visit};
use super::warnings::warnings;
use super::{CauseChange, Change, Difference, Metric, Notice, Sample, ScreenFigures, Summary};
use crate::report::{FindingCode, Phase};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Copy, Default)]
pub struct CompareOptions {
    /// The same samples and seed give the same intervals.
    pub seed: u64,
    /// Count simulated reports even among real ones.
    pub include_simulated: bool,
}

/// A change is `null` where a side has no value for it, or where it would be a percentage of zero.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "stats.ts"))]
pub struct Comparison {
    /// From the user's action to the first visible text.
    pub visible_latency_ms: Option<Change>,
    /// The total time: from the user's action to the last visible text. With no page, it is `endMs`.
    pub total_ms: Option<Change>,
    /// From the request to the last visible text.
    pub last_visible_ms: Option<Change>,
    /// The time to first token.
    pub first_output_ms: Option<Change>,
    /// The rate of one request, without the time to first token.
    pub tokens_per_second: Option<Change>,
    /// The time from one token to the next.
    pub inter_token_ms: Option<Change>,
    /// From the request to the end of the response.
    pub end_ms: Option<Change>,
    /// Each phase that both sides have, which tells where a change comes from.
    pub phases: BTreeMap<Phase, Difference>,
    /// Each of the backend's steps that both sides have.
    #[cfg_attr(test, ts(type = "Record<string, Difference>"))]
    pub backend_steps: BTreeMap<String, Difference>,
    /// Each finding that either side has. The one whose share of the replies grew most is first.
    pub causes: Vec<CauseChange>,
    /// What the screen did; `null` unless both sides have it.
    pub screen: Option<ScreenFigures<Difference>>,
    /// Reasons why the two sides may not be comparable.
    pub warnings: Vec<Notice>,
    /// The first side by itself.
    pub before: Summary,
    /// The second side by itself.
    pub after: Summary,
}

pub fn compare<'a>(
    before: impl IntoIterator<Item = &'a Sample>,
    after: impl IntoIterator<Item = &'a Sample>,
    options: CompareOptions,
) -> Comparison {
    let [(old, before), (new, after)] =
        [before.into_iter().collect(), after.into_iter().collect()].map(|side| {
            let (kept, left_out) = counted(side, options.include_simulated);
            let summary = summary_of(&kept, left_out);
            (by_visit(kept), summary)
        });
    let sides = |value: &dyn Fn(&Sample) -> Option<f64>, better| Sides {
        before: Values::of(&old, value),
        after: Values::of(&new, value),
        better,
        seed: options.seed,
    };
    let mut visits = Vec::new();
    let mut change = |metric: Metric| {
        let sides = sides(&|sample| metric.of(sample), metric.better());
        visits.push((metric, [sides.before.visits, sides.after.visits]));
        sides.change()
    };
    let in_phase = |phase| Some((phase, sides(&|sample| sample.phase_ms(phase), Better::Less).difference()?));
    let in_step = |name: &String| {
        Some((name.clone(), sides(&|sample| sample.backend_step_ms(name), Better::Less).difference()?))
    };
    let of_cause = |code: FindingCode| {
        let has_it = |sample: &Sample| sample.is_reply().then(|| sample.findings.contains(&code).into());
        Some(CauseChange { code, share: sides(&has_it, Better::Less).share_difference()? })
    };
    let codes: BTreeSet<_> = before.causes.iter().chain(&after.causes).map(|cause| cause.code).collect();
    let mut causes: Vec<_> = codes.into_iter().filter_map(of_cause).collect();
    causes.sort_by(|a, b| b.share.difference.total_cmp(&a.share.difference));
    Comparison {
        visible_latency_ms: change(Metric::VisibleLatencyMs),
        total_ms: change(Metric::TotalMs),
        last_visible_ms: change(Metric::LastVisibleMs),
        first_output_ms: change(Metric::FirstOutputMs),
        tokens_per_second: change(Metric::TokensPerSecond),
        inter_token_ms: change(Metric::InterTokenMs),
        end_ms: change(Metric::EndMs),
        phases: before.phases.keys().copied().filter_map(in_phase).collect(),
        backend_steps: before.backend_steps.keys().filter_map(in_step).collect(),
        causes,
        screen: before
            .screen
            .and(after.screen)
            .map(|_| ScreenFigures::from_each(|value, better| sides(value, better).difference())),
        warnings: warnings(&before, &after, &visits),
        before,
        after,
    }
}
