//! Only text that arrived as it was generated is in the rate. Every model here writes 50 tokens a second.

use crate::streams::*;
use serde_json::{Value, json};
use streamgauge::meter::{Ending, Interest, Meter, Surroundings};
use streamgauge::report::{Delivery, FindingCode, Interval, Phase, SpeedUnavailable};
use streamgauge::units::{Millis, TokenCount};
use streamgauge::{Recording, Report};

/// Twenty tokens, the last of them 380 ms after the first.
fn flow(at: f64, event: &str) -> Reads {
    evenly(at, 20.0, 20, event)
}

#[track_caller]
fn assert_unblamed(report: &Report) {
    assert_near(report.speed.tokens_per_second, 50.0);
    assert_eq!((report.diagnosis.delivery, &report.cadence.stalls[..]), (Delivery::Smooth, &[][..]));
}

fn item(stage: &str, item: Value) -> String {
    sse(json!({ "type": format!("response.output_item.{stage}"), "output_index": 1, "item": item }))
}

fn block(kind: &str) -> String {
    sse(json!({ "type": "content_block_start", "index": 1, "content_block": { "type": kind } }))
}

fn call(arguments: &str) -> String {
    delta(json!({ "tool_calls": [{ "index": 0, "function": { "name": "f", "arguments": arguments } }] }))
}

#[test]
fn a_pause_that_the_stream_announces_is_in_no_rate_and_is_no_stall() {
    let responses = sse(json!({ "type": "response.output_text.delta", "delta": " word" }));
    let anthropic = sse(json!({ "type": "content_block_delta", "delta": { "text": " word" } }));
    let ui = sse(json!({ "type": "text-delta", "id": "0", "delta": " word" }));
    let finish = |reason| sse(json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }));
    let search = || json!({ "type": "web_search_call" });
    let shell = json!({ "type": "shell_call", "environment": { "type": "container_reference" } });
    let nothing = String::new;
    let house = sse(json!({ "text": " word" }));
    // What comes at 500 and at 3,500, and the tool wait that follows from it.
    for (text, early, late, wait) in [
        (&responses, item("added", search()), item("done", search()), Some((500.0, 3500.0))),
        (&responses, nothing(), item("added", search()) + &item("done", search()), Some((480.0, 3500.0))),
        (
            &responses,
            item("done", shell),
            item("done", json!({ "type": "shell_call_output" })),
            Some((500.0, 3500.0)),
        ),
        (&responses, item("added", json!({ "type": "reasoning" })), nothing(), None),
        (&anthropic, block("server_tool_use"), block("web_search_tool_result"), Some((500.0, 3500.0))),
        (&anthropic, block("redacted_thinking"), nothing(), None),
        (&ui, nothing(), sse(json!({ "type": "start-step" })), None),
        (&tokens(1), call("{}") + &finish("tool_calls"), nothing(), Some((500.0, 4000.0))),
        (&tokens(1), call("{}"), nothing(), Some((500.0, 4000.0))),
        (&tokens(1), call("{}") + &finish("tool_calls"), answer(" "), Some((500.0, 4000.0))),
        (&tokens(1), finish("stop"), nothing(), None),
        (&tokens(1), sse(json!({ "type": "tool_call" })), nothing(), Some((500.0, 4000.0))),
        (
            &house,
            sse(json!({ "type": "tool_start" })),
            sse(json!({ "type": "tool_end" })),
            Some((500.0, 3500.0)),
        ),
    ] {
        let case = format!("{early}{late}");
        let report =
            report(&[flow(100.0, text), vec![(500.0, early), (3500.0, late)], flow(4000.0, text)].concat());
        println!("{case}");
        assert_unblamed(&report);
        let wait = wait.map(|(start, end)| Interval::between(Millis(start), Millis(end)));
        assert_eq!(report.timing.tool_waits, Vec::from_iter(wait));
    }
}

