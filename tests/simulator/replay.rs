//! A trace plays again as it was measured, or as it might have been.

use crate::support::*;
use proptest::prelude::*;
use streamgauge::Report;
use streamgauge::report::{Delivery, Interval, Outcome, OutputKind, Painted, Trace, TraceChunk};
use streamgauge::sim::SimulatedFormat::{self, AiSdkUi, OpenaiChat};
use streamgauge::sim::{Profile, Reveal, Source, Timeline, WhatIf, what_if};
use streamgauge::units::{Millis, TokenCount};

fn replay(trace: &Trace, tokens: Option<u32>, format: SimulatedFormat) -> Report {
    let source = Source::Trace(trace.clone());
    let tokens = tokens.unwrap_or(source.answer_tokens().unwrap().0);
    measure(&run_of(&source, tokenized(PROSE).fitted(tokens)), format)
}

fn rate(report: &Report) -> f64 {
    report.speed.tokens_per_second.unwrap()
}

fn eventful() -> Report {
    let stalls = vec![stall(60, 900.0, false), stall(120, 2000.0, true)];
    let profile =
        Profile { stalls, jitter: 0.4, reasoning_tokens: TokenCount(25), ..Profile::steady(800.0, 50.0) };
    measure(&prose(&profile, 200), AiSdkUi)
}

#[test]
fn real_recordings_replay_with_their_ttft_rate_stalls_and_verdict() {
    let recorded = recorded();
    assert!(recorded.iter().any(|(_, report)| report.diagnosis.delivery == Delivery::Buffered));
    for (name, original) in recorded {
        for (format, _) in &FORMATS[..6] {
            let again = replay(&original.trace, None, *format);
            assert_eq!(again.timing.first_output_ms, original.timing.first_output_ms, "{name}");
            assert_eq!(again.timing.last_output_ms, original.timing.last_output_ms, "{name}");
            assert_eq!(again.cadence.stalls, original.cadence.stalls, "{name}");
            assert_eq!(again.diagnosis.delivery, original.diagnosis.delivery, "{name}");
            assert_eq!(again.speed.unavailable, original.speed.unavailable, "{name}");
            if let Some(expected) = original.speed.tokens_per_second {
                assert_near(rate(&again), expected, 1e-6);
            }
        }
    }
}

#[test]
fn reasoning_stalls_and_tool_waits_replay_to_the_same_trace() {
    let original = eventful();
    assert_eq!((original.cadence.stalls.len(), original.timing.tool_waits.len()), (1, 1));
    let again = replay(&original.trace, None, AiSdkUi);
    assert_eq!((again.trace, again.speed, again.cadence), (original.trace, original.speed, original.cadence));
}

#[test]
fn an_answer_of_another_length_keeps_the_cadence() {
    let trace = measure(&prose(&Profile::steady(300.0, 40.0), 50), OpenaiChat).trace;
    for tokens in [20, 500] {
        let report = replay(&trace, Some(tokens), OpenaiChat);
        assert_eq!(report.tokens.answer, Some(TokenCount(tokens)));
        assert_near(rate(&report), 40.0, 1e-6);
        assert_eq!(report.timing.end_ms, Some(Millis(300.0 + 25.0 * f64::from(tokens))));
    }
}

#[test]
fn chunks_that_completed_no_token_keep_the_first_and_last_times() {
    let mut trace = eventful().trace;
    let counts = [0, 1, 0, 0, 3, 1, 0].into_iter().zip(1..);
    let chunk =
        |(tokens, n)| TraceChunk(Millis(100.0 * f64::from(n)), OutputKind::Answer, TokenCount(tokens), 1);
    trace.chunks = counts.map(chunk).collect();
    let report = replay(&trace, None, OpenaiChat);
    let times = (report.timing.first_output_ms, report.timing.last_output_ms);
    assert_eq!(
        (times, report.tokens.answer),
        ((Some(Millis(100.0)), Some(Millis(700.0))), Some(TokenCount(5)))
    );
}

#[test]
fn each_what_if_changes_its_own_thing() {
    let original = eventful();
    let changed = |change| replay(&what_if(&original.trace, change), None, AiSdkUi);
    let tool_wait = |report: &Report| report.timing.tool_waits[0].duration_ms.0;
    for (change, ttft, speedup) in
        [(WhatIf::HalfTtft, 400.0, 1.0), (WhatIf::DoubleRate, 800.0, 2.0), (WhatIf::Ideal, 800.0, 1.0)]
    {
        let report = changed(change);
        assert_eq!(report.timing.first_output_ms, Some(Millis(ttft)));
        assert_near(rate(&report), rate(&original) * speedup, 1e-4);
        assert_near(tool_wait(&report), tool_wait(&original), 1e-4);
        assert_eq!(report.tokens.output, original.tokens.output);
    }
    let ideal = changed(WhatIf::Ideal);
    assert_eq!(
        (ideal.cadence.stalls.len(), ideal.timing.last_output_ms),
        (0, original.timing.last_output_ms)
    );
}

