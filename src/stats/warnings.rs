//! Ways in which two sides of a comparison differ other than in speed.

use super::change::VERDICT_VISITS;
use super::{Distribution, Metric, Notice, NoticeCode, Summary};

/// A workload differs where one side's figure is over this many times the other's, and by its own `gap`.
const WORKLOAD_RATIO: f64 = 1.25;

struct Workload {
    code: NoticeCode,
    what: &'static str,
    figure: fn(&Summary) -> Option<f64>,
    /// The smallest difference that matters, in the figure's unit.
    gap: f64,
}

const WORKLOADS: [Workload; 6] = [
    Workload {
        code: NoticeCode::DifferentPromptLength,
        what: "median prompt length in tokens",
        figure: |side| median(side.prompt_tokens),
        gap: 20.0,
    },
    Workload {
        code: NoticeCode::DifferentOutputLength,
        what: "median output length in tokens",
        figure: |side| median(side.output_tokens),
        gap: 10.0,
    },
    Workload {
        code: NoticeCode::DifferentConcurrency,
        what: "mean number of requests in flight",
        figure: |side| side.mean_concurrency,
        gap: 0.5,
    },
    Workload {
        code: NoticeCode::DifferentCacheUse,
        what: "median percentage of the prompt that was cached",
        figure: |side| median(side.cached_prompt_share).map(|share| share * 100.0),
        gap: 25.0,
    },
    Workload {
        code: NoticeCode::DifferentFailureRate,
        what: "percentage of requests that failed",
        figure: |side| percentage(side.failures, side.requests),
        gap: 5.0,
    },
    // Those who gave up add no visible time, so the side with more of them looks faster than it was.
    Workload {
        code: NoticeCode::DifferentGiveUpRate,
        what: "percentage of requests that the user gave up on",
        figure: |side| percentage(side.gave_up, side.requests - side.asides),
        gap: 5.0,
    },
];

fn percentage(count: usize, of: usize) -> Option<f64> {
    (of > 0).then(|| count as f64 * 100.0 / of as f64)
}

fn median(spread: Option<Distribution>) -> Option<f64> {
    spread.map(|spread| spread.p50)
}

/// `visits` says how many on each side have each figure.
pub(super) fn warnings(before: &Summary, after: &Summary, visits: &[(Metric, [usize; 2])]) -> Vec<Notice> {
    let mut found = provenance(before, after);
    for Workload { code, what, figure, gap } in WORKLOADS {
        let (Some(old), Some(new)) = (figure(before), figure(after)) else { continue };
        if (old - new).abs() >= gap && old.max(new) > WORKLOAD_RATIO * old.min(new) {
            let [old, new] = [old, new].map(|value| (value * 10.0).round() / 10.0);
            found.push(Notice::new(code, format!("The sides differ in the {what}: {old} against {new}.")));
        }
    }
    for &(metric, [old, new]) in visits {
        if old.min(new) < VERDICT_VISITS && old.max(new) > 0 {
            let message = format!(
                "A verdict on {} takes samples from {VERDICT_VISITS} visits a side. There are {old} and {new}.",
                metric.name()
            );
            found.push(Notice::about(metric, NoticeCode::FewSamples, message));
        }
    }
    found
}

fn provenance(before: &Summary, after: &Summary) -> Vec<Notice> {
    let mut found = Vec::new();
    let mut tally = |code, what: &str, count: fn(&Summary) -> usize| {
        let (old, new) = (count(before), count(after));
        if old + new > 0 {
            found
                .push(Notice::new(code, format!("{what}: {old} on the first side and {new} on the second.")));
        }
    };
    tally(NoticeCode::Simulated, "Simulated requests are in these figures", |side| side.simulated);
    tally(NoticeCode::SimulatedLeftOut, "Simulated reports were left out", |side| side.simulated_left_out);
    tally(NoticeCode::HiddenTabs, "Requests in a hidden tab add no visible-text time", |side| side.hidden);
    if before.exact + after.exact > 0 {
        tally(NoticeCode::MixedTokenCounts, "Estimated token counts are mixed with exact ones", |side| {
            side.estimated
        });
    }
    found
}
