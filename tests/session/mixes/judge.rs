//! Holds a conversation's reports to what its page really did.

use super::models::Model;
use super::{Ending, Mix, Truth};
use crate::page::*;
use streamgauge::Report;
use streamgauge::report::{Delivery, FindingCode, Outcome, Role};

const RATE_SLACK: f64 = 0.1;

pub fn faults(mix: Mix, truths: &[Truth], reports: &[Report]) -> Vec<String> {
    let mut faults = Vec::new();
    for (index, truth) in truths.iter().enumerate() {
        let is_ours = |report: &&Report| usize::from(report.started_at >= truths[1].sent_at - 1.0) == index;
        let model = if index == 0 { mix.model } else { Model::Steady };
        let found = faults_of_turn(mix, model, truth, reports.iter().filter(is_ours).collect());
        faults.extend(found.into_iter().map(|fault| format!("turn {index}: {fault}")));
    }
    faults
}

fn faults_of_turn(mix: Mix, model: Model, truth: &Truth, reports: Vec<&Report>) -> Vec<String> {
    let role = |report: &Report| report.turn.as_ref().and_then(|turn| turn.role);
    let is_title = |report: &&Report| report.request.url.as_ref().is_some_and(|url| url.contains("/aside/"));
    let (titles, answers): (Vec<&Report>, Vec<&Report>) = reports.into_iter().partition(is_title);
    // Digits that come one at a time on a socket could be a typist's, so they may have no report.
    if model == Model::Slow
        && mix.wire.stays_open()
        && mix.format.is_own()
        && truth.pieces.iter().any(|(_, piece)| piece == " ")
        && answers.is_empty()
    {
        return Vec::new();
    }
    let [report] = answers[..] else { return vec![format!("{} answers", answers.len())] };

    let mut faults = Vec::new();
    let mut hold = |is_right: bool, fault: String| faults.extend((!is_right).then_some(fault));
    for title in titles {
        hold(
            role(title) == Some(Role::Aside) && headline(title).is_none(),
            format!("a title is {:?}", role(title)),
        );
    }
    hold(role(report) == Some(Role::Reply), format!("the reply is {:?}", role(report)));
    let [first_mark, first_letter] = truth.first_shown_at.map(|at| at - truth.sent_at);
    let is_on_time = headline(report).is_some_and(|headline| (first_mark..=first_letter).contains(&headline));
    hold(
        is_on_time,
        format!(
            "headline {:?} against {first_letter}, {:?}",
            headline(report),
            report.timing.visible_unavailable
        ),
    );

    let text: String = truth.pieces.iter().map(|(_, piece)| &**piece).collect();
    let count = tokenize(&text).len() as u32;
    let tokens = report.tokens.answer.map(|tokens| tokens.0);
    hold(
        tokens.is_some_and(|tokens| tokens.abs_diff(count) <= 1),
        format!("tokens {tokens:?} against {count}"),
    );

    let outcome = match truth.ending {
        Ending::Whole => Outcome::Complete,
        Ending::Failed => Outcome::Error,
        Ending::Stopped => Outcome::Aborted,
    };
    let may_be_unknown = mix.wire.stays_open() && mix.format.is_own() && truth.ending == Ending::Whole;
    let is_true = report.outcome == outcome || (may_be_unknown && report.outcome == Outcome::Unknown);
    hold(is_true, format!("{:?} against {outcome:?}", report.outcome));

    let (first, last) = (&truth.pieces[0], truth.pieces.last().unwrap());
    let has_paused = truth.pieces.windows(2).any(|pair| pair[1].0 - pair[0].0 > 500.0);
    let rate = f64::from(count - tokenize(&first.1).len() as u32) * 1000.0 / (last.0 - first.0);
    let reported = report.speed.tokens_per_second;
    match model {
        Model::Buffered => {
            hold(reported.is_none(), format!("rate {reported:?} for a buffered answer"));
            hold(report.diagnosis.delivery != Delivery::Smooth, "a buffered answer is smooth".into());
        }
        Model::Thinks | Model::WaitsForTool => {}
        _ if reported.is_none() && (last.0 - first.0 < 600.0 || truth.pieces.len() <= 12) => {}
        _ => hold(
            reported.is_some_and(|own| (own / rate - 1.0).abs() <= RATE_SLACK),
            format!("rate {reported:?} against {rate}"),
        ),
    }
    let has = |code| codes(report).contains(&code);
    let has_stalled = has_paused && model == Model::Stalls;
    hold(
        has(FindingCode::Stall) == has_stalled || truth.pieces.len() <= 12,
        format!("stall {}", !has_stalled),
    );
    hold(!has(FindingCode::ProxyBuffering) || model == Model::Buffered, "proxy-buffering".into());
    hold(report.screen.as_ref().is_none_or(|screen| screen.flickers == 0), "a flicker".into());
    hold(report.timing.last_visible_ms.is_some(), "no last visible text".into());
    faults
}