#[test]
fn no_buffering_recovers_the_stream_behind_a_proxy() {
    let proxied =
        measure(&prose(&Profile { buffer_bytes: 4096, ..Profile::steady(400.0, 50.0) }, 300), OpenaiChat);
    assert!(proxied.timing.first_output_ms.unwrap().0 > 750.0);
    let freed = replay(&what_if(&proxied.trace, WhatIf::NoBuffering), None, OpenaiChat);
    assert_eq!(freed.diagnosis.delivery, Delivery::Smooth);
    assert_near(freed.timing.first_output_ms.unwrap().0, 400.0, 0.02);
    assert_near(rate(&freed), 50.0, 0.01);

    for (name, report) in recorded().into_iter().filter(|(_, r)| r.diagnosis.delivery == Delivery::Buffered) {
        let freed = replay(&what_if(&report.trace, WhatIf::NoBuffering), None, OpenaiChat);
        assert_eq!(freed.diagnosis.delivery, Delivery::Smooth, "{name}");
        assert!(freed.timing.first_output_ms < report.timing.first_output_ms, "{name}");
    }
}

#[test]
fn no_buffering_leaves_an_unbuffered_stream_alone() {
    for rate in [50.0, 3000.0] {
        let trace = measure(&prose(&Profile::steady(400.0, rate), 300), OpenaiChat).trace;
        let freed = what_if(&trace, WhatIf::NoBuffering).chunks;
        assert_eq!(freed.len(), trace.chunks.len());
        assert!(freed.iter().zip(&trace.chunks).all(|(a, b)| (a.0 - b.0).0.abs() < 0.01), "{rate} a second");
    }
}

#[test]
fn no_buffering_does_not_hang_on_when_the_headers_or_the_parts_of_a_burst_came() {
    let first_output = |trace: &Trace| what_if(trace, WhatIf::NoBuffering).chunks[0].0.0;
    for (name, report) in recorded().into_iter().filter(|(_, r)| r.diagnosis.delivery == Delivery::Buffered) {
        let (trace, expected) = (&report.trace, first_output(&report.trace));
        let TraceChunk(first, kind, tokens, events) = trace.chunks[0];
        let with_lead = |lead: u32| {
            first_output(&Trace { headers_ms: Some(first - Millis(lead.into())), ..trace.clone() })
        };
        for lead in 0..=60 {
            assert_eq!(with_lead(lead), expected, "{name}, headers {lead} ms ahead");
        }
        for lead in 61..first.0 as u32 {
            assert!((with_lead(lead) - with_lead(lead - 1)).abs() <= 1.001, "{name}, {lead} ms");
        }
        for gap in [1.0, 6.0, 20.0, 45.0].into_iter().filter(|_| events >= 8) {
            let mut split = trace.clone();
            let half = TraceChunk(first - Millis(gap), kind, TokenCount(tokens.0 / 2), events / 2);
            split.chunks.splice(..1, [half, TraceChunk(first, kind, tokens - half.2, events - half.3)]);
            assert!((first_output(&split) - expected).abs() <= 4.0 * gap, "{name}, reads {gap} ms apart");
        }
    }
}

#[test]
fn no_buffering_changes_little_as_the_end_of_a_burst_comes_later() {
    let template = Trace { headers_ms: None, tool_waits: vec![], ..eventful().trace };
    let first_output = |reads: &[(f64, u32)]| {
        let read = |&(at, events)| TraceChunk(Millis(at), OutputKind::Answer, TokenCount(events), events);
        let trace = Trace { chunks: reads.iter().map(read).collect(), ..template.clone() };
        what_if(&trace, WhatIf::NoBuffering).chunks[0].0.0
    };
    // The most that the first text may move for a millisecond, of the 4 s in which it can lie.
    let shapes = [
        (148, 2, None, 1.0),
        (148, 2, Some(150), 5.0),
        (75, 75, None, 40.0),
        (1, 149, None, 45.0),
        (75, 75, Some(150), 15.0),
    ];
    for (first, second, later, most) in shapes {
        let after = |gap: u32| {
            let reads = [(4000.0, first), (4000.0 + f64::from(gap), second)];
            first_output(&reads.into_iter().chain(later.map(|events| (7000.0, events))).collect::<Vec<_>>())
        };
        let steepest = (0..400).map(|gap| (after(gap + 1) - after(gap)).abs()).fold(0.0, f64::max);
        assert!(steepest <= most, "{first} and {second}, then {later:?}: {steepest} ms");
    }
}

#[test]
fn no_buffering_dates_no_token_before_headers_that_were_not_held() {
    let chunks = vec![TraceChunk(Millis(5000.0), OutputKind::Answer, TokenCount(100), 100)];
    let held = Trace { chunks, headers_ms: Some(Millis(2000.0)), tool_waits: vec![], ..eventful().trace };
    assert_eq!(what_if(&held, WhatIf::NoBuffering).chunks[0].0, Millis(2030.0));
}