#[test]
fn a_finish_reason_on_every_event_is_no_pause() {
    let part = sse(
        json!({ "candidates": [{ "content": { "parts": [{ "text": " word" }] }, "finishReason": "STOP" }] }),
    );
    assert_unblamed(&report(&flow(100.0, &part)));
}

#[test]
fn a_tool_is_charged_until_its_last_result_and_the_server_from_there() {
    let ui = |kind, id| sse(json!({ "type": kind, "toolCallId": id, "input": {} }));
    let called = ui("tool-input-available", "a") + &ui("tool-input-available", "b");
    let results = vec![(520.0, ui("tool-output-available", "a")), (550.0, ui("tool-output-available", "b"))];
    let text = sse(json!({ "type": "text-delta", "id": "0", "delta": " word" }));
    let report = report(&[vec![(500.0, called)], results, flow(3550.0, &text)].concat());
    assert_eq!(report.timing.tool_waits, [Interval::between(Millis(500.0), Millis(550.0))]);
    let phase = |name| report.diagnosis.phases.iter().find(|phase| phase.name == name).unwrap().duration_ms.0;
    assert_eq!([Phase::Server, Phase::Tool, Phase::Reasoning].map(phase), [3500.0, 50.0, 0.0]);
}

#[test]
fn a_summary_of_reasoning_is_counted_but_not_timed() {
    let thought = delta(json!({ "reasoning": " hm hm" }));
    let summary = delta(json!({ "reasoning_details": [{ "summary": " hm hm" }] }));
    let billed = vec![(4400.0, usage(json!({ "completion_tokens": 200 })))];
    for (reasoning, gap, ending) in
        [(&summary, 300.0, vec![]), (&thought, 300.0, billed), (&thought, 900.0, vec![])]
    {
        let report = report(&[evenly(100.0, gap, 4, reasoning), flow(4000.0, &tokens(1)), ending].concat());
        assert_unblamed(&report);
        assert_eq!(report.tokens.reasoning, Some(TokenCount(8)));
    }
}

#[test]
fn a_stall_stays_and_the_rate_is_withheld_where_hidden_reasoning_had_no_time_before() {
    let report = |start: f64| {
        let billed = usage(
            json!({ "completion_tokens": 190, "completion_tokens_details": { "reasoning_tokens": 150 } }),
        );
        report(
            &[flow(start, &tokens(1)), flow(start + 3400.0, &tokens(1)), vec![(start + 3800.0, billed)]]
                .concat(),
        )
    };
    let verdicts =
        [300.0, 3300.0].map(report).map(|report| (report.cadence.stalls.len(), report.speed.unavailable));
    assert_eq!(verdicts, [(1, Some(SpeedUnavailable::HiddenReasoning)), (1, None)]);
}

#[test]
fn what_keeps_the_line_alive_is_not_the_models() {
    let first = sse(json!({ "id": "c1", "choices": [{ "delta": { "role": "assistant" } }] }));
    for (filler, first_output) in [
        (answer(" "), 4000.0),
        (answer("\u{200b}"), 4000.0),
        (delta(json!({ "reasoning_content": "Loading" })), 4000.0),
        (answer("."), 100.0),
    ] {
        let opening = if filler.contains("Loading") { first.clone() } else { String::new() };
        let report = report(
            &[evenly(100.0, 950.0, 5, &filler), vec![(4000.0, opening)], flow(4000.0, &tokens(1))].concat(),
        );
        assert_unblamed(&report);
        assert_eq!(report.timing.first_output_ms, Some(Millis(first_output)), "{filler}");
    }
}

#[test]
fn keep_alives_inside_or_after_the_answer_are_not_timed_but_a_stall_is() {
    let spaces = |count| evenly(1480.0, 1000.0, count, &answer("\n"));
    assert_unblamed(&report(&[flow(100.0, &tokens(1)), spaces(3), flow(4000.0, &tokens(1))].concat()));
    assert_unblamed(&report(&[flow(100.0, &tokens(1)), spaces(1)].concat()));
    let stalled = report(&[flow(100.0, &tokens(1)), spaces(1), flow(1500.0, &tokens(1))].concat());
    assert_eq!(stalled.cadence.stalls.len(), 1);
}

