use crate::streams::*;
use serde_json::json;
use streamgauge::limits::{Limit, TEXT_BYTES, TRACE_ENTRIES};
use streamgauge::meter::{Surroundings, Thresholds};
use streamgauge::report::{Gaps, Interval, TokenSource};
use streamgauge::units::{Millis, TokenCount};

fn with_pause(gap: f64, pause: f64) -> Reads {
    [evenly(0.0, gap, 10, &tokens(1)), evenly(9.0 * gap + pause, gap, 10, &tokens(1))].concat()
}

#[test]
fn a_chunk_is_a_read_and_a_token_is_of_the_joined_text() {
    let report = report(&vec![(10.0, tokens(1).repeat(10)), (30.0, answer(" wo")), (70.0, answer("rd"))]);
    assert_eq!(report.cadence.chunks, 3);
    assert_eq!(report.tokens.answer, Some(TokenCount(11)));
    let [p50, rest] = [Millis(20.0), Millis(40.0)];
    assert_eq!(report.cadence.gap_ms, Some(Gaps { p50, p90: rest, p99: rest, max: rest }));
}

#[test]
fn a_stall_is_over_half_a_second_and_five_median_gaps() {
    assert_eq!(
        report(&with_pause(20.0, 501.0)).cadence.stalls,
        [Interval::between(Millis(180.0), Millis(681.0))]
    );
    assert!(report(&with_pause(20.0, 500.0)).cadence.stalls.is_empty());
    assert!(report(&with_pause(200.0, 1000.0)).cadence.stalls.is_empty());

    let thresholds = Thresholds { stall: Millis(100.0), ..Thresholds::default() };
    let strict = Surroundings { thresholds, ..Surroundings::default() };
    assert_eq!(counted(&finished(&with_pause(20.0, 101.0)), &strict).cadence.stalls.len(), 1);
}

#[test]
fn a_reader_waits_only_with_nothing_left_to_read() {
    // Ten tokens last two seconds, and the next come after three.
    assert_eq!(report(&with_pause(20.0, 2820.0)).cadence.reader_wait_ms, Some(Millis(1000.0)));
    assert_eq!(report(&with_pause(20.0, 1000.0)).cadence.reader_wait_ms, Some(Millis::ZERO));
    assert_eq!(report(&evenly(0.0, 500.0, 5, &tokens(1))).cadence.reader_wait_ms, Some(Millis(1200.0)));
}

#[test]
fn each_kind_of_output_has_its_own_first_moment() {
    let call = |function| delta(json!({ "tool_calls": [{ "index": 0, "function": function }] }));
    let timing = report(&vec![
        (100.0, delta(json!({ "reasoning_content": "Hm" }))),
        (200.0, answer("\n\n")),
        (300.0, answer("Pi is 3.")),
        (400.0, answer("14.")),
        (500.0, answer(" More")),
        (600.0, call(json!({ "name": "f", "arguments": "" }))),
        (700.0, call(json!({ "arguments": "{}" }))),
    ])
    .timing;
    let moments = [
        timing.first_reasoning_ms,
        timing.first_answer_ms,
        timing.first_sentence_ms,
        timing.first_tool_call_ms,
    ];
    assert_eq!(moments, [100.0, 300.0, 400.0, 700.0].map(|at| Some(Millis(at))));

    let bare_call = report(&vec![(600.0, call(json!({ "name": "f", "arguments": "" })))]);
    assert_eq!((bare_call.timing.first_output_ms, bare_call.tool_calls), (Some(Millis(600.0)), 1));
}

#[test]
fn a_closing_think_tag_turns_what_came_before_into_reasoning() {
    let report =
        report(&vec![(100.0, answer("One two.")), (200.0, answer("</think>")), (300.0, answer("Three"))]);
    assert_eq!((report.tokens.reasoning, report.tokens.answer), (Some(TokenCount(3)), Some(TokenCount(1))));
    assert_eq!(report.timing.first_reasoning_ms, Some(Millis(100.0)));
    assert_eq!(report.timing.first_answer_ms, Some(Millis(300.0)));
    assert_eq!(report.timing.first_sentence_ms, Some(Millis(300.0)));
}

#[test]
fn a_long_stream_keeps_its_metrics_and_gets_a_coarser_trace() {
    let count = 2 * TRACE_ENTRIES;
    let report = report(&evenly(100.0, 10.0, count, &tokens(1)));
    assert_eq!((report.cadence.chunks as usize, &report.limits[..]), (count, &[Limit::Trace][..]));
    let chunks = &report.trace.chunks;
    assert!(chunks.len() <= TRACE_ENTRIES);
    assert_eq!(Some(chunks.iter().map(|chunk| chunk.2).sum()), report.tokens.output);
    assert_eq!(chunks.first().map(|chunk| chunk.0), report.timing.first_output_ms);
    assert_eq!(chunks.last().map(|chunk| chunk.0), report.timing.last_output_ms);
}

#[test]
fn text_past_its_limit_is_estimated() {
    let report = recording(&evenly(100.0, 100.0, 9, &tokens(TEXT_BYTES / 40)), 1000.0).analyze_with(tokenize);
    assert_eq!((report.tokens.source, &report.limits[..]), (TokenSource::Estimate, &[Limit::Text][..]));
    let ratio = f64::from(report.tokens.answer.unwrap().0) / (9 * (TEXT_BYTES / 40)) as f64;
    assert!((0.8..1.2).contains(&ratio), "{ratio}");
}
