//! The planning sums: how long a workload takes on a service, and whether its start or its rate matters more.

use super::profile::{MAX_TOKENS, Profile};
use super::run::Run;
use super::source::Source;
use super::text::TokenizedText;
use super::timeline::{READER_TOKENS_PER_SECOND, Timeline};
use super::usability::judge;
use super::workload::*;
use crate::meter::reader_wait;
use crate::report::OutputKind;
use crate::units::{Millis, TokenCount};
use serde::Serialize;

/// 150 words a minute, at four tokens to three words.
const SPEECH_TOKENS_PER_SECOND: f64 = 3.3;
const FIRST_SENTENCE_TOKENS: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Estimate {
    pub first_answer_ms: Millis,
    pub total_ms: Millis,
}

/// What a run of this profile takes, leaving jitter aside.
pub fn estimate(profile: &Profile, answer_tokens: u32) -> Estimate {
    let total_ms = profile.total_time(answer_tokens);
    // A proxy's delay depends on the events' sizes, so the opening is played, with words of a usual length.
    let word = TokenizedText::new(" word".into(), &[]);
    let opening = answer_tokens.min(profile.tokens_per_chunk.max(1).saturating_add(profile.buffer_bytes / 4));
    let steady = Source::Profile(Profile { jitter: 0.0, ..profile.clone() });
    let timeline = Timeline::new(Run::new(&steady, word.fitted(opening), &word));
    let first_answer_ms = timeline.arrivals(OutputKind::Answer).first().map_or(total_ms, |first| first.at);
    Estimate { first_answer_ms, total_ms }
}

pub fn plan(workload: &Workload, service: &Service) -> Plan {
    let mut plan = add_up(workload, service);
    let half_of = |lever| phases_of(&plan, lever).map(|phase| phase.duration_ms / 2.0).sum::<f64>();
    let by_tools = if plan.decided_by == DecidedBy::Total { half_of(Lever::Tools) } else { 0.0 };
    let by_ttft = if plan.decided_by == DecidedBy::Total { half_of(Lever::Ttft) } else { plan.ttft_ms / 2.0 };
    let faster = Service { tokens_per_second: service.tokens_per_second * 2.0, ..*service };
    let by_rate = Millis(plan.waiting_ms - add_up(workload, &faster).waiting_ms).rounded().0;
    let others = [
        (Lever::Rate, by_rate),
        (Lever::BeforeRequest, workload.before_request_ms.0 / 2.0),
        (Lever::Tools, by_tools),
    ];
    plan.matters = others.into_iter().fold((Lever::Ttft, by_ttft), |a, b| if b.1 > a.1 { b } else { a }).0;
    plan.dominant_phase = dominant_phase(&plan);
    plan.saved_by_half_ttft_ms = Millis(by_ttft).rounded().0;
    plan.saved_by_double_rate_ms = by_rate;
    if let Some((usability, shortfall)) = judge(workload, &plan) {
        plan.usability = Some(usability);
        plan.shortfall = (usability != Usability::Good).then_some(shortfall);
    }
    plan
}

fn phases_of(plan: &Plan, lever: Lever) -> impl Iterator<Item = &PlanPhaseDuration> {
    plan.phases.iter().filter(move |phase| phase.name.lever() == lever)
}

fn dominant_phase(plan: &Plan) -> Option<PlanPhase> {
    let waited = |phase: &PlanPhaseDuration| match (phase.name, plan.decided_by) {
        // Nobody waits for the part of the answer that comes while they read or listen.
        (PlanPhase::Streaming, DecidedBy::FirstAnswer | DecidedBy::FirstSentence) => {
            plan.waiting_ms - plan.first_answer_ms
        }
        _ => phase.duration_ms,
    };
    phases_of(plan, plan.matters).max_by(|a, b| waited(a).total_cmp(&waited(b))).map(|phase| phase.name)
}

fn add_up(workload: &Workload, service: &Service) -> Plan {
    let call = service.first_call();
    let rounds = f64::from(workload.calls.max(1).div_ceil(workload.concurrency.max(1)));
    let once =
        [(PlanPhase::BeforeRequest, workload.before_request_ms), (PlanPhase::Handshake, service.handshake())];
    let each_call = service.wait_of_each_call().into_iter().chain([
        (PlanPhase::Reasoning, call.time_for(workload.reasoning_tokens)),
        (PlanPhase::Streaming, call.time_for(workload.answer_tokens)),
        (PlanPhase::Tools, workload.tool_ms),
    ]);
    let phases: Vec<_> =
        (once.into_iter().chain(each_call.map(|(name, time)| (name, Millis(time.0 * rounds)))))
            .map(|(name, time)| PlanPhaseDuration { name, duration_ms: time.rounded().0 })
            .filter(|phase| phase.duration_ms > 0.0)
            .collect();

    let total = phases.iter().map(|phase| Millis(phase.duration_ms)).sum::<Millis>();
    let first_answer = workload.before_request_ms + call.ttft_ms + call.time_for(workload.reasoning_tokens);
    let sentence =
        workload.first_sentence_tokens.unwrap_or(FIRST_SENTENCE_TOKENS).min(workload.answer_tokens);
    let first_sentence = first_answer + call.time_for(sentence);
    let wait_after = |head_start: u32, usual_rate: f64| {
        let later = (1..=workload.answer_tokens.min(MAX_TOKENS).saturating_sub(head_start))
            .map(|token| (call.time_for(token), TokenCount(1)));
        let arrivals = std::iter::once((Millis::ZERO, TokenCount(head_start))).chain(later);
        Some(reader_wait(arrivals, workload.consumer_tokens_per_second.unwrap_or(usual_rate)).rounded().0)
    };
    let (decided_by, deciding, consumer_wait_ms) = match workload.r#use {
        Use::Chat => (DecidedBy::FirstAnswer, first_answer, wait_after(1, READER_TOKENS_PER_SECOND)),
        Use::Voice => {
            (DecidedBy::FirstSentence, first_sentence, wait_after(sentence, SPEECH_TOKENS_PER_SECOND))
        }
        Use::Agent | Use::Batch => (DecidedBy::Total, total, None),
    };
    Plan {
        ttft_ms: call.ttft_ms.rounded().0,
        first_answer_ms: first_answer.rounded().0,
        first_sentence_ms: first_sentence.rounded().0,
        total_ms: total.rounded().0,
        consumer_wait_ms,
        decided_by,
        deciding_ms: deciding.rounded().0,
        waiting_ms: (deciding + Millis(consumer_wait_ms.unwrap_or(0.0))).rounded().0,
        usability: None,
        shortfall: None,
        phases,
        matters: Lever::Ttft,
        dominant_phase: None,
        saved_by_half_ttft_ms: 0.0,
        saved_by_double_rate_ms: 0.0,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Crossover {
    pub tokens: f64,
    pub total_ms: Millis,
    /// `'a'` or `'b'`.
    pub faster_rate: char,
}

/// The answer length at which the faster rate overtakes the faster start, if one service has each.
pub fn crossover(a: &Service, b: &Service) -> Option<Crossover> {
    let (a, b) = (a.first_call(), b.first_call());
    let (a_token, b_token) = (a.time_for(1).0, b.time_for(1).0);
    let tokens = (a.ttft_ms - b.ttft_ms).0 / (b_token - a_token);
    (tokens.is_finite() && tokens > 0.0).then(|| Crossover {
        tokens,
        total_ms: (a.ttft_ms + Millis(a_token * tokens)).rounded(),
        faster_rate: if a_token < b_token { 'a' } else { 'b' },
    })
}
