//! The worked values of the planning section in `docs/simulator.md`.

use crate::support::assert_near;
use streamgauge::sim::*;
use streamgauge::units::{Millis, TokenCount};

const MINUTE: f64 = 60_000.0;

fn service(ttft_ms: f64, tokens_per_second: f64) -> Service {
    Service { tokens_per_second, ttft_ms: Millis(ttft_ms), ..Service::default() }
}

fn workload(r#use: Use, answer_tokens: u32) -> Workload {
    Workload { r#use, answer_tokens, ..Workload::default() }
}

#[test]
fn total_time_is_the_ttft_and_the_tokens_over_the_rate() {
    let total = |ttft, rate, tokens| estimate(&Profile::steady(ttft, rate), tokens).total_ms.0;
    assert_eq!(total(500.0, 100.0, 1000), 10_500.0);
    assert_eq!(total(600.0, 400.0, 1000), 3_100.0);
    assert_eq!(total(0.0, 1000.0 / 30.0, 3000), 90_000.0);
    assert_eq!(total(0.0, 100.0, 300_000), 50.0 * MINUTE);
    assert_eq!(total(0.0, 400.0, 300_000), 12.5 * MINUTE);
}

#[test]
fn reasoning_delays_the_answer() {
    let profile = Profile { reasoning_tokens: TokenCount(200), ..Profile::steady(500.0, 100.0) };
    assert_eq!(
        estimate(&profile, 1000),
        Estimate { first_answer_ms: Millis(2500.0), total_ms: Millis(12_500.0) }
    );
}

#[test]
fn an_agent_pays_a_ttft_and_the_tool_time_for_each_call() {
    for (calls, rate, generating) in [(50, 100.0, 50.0), (200, 400.0, 12.5)] {
        let agent = Workload { calls, tool_ms: Millis(1000.0), ..workload(Use::Agent, 300_000 / calls) };
        let plan = plan(&agent, &service(500.0, rate));
        assert_eq!(plan.total_ms, generating * MINUTE + f64::from(calls) * 1500.0);
        assert_eq!((plan.decided_by, plan.matters), (DecidedBy::Total, Lever::Rate));
        assert_eq!(plan.saved_by_double_rate_ms, generating * MINUTE / 2.0);
        assert_eq!(plan.saved_by_half_ttft_ms, f64::from(calls) * 250.0);
    }
}

#[test]
fn a_batch_runs_in_rounds() {
    let batch = Workload { calls: 101, concurrency: 10, ..workload(Use::Batch, 10) };
    let plan = plan(&batch, &service(500.0, 100.0));
    assert_eq!((plan.total_ms, plan.matters), (11.0 * 600.0, Lever::Ttft));
}

#[test]
fn the_wait_has_its_phases_and_only_the_first_call_shakes_hands() {
    use PlanPhase::*;
    let [round_trip_ms, gateway_ms, queue_ms, prefill_ms] = [100.0, 30.0, 20.0, 250.0].map(Millis);
    let wait = Wait { round_trip_ms, handshake_round_trips: 2.0, gateway_ms, queue_ms, prefill_ms };
    let plan =
        plan(&Workload { calls: 2, ..workload(Use::Agent, 100) }, &Service { wait, ..service(0.0, 100.0) });
    let phases: Vec<_> = plan.phases.iter().map(|phase| (phase.name, phase.duration_ms)).collect();
    assert_eq!(
        phases,
        [
            (Handshake, 200.0),
            (RoundTrip, 200.0),
            (Gateway, 60.0),
            (Queue, 40.0),
            (Prefill, 500.0),
            (Streaming, 2000.0)
        ]
    );
    assert_eq!((plan.ttft_ms, plan.total_ms), (600.0, 3000.0));
}

#[test]
fn a_chat_needs_the_start_until_the_reader_is_faster_than_the_model() {
    let chat = workload(Use::Chat, 101);
    let fast = plan(&chat, &service(500.0, 50.0));
    assert_eq!((fast.deciding_ms, fast.consumer_wait_ms, fast.matters), (500.0, Some(0.0), Lever::Ttft));
    let slow = plan(&chat, &service(500.0, 4.0));
    assert_eq!((slow.consumer_wait_ms, slow.matters), (Some(100.0 * 50.0), Lever::Rate));
    let retrieving = Workload { before_request_ms: Millis(900.0), ..chat };
    assert_eq!(plan(&retrieving, &service(500.0, 50.0)).matters, Lever::BeforeRequest);
}

#[test]
fn a_voice_waits_for_a_sentence_and_may_then_run_dry() {
    let voice = Workload { consumer_tokens_per_second: Some(4.0), ..workload(Use::Voice, 120) };
    let fast = plan(&voice, &service(300.0, 40.0));
    assert_eq!((fast.deciding_ms, fast.consumer_wait_ms, fast.matters), (800.0, Some(0.0), Lever::Rate));
    // The last token comes 50 s after the first sentence; the 119 before it are 29.75 s of speech.
    assert_eq!(plan(&voice, &service(300.0, 2.0)).consumer_wait_ms, Some(20_250.0));
}

#[test]
fn the_phase_that_is_marked_is_one_of_the_part_that_matters() {
    let marked = |workload: &Workload, rate| {
        let plan = plan(workload, &service(500.0, rate));
        (plan.matters, plan.dominant_phase.unwrap())
    };
    let voice = workload(Use::Voice, 80);
    assert_eq!(marked(&voice, 20.0), (Lever::Rate, PlanPhase::Streaming));
    assert_eq!(marked(&voice, 100.0), (Lever::Ttft, PlanPhase::Ttft));
    let thinking = Workload { reasoning_tokens: 100, ..workload(Use::Chat, 1000) };
    assert_eq!(marked(&thinking, 100.0), (Lever::Rate, PlanPhase::Reasoning));
    let agent = Workload { tool_ms: Millis(9000.0), ..workload(Use::Agent, 100) };
    assert_eq!(marked(&agent, 100.0), (Lever::Tools, PlanPhase::Tools));
}

#[test]
fn usability_is_the_worst_of_what_decides_the_use() {
    use {Shortfall::*, Usability::*};
    let judged = |workload: &Workload, ttft, rate| {
        let plan = plan(workload, &service(ttft, rate));
        (plan.usability, plan.shortfall)
    };
    let chat = workload(Use::Chat, 1001);
    assert_eq!(plan(&chat, &service(500.0, 4.0)).waiting_ms, 50_500.0);
    assert_eq!(judged(&chat, 500.0, 50.0), (Some(Good), None));
    assert_eq!(judged(&chat, 2200.0, 50.0), (Some(Poor), Some(Start)));
    assert_eq!(judged(&chat, 12_000.0, 50.0), (Some(Unusable), Some(Start)));
    assert_eq!(judged(&chat, 2200.0, 4.0), (Some(Unusable), Some(ConsumerWait)));
    let voice = Workload { first_sentence_tokens: Some(1), ..workload(Use::Voice, 80) };
    assert_eq!(judged(&voice, 300.0, 2.0), (Some(Unusable), Some(ConsumerWait)));

    let agent = workload(Use::Agent, 6000);
    assert_eq!(judged(&agent, 0.0, 50.0), (None, None));
    let due = Workload { deadline_ms: Some(Millis(MINUTE)), ..agent };
    assert_eq!(judged(&due, 0.0, 100.0), (Some(Good), None));
    assert_eq!(judged(&due, 0.0, 50.0), (Some(Unusable), Some(Deadline)));
}

#[test]
fn the_faster_rate_overtakes_the_faster_start() {
    let (early, quick) = (service(500.0, 100.0), service(600.0, 400.0));
    let point = crossover(&early, &quick).unwrap();
    assert_near(point.tokens, 100.0 / 7.5, 1e-9);
    assert_eq!((point.total_ms, point.faster_rate), (Millis(633.333), 'b'));
    assert_eq!(crossover(&quick, &early).unwrap().faster_rate, 'a');
    for never_behind in [service(400.0, 400.0), service(400.0, 100.0), service(500.0, 400.0), early] {
        assert_eq!(crossover(&early, &never_behind), None);
    }
}
