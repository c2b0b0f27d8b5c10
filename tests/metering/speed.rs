use crate::streams::*;
use serde_json::json;
use streamgauge::report::{Formulas, Interval, SpeedMethod, SpeedUnavailable};
use streamgauge::units::{Millis, TokenCount};

#[test]
fn the_worked_stream_gives_each_formula_its_value() {
    let mut reads = vec![(200.0, delta(json!({ "role": "assistant", "content": "" })))];
    reads.extend(evenly(1000.0, 100.0, 21, &tokens(5)));
    reads.push((3100.0, usage(json!({ "prompt_tokens": 9, "completion_tokens": 99 })) + DONE));
    let report = recording(&reads, 3200.0).analyze_with(tokenize);

    let formulas = report.speed.formulas;
    assert_near(formulas.after_first_chunk, 50.0);
    assert_near(formulas.last_80_percent, 50.0);
    assert_near(formulas.aiperf, 52.0);
    assert_near(formulas.ai_sdk, 47.7);
    assert_near(formulas.vllm, 37.1);
    assert_near(formulas.guidellm, 32.8);
    assert_near(report.speed.tokens_per_second, 50.0);
    assert_near(report.speed.end_to_end_tokens_per_second, 35.0);
    assert_near(report.speed.second_half_ratio, 1.0);
    assert_eq!(report.timing.first_byte_ms, Some(Millis(200.0)));
    assert_eq!(report.timing.first_output_ms, Some(Millis(1000.0)));
    assert_eq!(report.timing.last_output_ms, Some(Millis(3000.0)));
    assert_eq!(report.tokens.output, Some(TokenCount(105)));
    assert_eq!(report.tokens.first_chunk, Some(TokenCount(5)));
    assert_eq!(report.tokens.provider.unwrap().output, Some(TokenCount(99)));
}

#[test]
fn the_time_between_tokens_is_the_inverse_of_the_rate() {
    for (rate, between) in [(713, 1.4), (428, 2.3)] {
        let speed = report(&evenly(100.0, 1000.0 / f64::from(rate), 200, &tokens(1))).speed;
        assert_near(speed.tokens_per_second, rate.into());
        assert_near(speed.inter_token_ms.map(|time| time.0), between);
    }
}

#[test]
fn decoding_that_slows_shows_in_the_second_half() {
    let reads = [evenly(100.0, 10.0, 51, &tokens(1)), evenly(620.0, 20.0, 50, &tokens(1))].concat();
    assert_near(report(&reads).speed.second_half_ratio, 0.5);
}

#[test]
fn a_brief_answer_at_an_even_pace_has_a_rate() {
    assert_near(report(&evenly(100.0, 25.0, 7, &tokens(1))).speed.tokens_per_second, 40.0);
}

#[test]
fn a_rate_that_cannot_be_known_is_withheld_with_its_reason() {
    let many = tokens(1).repeat(30);
    for (reads, reason) in [
        (vec![(100.0, answer(""))], SpeedUnavailable::NoOutput),
        (vec![(100.0, tokens(50))], SpeedUnavailable::OneChunk),
        (evenly(100.0, 2.0, 8, &tokens(1)), SpeedUnavailable::TooShort),
        (evenly(100.0, 200.0, 4, &tokens(1)), SpeedUnavailable::TooShort),
        ([vec![(100.0, tokens(1))], evenly(185.0, 25.0, 6, &tokens(1))].concat(), SpeedUnavailable::TooShort),
        (evenly(1000.0, 1000.0, 3, &many), SpeedUnavailable::Buffered),
    ] {
        let speed = report(&reads).speed;
        assert_eq!((speed.tokens_per_second, speed.unavailable), (None, Some(reason)));
        assert_eq!((speed.formulas, speed.inter_token_ms), (Formulas::default(), None));
    }
}

#[test]
fn hidden_reasoning_is_not_counted_and_changes_the_method() {
    // The answer's start was ready at once, and then it came at 50 a second.
    let mut reads = [evenly(5000.0, 20.0, 4, &tokens(5)), evenly(5080.0, 100.0, 16, &tokens(5))].concat();
    let details =
        json!({ "completion_tokens": 900, "completion_tokens_details": { "reasoning_tokens": 800 } });
    reads.push((6600.0, usage(details)));
    let report = report(&reads);
    assert_eq!(report.tokens.output, Some(TokenCount(100)));
    assert_eq!(report.speed.method, SpeedMethod::Last80Percent);
    assert_near(report.speed.tokens_per_second, 50.0);
}

#[test]
fn a_tool_wait_is_left_out_of_the_rate_the_gaps_and_the_stalls() {
    let text = sse(json!({ "type": "text-delta", "id": "t", "delta": " word" }));
    let call = sse(json!({ "type": "tool-input-start", "toolCallId": "c", "toolName": "f" }))
        + &sse(json!({ "type": "tool-input-delta", "toolCallId": "c", "inputTextDelta": "{}" }));
    let called =
        sse(json!({ "type": "tool-input-available", "toolCallId": "c", "toolName": "f", "input": {} }));
    let reads = [
        evenly(100.0, 20.0, 10, &text),
        vec![(300.0, call), (320.0, called)],
        evenly(2320.0, 20.0, 10, &text),
    ];
    let report = report(&reads.concat());
    assert_eq!(report.timing.tool_waits, [Interval::between(Millis(320.0), Millis(2320.0))]);
    assert_near(report.speed.tokens_per_second, 50.0);
    assert_eq!(report.cadence.gap_ms.unwrap().max, Millis(20.0));
    assert!(report.cadence.stalls.is_empty());
}