#[test]
fn a_silence_after_opening_markup_is_a_stall_and_one_after_dots_is_not() {
    let after = |opening| report(&[vec![(100.0, answer(opening))], flow(2100.0, &tokens(1))].concat());
    assert_unblamed(&after("..."));
    for opening in ["```", "##", "{\""] {
        assert_eq!(after(opening).cadence.stalls.len(), 1, "{opening}");
    }
}

#[test]
fn stalls_in_a_steady_stream_are_not_a_filters_blocks() {
    let runs: Reads = (1..=4).flat_map(|run| flow(f64::from(run) * 2000.0, &tokens(1))).collect();
    let report = report(&runs);
    assert_eq!((report.diagnosis.delivery, report.cadence.stalls.len()), (Delivery::Smooth, 3));
}

#[test]
fn a_tool_call_that_is_released_at_once_is_not_timed() {
    let piece = delta(json!({ "tool_calls": [{ "index": 0, "function": { "arguments": " word word" } }] }));
    let held = [vec![(3500.0, call(""))], evenly(3500.0, 1.0, 40, &piece)].concat();
    assert_unblamed(&report(&[flow(100.0, &tokens(1)), held.clone()].concat()));
    let alone = report(&held);
    assert_eq!(alone.speed.unavailable, Some(SpeedUnavailable::Buffered));
    assert!(!has_finding(&alone, FindingCode::ProxyBuffering));
    assert_near(report(&evenly(3500.0, 40.0, 20, &piece)).speed.tokens_per_second, 50.0);
}

#[test]
fn a_replay_is_in_no_rate_and_blames_no_proxy() {
    for replay in [vec![(45.0, tokens(1).repeat(90))], evenly(5.0, 8.0, 6, &tokens(1).repeat(15))] {
        assert_unblamed(&report(&[replay, evenly(145.0, 100.0, 20, &tokens(5))].concat()));
    }
    assert!(!has_finding(&report(&vec![(90.0, tokens(1).repeat(90))]), FindingCode::ProxyBuffering));
}

#[test]
fn an_answer_that_was_held_whole_is_not_timed_by_the_link() {
    let clock = |rate| {
        let timings =
            json!({ "predicted_n": 100, "predicted_ms": 100_000 / rate, "predicted_per_second": rate });
        vec![(
            2200.0,
            sse(json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }], "timings": timings })),
        )]
    };
    let whole = evenly(2100.0, 10.0, 5, &tokens(1).repeat(20));
    let body = tokens(1).repeat(100);
    let cut = body.as_bytes().chunks(1400).zip(0..);
    let cut: Reads = cut
        .map(|(read, index)| (2100.0 + f64::from(index) * 12.0, str::from_utf8(read).unwrap().into()))
        .collect();
    for (held, delivery) in
        [(cut, Delivery::Unknown), ([whole.clone(), clock(50)].concat(), Delivery::Buffered)]
    {
        let report = report(&held);
        assert_eq!((report.speed.tokens_per_second, report.diagnosis.delivery), (None, delivery));
    }
    for fast in [[whole.clone(), clock(2000)].concat(), whole] {
        let report = report(&fast);
        assert_eq!(
            (report.speed.tokens_per_second, report.diagnosis.delivery),
            (Some(2000.0), Delivery::Smooth)
        );
    }
}

#[test]
fn a_short_answer_that_comes_in_one_read_with_its_headers_was_held() {
    let reads = vec![(900.0, [tokens(1).repeat(30), "data: [DONE]\n\n".into()].concat())];
    let held = Recording { headers_at: Millis(899.0), ..recording(&reads, 900.0) };
    let report = held.analyze();
    assert_eq!((report.speed.tokens_per_second, report.diagnosis.delivery), (None, Delivery::Buffered));
}

