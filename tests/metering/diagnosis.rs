use crate::streams::*;
use serde_json::json;
use streamgauge::Report;
use streamgauge::meter::{MainThread, Place, Shown, Sight, Surroundings};
use streamgauge::report::{Delivery, Evidence, FindingCode, Interval, Phase, Rating, ServerTimingEntry};
use streamgauge::units::Millis;

fn after_send(send_at: f64, first_visible: f64) -> Surroundings {
    let place = Place {
        index: 0,
        action: Millis(send_at),
        first_request: Millis::ZERO,
        role: None,
        has_headline: true,
    };
    Surroundings {
        place: Some(place),
        sight: Sight::Seen(Shown { first: Millis(first_visible), ..Shown::default() }),
        ..Surroundings::default()
    }
}

fn shown(reads: &Reads, surroundings: &Surroundings, last_visible: f64) -> Report {
    let seen = Shown { last: Some(Millis(last_visible)), ..surroundings.shown().unwrap().clone() };
    counted(&finished(reads), &Surroundings { sight: Sight::Seen(seen), ..surroundings.clone() })
}

fn phases(report: &Report) -> Vec<(Phase, f64)> {
    report.diagnosis.phases.iter().map(|phase| (phase.name, phase.duration_ms.0)).collect()
}

fn codes(report: &Report) -> Vec<FindingCode> {
    report.diagnosis.findings.iter().map(|finding| finding.code).collect()
}

fn delivery(reads: &Reads, main_thread: MainThread) -> Delivery {
    counted(&finished(reads), &Surroundings { main_thread, ..Surroundings::default() }).diagnosis.delivery
}

#[test]
fn a_page_that_shows_nothing_until_the_end_is_to_blame() {
    let report = shown(&evenly(400.0, 100.0, 21, &tokens(1)), &after_send(-20.0, 2420.0), 2420.0);
    let expected = [
        (Phase::Page, 20.0),
        (Phase::EarlierRequests, 0.0),
        (Phase::Server, 400.0),
        (Phase::Reasoning, 0.0),
        (Phase::FirstRender, 2020.0),
        (Phase::Streaming, 0.0),
        (Phase::FinalRender, 0.0),
    ];
    assert_eq!(phases(&report), expected);
    assert_eq!(report.timing.visible_latency_ms, Some(Millis(2440.0)));
    assert_eq!(report.diagnosis.dominant_phase, Some(Phase::FirstRender));
    assert_eq!(codes(&report), [FindingCode::SlowRender]);
}

#[test]
fn the_dominant_phase_is_the_longest_before_the_first_visible_text() {
    let text = sse(json!({ "type": "text-delta", "id": "t", "delta": " word" }));
    let called = sse(
        json!({ "type": "tool-input-available", "toolCallId": "c", "toolName": "f", "input": { "a": 1 } }),
    );
    let reads = [vec![(300.0, called)], evenly(2300.0, 100.0, 50, &text)].concat();
    let report = shown(&reads, &after_send(-20.0, 2310.0), 7210.0);
    assert_eq!(report.diagnosis.dominant_phase, Some(Phase::Tool));
    assert!(phases(&report).contains(&(Phase::Tool, 2000.0)));
    assert_eq!(phases(&report).iter().map(|phase| phase.1).sum::<f64>(), 7230.0);
}

#[test]
fn the_rating_has_its_steps_at_300_600_and_1000() {
    use Rating::*;
    for (at, rating) in
        [(299.0, Excellent), (300.0, Acceptable), (600.0, Acceptable), (1000.0, Noticeable), (1001.0, Poor)]
    {
        assert_eq!(report(&vec![(at, tokens(1))]).diagnosis.rating, Some(rating));
    }
}

#[test]
fn delivery_is_judged_by_bursts() {
    let idle = MainThread::default;
    assert_eq!(delivery(&evenly(300.0, 20.0, 50, &tokens(1)), idle()), Delivery::Smooth);
    assert_eq!(delivery(&evenly(300.0, 100.0, 21, &tokens(5)), idle()), Delivery::Smooth);
    assert_eq!(delivery(&evenly(300.0, 250.0, 8, &tokens(30)), idle()), Delivery::Batched);
    assert_eq!(delivery(&vec![(300.0, tokens(1))], idle()), Delivery::Unknown);
    let split_bursts: Reads =
        (1..8).flat_map(|burst| evenly(f64::from(burst) * 400.0, 0.3, 20, &tokens(1))).collect();
    assert_eq!(delivery(&split_bursts, idle()), Delivery::Buffered);
}