#[test]
fn a_trace_plays_as_it_was_painted_and_keeps_what_it_is() {
    let mut trace = Timeline::new(prose(&Profile::steady(1000.0, 50.0), 100)).trace();
    assert!(trace.simulated);
    trace.painted = [(1010.0, 1), (1500.0, 25), (2100.0, 55), (3500.0, 100)]
        .map(|(at, tokens)| Painted(Millis(at), TokenCount(tokens)))
        .to_vec();
    (trace.outcome, trace.simulated) = (Outcome::Aborted, false);
    let played =
        |tokens| Timeline::new(run_of(&Source::Trace(trace.clone()), tokenized(PROSE).fitted(tokens)));
    let timeline = played(100);
    assert_eq!(timeline.trace(), trace);
    let figures = timeline.view(Reveal::AsPainted).figures;
    assert_eq!((figures.first_visible_ms, figures.total_ms), (Some(Millis(1010.0)), Millis(3500.0)));
    let screen = timeline.screen(Reveal::AsPainted).unwrap();
    assert_eq!((screen.updates, screen.freezes.len()), (4, 3));
    assert!(timeline.screen(Reveal::AsItComes).unwrap().freezes.is_empty());
    assert_eq!(played(60).steps(Reveal::AsPainted), played(60).steps(Reveal::AsItComes));
}

#[test]
fn a_read_that_completed_no_token_adds_nothing_to_the_lag_of_a_painted_trace() {
    let at = |index: u32| Millis(100.0 + 20.0 * f64::from(index));
    let chunks =
        (0..=50).map(|index| TraceChunk(at(index), OutputKind::Answer, TokenCount((index > 0).into()), 1));
    let painted = (1..=50).map(|index| Painted(at(index) + Millis(9.5), TokenCount(index)));
    let trace = Trace {
        chunks: chunks.collect(),
        painted: painted.collect(),
        tool_waits: vec![],
        ..eventful().trace
    };
    let timeline = Timeline::new(run_of(&Source::Trace(trace), tokenized(PROSE).fitted(50)));
    assert_eq!(timeline.screen(Reveal::AsPainted).unwrap().lag_ms.unwrap().max, Millis(9.5));
}

fn any_trace() -> impl Strategy<Value = Trace> {
    let kind = prop::sample::select(vec![OutputKind::Answer, OutputKind::Reasoning, OutputKind::ToolCall]);
    let chunks = prop::collection::vec((prop_oneof![Just(0.0), 0.0..300.0], kind, 0u32..6, 0u32..9), 0..12);
    (chunks, prop::collection::vec((0.0..2000.0, 0.0..900.0), 0..3), prop::option::of(0.0..900.0)).prop_map(
        |(chunks, waits, end)| {
            let mut at = Millis::ZERO;
            let chunks = chunks.into_iter().map(|(gap, kind, tokens, events)| {
                at = at + Millis(gap);
                TraceChunk(at, kind, TokenCount(tokens), events)
            });
            let waits =
                waits.into_iter().map(|(at, ms)| Interval { at_ms: Millis(at), duration_ms: Millis(ms) });
            let (chunks, tool_waits, end_ms) = (chunks.collect(), waits.collect(), end.map(Millis));
            Trace {
                schema: 1,
                headers_ms: end_ms,
                end_ms,
                outcome: Outcome::Complete,
                chunks,
                tool_waits,
                painted: vec![],
                simulated: false,
            }
        },
    )
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_trace_and_its_what_ifs_deliver_the_whole_answer_in_order(trace in any_trace(), tokens in 0u32..40) {
        let changes = [WhatIf::Ideal, WhatIf::HalfTtft, WhatIf::DoubleRate, WhatIf::NoBuffering];
        for trace in changes.map(|change| what_if(&trace, change)).into_iter().chain([trace.clone()]) {
            prop_assert!(trace.chunks.is_sorted_by(|a, b| a.0 <= b.0) && trace.chunks.iter().all(|c| c.0.0 >= 0.0));
            let run = run_of(&Source::Trace(trace), tokenized(PROSE).fitted(tokens));
            for (format, _) in FORMATS {
                let answer = Heard::from(&run, format).text(OutputKind::Answer);
                prop_assert_eq!(answer, run.text(OutputKind::Answer).as_str());
            }
            let timeline = Timeline::paced(run, PACING);
            for reveal in REVEALS {
                let steps = timeline.steps(reveal);
                prop_assert!(steps.is_sorted_by(|a, b| a.at <= b.at && a.tokens < b.tokens), "{:?}", reveal);
                prop_assert_eq!(steps.last().map_or(0, |last| last.tokens), tokens);
            }
        }
    }
}