#[test]
fn one_burst_blames_a_proxy_only_if_no_model_is_that_fast() {
    for (reads, delivery) in [
        (vec![(400.0, tokens(1).repeat(40))], Delivery::Unknown),
        (evenly(400.0, 5.0, 4, &tokens(1).repeat(15)), Delivery::Unknown),
        (vec![(2000.0, tokens(1).repeat(100))], Delivery::Buffered),
    ] {
        let report = report(&reads);
        assert_eq!((report.diagnosis.delivery, report.speed.tokens_per_second), (delivery, None));
        assert_eq!(has_finding(&report, FindingCode::ProxyBuffering), delivery == Delivery::Buffered);
    }
}

#[test]
fn messages_that_queue_after_a_long_silence_are_no_fast_model() {
    let heard = |runs: &[(f64, f64)]| {
        let mut meter = Meter::new(Interest::KnownRoute, None);
        let token = tokens(1);
        for (at, event) in runs.iter().flat_map(|&(at, gap)| evenly(at, gap, 200, &token)) {
            meter.message(Millis(at), event["data: ".len()..].trim(), None);
        }
        meter.end(Millis(9000.0), Ending::Closed);
        let report = counted(&meter, &Surroundings::default());
        (report.diagnosis.delivery, report.speed.tokens_per_second.map(f64::round))
    };
    assert_eq!(heard(&[(4000.0, 1.5)]), (Delivery::Unknown, None));
    assert_eq!(heard(&[(4000.0, 1.5), (8000.0, 1.5)]), (Delivery::Buffered, None));
    assert_eq!(heard(&[(300.0, 2.0)]), (Delivery::Smooth, Some(500.0)));
    assert_eq!(heard(&[(4000.0, 5.0)]), (Delivery::Smooth, Some(200.0)));
}

#[test]
fn blocks_that_a_filter_lets_out_are_timed_from_the_end_of_the_first() {
    let blocks: Reads =
        (1..=6).flat_map(|block| evenly(f64::from(block) * 1000.0, 3.0, 50, &tokens(1))).collect();
    let report = report(&blocks);
    assert_near(report.speed.tokens_per_second, 50.0);
    assert_eq!(report.diagnosis.delivery, Delivery::Buffered);
}

#[test]
fn the_steps_of_speculative_decoding_are_no_proxys_clumps() {
    let steps = |sizes: [usize; 4]| -> Reads {
        (1..=21).map(|step| (step as f64 * 100.0, tokens(1).repeat(sizes[step % 4]))).collect()
    };
    assert_unblamed(&report(&steps([7, 2, 6, 5])));
    assert_eq!(report(&steps([5; 4])).diagnosis.delivery, Delivery::Buffered);
    let declared =
        sse(json!({ "choices": [{ "delta": {}, "finish_reason": "stop" }], "timings": { "draft_n": 90 } }));
    assert_unblamed(&report(&[steps([5; 4]), vec![(2100.0, declared)]].concat()));
}

#[test]
fn learned_text_keeps_the_time_of_each_read() {
    let report = report(&flow(100.0, &sse(json!({ "text": " word" }))));
    assert_unblamed(&report);
    assert_eq!((report.timing.first_answer_ms, report.cadence.chunks), (Some(Millis(100.0)), 20));
}

#[test]
fn drafts_give_the_last_ones_count_and_no_rate() {
    let draft = sse(
        json!({ "choices": [{ "delta": { "content": " word".repeat(30) } }], "diffusion_meta": { "diffusion_content": true } }),
    );
    let report = report(&evenly(500.0, 60.0, 6, &draft));
    assert_eq!((report.tokens.answer, report.speed.tokens_per_second), (Some(TokenCount(30)), None));
    assert_eq!(report.timing.first_answer_ms, Some(Millis(500.0)));
}

#[test]
fn the_live_rate_leaves_out_pauses_too() {
    let meter =
        meter(&[flow(100.0, &tokens(1)), vec![(500.0, call("{}"))], flow(4000.0, &tokens(1))].concat());
    let rate = meter.live(Millis(4400.0), &Surroundings::default()).estimated_tokens_per_second.unwrap();
    assert!((40.0..60.0).contains(&rate), "{rate}");
}