#[test]
fn three_thousand_tokens_a_second_are_smooth_however_they_are_read() {
    for events in [1, 3, 48, 150] {
        let report = report(&evenly(300.0, events as f64 / 3.0, 3000 / events, &tokens(1).repeat(events)));
        assert_eq!(report.diagnosis.delivery, Delivery::Smooth, "{events} events a read");
        assert_near(report.speed.tokens_per_second, 3000.0);
    }
}

#[test]
fn a_replay_that_keeps_the_page_busy_is_no_buffering() {
    let opening = vec![(400.0, tokens(1).repeat(66)), (610.0, tokens(1).repeat(7))];
    let blocks = vec![Interval::between(Millis(401.0), Millis(609.0))];
    let reads = [opening, evenly(640.0, 30.0, 25, &tokens(1))].concat();
    assert_eq!(delivery(&reads, MainThread { blocks, ..MainThread::default() }), Delivery::Smooth);
}

#[test]
fn clumps_are_the_pages_fault_only_where_it_was_blocked() {
    let blocks = |length: f64| MainThread {
        blocks: (0..100)
            .map(|index| Interval { at_ms: Millis(f64::from(index) * 80.0), duration_ms: Millis(length) })
            .collect(),
        ..MainThread::default()
    };
    let clumps = evenly(160.0, 80.0, 8, &tokens(1).repeat(6));
    assert_eq!(delivery(&clumps, blocks(75.0)), Delivery::MainThread);
    assert_eq!(delivery(&clumps, blocks(10.0)), Delivery::Buffered);
    assert_eq!(delivery(&evenly(1000.0, 1000.0, 6, &tokens(1).repeat(50)), blocks(75.0)), Delivery::Buffered);
    assert_eq!(
        delivery(&clumps, MainThread { watched_from: Millis(900.0), ..MainThread::default() }),
        Delivery::Unknown
    );
}

#[test]
fn a_healthy_stream_has_no_findings_and_each_fault_has_its_own() {
    let healthy = evenly(600.0, 20.0, 20, &tokens(1));
    let page = after_send(-10.0, 610.0);
    assert_eq!(codes(&shown(&healthy, &page, 990.0)), []);
    assert_eq!(codes(&shown(&healthy, &page, 3000.0)), [FindingCode::TextHeldBack]);
    assert_eq!(codes(&shown(&healthy, &after_send(-800.0, 610.0), 990.0)), [FindingCode::PageWork]);

    let thinking = [evenly(50.0, 20.0, 27, &delta(json!({ "reasoning": " hm" }))), healthy.clone()].concat();
    assert_eq!(codes(&report(&thinking)), [FindingCode::LongReasoning]);
    assert_eq!(codes(&report(&[healthy.clone(), vec![(2000.0, tokens(1))]].concat())), [FindingCode::Stall]);

    let with_prompt = |prompt| report(&[healthy.clone(), vec![(990.0, usage(prompt))]].concat());
    assert_eq!(codes(&with_prompt(json!({ "prompt_tokens": 50_000 }))), [FindingCode::LongPrompt]);
    let uncached =
        with_prompt(json!({ "prompt_tokens": 3000, "prompt_tokens_details": { "cached_tokens": 0 } }));
    assert_eq!(codes(&uncached), [FindingCode::UncachedPrompt]);
    assert_eq!(uncached.diagnosis.findings[0].evidence.get("promptTokens"), Some(&Evidence::Number(3000.0)));

    let mut compressed = Surroundings::default();
    let clumps = finished(&evenly(300.0, 300.0, 6, &tokens(1).repeat(20)));
    assert_eq!(codes(&counted(&clumps, &compressed)), [FindingCode::ProxyBuffering]);
    compressed.connection.network.compressed = Some(true);
    assert_eq!(codes(&counted(&clumps, &compressed)), [FindingCode::ProxyCompression]);
}

fn evidence(report: &Report, code: FindingCode, key: &str) -> Option<Evidence> {
    report.diagnosis.findings.iter().find(|finding| finding.code == code)?.evidence.get(key).cloned()
}

fn steps(report: &Report) -> Vec<(&str, f64)> {
    report.network.server_timing.iter().flatten().map(|step| (&step.name[..], step.duration_ms.0)).collect()
}

fn with_steps(reads: &Reads, steps: &[(&str, f64)]) -> Report {
    let step = |&(name, ms): &(&str, f64)| ServerTimingEntry { name: name.into(), duration_ms: Millis(ms) };
    let mut surroundings = Surroundings::default();
    surroundings.connection.network.server_timing = Some(steps.iter().map(step).collect());
    counted(&finished(reads), &surroundings)
}

#[test]
fn a_step_is_a_cause_where_it_is_a_large_part_of_the_wait() {
    let blamed = |wait, steps: &[(&str, f64)]| {
        let report = with_steps(&evenly(wait, 20.0, 20, &tokens(1)), steps);
        evidence(&report, FindingCode::SlowBackendStep, "name").zip(evidence(
            &report,
            FindingCode::SlowBackendStep,
            "durationMs",
        ))
    };
    let step = |name: &str, ms| Some((Evidence::Text(name.into()), Evidence::Number(ms)));
    assert_eq!(blamed(1800.0, &[("auth", 20.0), ("rag", 1400.0), ("total", 1420.0)]), step("rag", 1400.0));
    assert_eq!(blamed(1800.0, &[("db", 300.0), ("auth", 400.0), ("db", 300.0)]), step("db", 600.0));
    assert_eq!(blamed(1800.0, &[("rag", 300.0)]), None, "a small part");
    assert_eq!(blamed(200.0, &[("rag", 150.0)]), None, "nobody notices");
    assert_eq!(blamed(1800.0, &[("generation", 2200.0)]), None, "it went on after the wait");
}

#[test]
fn a_prompt_is_not_blamed_for_a_steps_time_and_the_costlier_cause_is_first() {
    let found = |step_ms| {
        let billed = (3400.0, usage(json!({ "prompt_tokens": 50_000 })));
        codes(&with_steps(
            &[evenly(3000.0, 20.0, 20, &tokens(1)), vec![billed]].concat(),
            &[("rag", step_ms)],
        ))
    };
    assert_eq!(found(2800.0), [FindingCode::SlowBackendStep]);
    assert_eq!(found(2000.0), [FindingCode::SlowBackendStep, FindingCode::LongPrompt]);
    assert_eq!(found(1000.0), [FindingCode::LongPrompt, FindingCode::SlowBackendStep]);
}

#[test]
fn steps_may_be_named_inside_the_stream_until_the_answer_begins() {
    let comment = |list: &str| format!(": server-timing: {list}\n\n");
    let part = |list: &str| sse(json!({ "type": "data-server-timing", "data": list, "transient": true }));
    let text = sse(json!({ "type": "text-delta", "id": "t", "delta": " word" }));
    for (name, word) in [(&comment as &dyn Fn(&str) -> String, tokens(1)), (&part, text)] {
        let before = vec![(1400.0, name(r#"rag;dur=1380;desc="secret""#)), (1500.0, name("rank;dur=90"))];
        let reads = [before, evenly(1800.0, 20.0, 20, &word), vec![(2200.0, name("save;dur=900"))]].concat();
        let report = with_steps(&reads, &[("auth", 12.0)]);
        assert_eq!(steps(&report), [("auth", 12.0), ("rag", 1380.0), ("rank", 90.0)]);
        assert_eq!(
            (codes(&report), report.timing.first_output_ms),
            (vec![FindingCode::SlowBackendStep], Some(Millis(1800.0)))
        );
    }
}

#[test]
fn the_stalls_of_a_buffering_proxy_follow_from_it() {
    let clumps = [300.0, 600.0, 900.0, 1200.0, 4000.0, 4300.0].map(|at| (at, tokens(1).repeat(20)));
    let report = report(&clumps.to_vec());
    assert_eq!(codes(&report), [FindingCode::ProxyBuffering, FindingCode::Stall]);
    assert_eq!(
        evidence(&report, FindingCode::Stall, "cause"),
        Some(Evidence::Text("proxy-buffering".into()))
    );
}
