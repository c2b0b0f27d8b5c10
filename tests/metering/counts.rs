//! Our count against the provider's, and what its usage says about the wait.

use crate::streams::*;
use serde_json::{Value, json};
use streamgauge::Report;
use streamgauge::meter::{Interest, Meter, Surroundings};
use streamgauge::report::{Evidence, FindingCode, SpeedUnavailable};
use streamgauge::units::{Millis, TokenCount};

/// 100 of these events at 50 a second, and then the usage.
fn billed(first_at: f64, event: &str, figures: Value) -> Report {
    report(&[evenly(first_at, 20.0, 100, event), vec![(first_at + 2000.0, usage(figures))]].concat())
}

fn evidence(report: &Report, code: FindingCode, key: &str) -> Option<Evidence> {
    report.diagnosis.findings.iter().find(|finding| finding.code == code)?.evidence.get(key).cloned()
}

#[test]
fn a_count_far_from_the_providers_is_a_finding_and_gives_no_rate() {
    for output in [20, 50, 250, 900] {
        let report = billed(400.0, &tokens(1), json!({ "completion_tokens": output }));
        let figures =
            ["tokens", "providerTokens"].map(|key| evidence(&report, FindingCode::CountMismatch, key));
        assert_eq!(figures, [100.0, output.into()].map(|count| Some(Evidence::Number(count))));
        assert_eq!(report.speed.unavailable, Some(SpeedUnavailable::CountMismatch));
        assert_eq!(report.speed.end_to_end_tokens_per_second, None);
    }
}

#[test]
fn another_tokenizer_or_hidden_reasoning_is_no_mismatch() {
    let with_reasoning = |output| json!({ "completion_tokens": output, "reasoning_tokens": 800 });
    for (first_at, event, figures) in [
        (400.0, tokens(1), json!({ "completion_tokens": 70 })),
        (400.0, tokens(1), json!({ "completion_tokens": 160 })),
        (400.0, tokens(1), json!({ "completion_tokens": 0 })),
        (400.0, answer(" слово"), json!({ "completion_tokens": 400 })),
        (400.0, tokens(1), with_reasoning(900)),
        (400.0, tokens(1), with_reasoning(100)),
        (16_000.0, tokens(1), json!({ "completion_tokens": 900 })),
    ] {
        let report = billed(first_at, &event, figures.clone());
        assert!(!has_finding(&report, FindingCode::CountMismatch), "{figures}");
        assert_near(report.speed.tokens_per_second, 50.0);
    }
}

#[test]
fn usage_that_is_not_of_the_whole_answer_is_no_mismatch() {
    let finish = sse(json!({ "choices": [{ "delta": {}, "finish_reason": "tool_calls" }] }));
    let last_round = tokens(10) + &usage(json!({ "completion_tokens": 10 }));
    let rounds = [evenly(100.0, 20.0, 90, &tokens(1)), vec![(2000.0, finish), (3000.0, last_round)]].concat();
    assert!(!has_finding(&report(&rounds), FindingCode::CountMismatch));

    let unfinished = meter(&vec![(100.0, usage(json!({ "completion_tokens": 1 })) + &tokens(90))]);
    assert!(!has_finding(&counted(&unfinished, &Surroundings::default()), FindingCode::CountMismatch));
}

#[test]
fn an_answer_that_was_billed_and_not_found_has_no_counts() {
    let report =
        report(&vec![(100.0, delta(json!({ "ids": [1, 2] })) + &usage(json!({ "completion_tokens": 90 })))]);
    assert!(has_finding(&report, FindingCode::CountMismatch));
    assert_eq!(report.tokens.output, None);
}

#[test]
fn the_prompt_is_blamed_only_for_what_hidden_reasoning_does_not_explain() {
    let blame = |reasoning: u32| {
        let cached = json!({ "cached_tokens": 0 });
        let figures =
            json!({ "prompt_tokens": 9000, "prompt_tokens_details": cached, "reasoning_tokens": reasoning });
        let report = billed(6000.0, &tokens(1), figures);
        [FindingCode::UncachedPrompt, FindingCode::LongReasoning].map(|code| has_finding(&report, code))
    };
    assert_eq!([blame(16), blame(280)], [[true, false], [false, true]]);
}

#[test]
fn cache_writes_stand_beside_the_providers_input_and_are_part_of_the_prompt() {
    let figures =
        json!({ "input_tokens": 12, "cache_creation_input_tokens": 50_000, "cache_read_input_tokens": 0 });
    let start = sse(json!({ "type": "message_start", "message": { "usage": figures } }));
    let text = sse(json!({ "type": "content_block_delta", "delta": { "text": "Hi" } }));
    let report = report(&vec![(3000.0, start + &text)]);
    let provider = report.tokens.provider.unwrap();
    assert_eq!((provider.input, provider.cache_write), (Some(TokenCount(12)), Some(TokenCount(50_000))));
    assert_eq!(
        evidence(&report, FindingCode::UncachedPrompt, "promptTokens"),
        Some(Evidence::Number(50_012.0))
    );
}

#[test]
fn a_meter_keeps_the_users_reasoning_tags_through_headers_and_rereading() {
    let mut meter = Meter::new(Interest::KnownRoute, None);
    meter.set_reasoning_tags(vec![("do:".into(), ":done".into())]);
    meter.headers(Millis(10.0), 200, "text/plain");
    for (at, read) in [(100.0, "d"), (200.0, "o:Hm.:done"), (300.0, "Hi")] {
        meter.bytes(Millis(at), read.as_bytes());
    }
    assert_eq!((meter.answer(), meter.first_answer_at()), ("Hi", Some(Millis(300.0))));
}

#[test]
fn the_totals_hold_the_cache_and_the_reasoning_however_a_provider_counts() {
    let totals = |events: String| {
        let provider = report(&vec![(100.0, events)]).tokens.provider.unwrap();
        [provider.total_input, provider.total_output].map(|total| total.unwrap().0)
    };
    let chat = |output: u32, reasoning: Option<u32>, total: Option<u32>| {
        let figures = json!({ "prompt_tokens": 50, "cached_tokens": 40, "completion_tokens": output,
            "reasoning_tokens": reasoning, "total_tokens": total });
        totals(tokens(100) + &usage(figures))
    };
    // The stream's total decides, even where our count is nearer to the other reading.
    assert_eq!(chat(100, Some(30), Some(150)), [50, 100]);
    assert_eq!(chat(130, Some(30), Some(210)), [50, 160]);
    assert_eq!(chat(100, None, Some(180)), [50, 130]);
    assert_eq!([chat(100, Some(30), None), chat(130, Some(30), None)], [[50, 130]; 2]);

    let figures = json!({ "input_tokens": 5, "cache_read_input_tokens": 40, "cache_creation_input_tokens": 5,
        "output_tokens": 130 });
    assert_eq!(totals(sse(json!({ "type": "message_start", "message": { "usage": figures } }))), [50, 130]);
    let figures =
        json!({ "inputTokens": 10, "cacheReadInputTokens": 40, "outputTokens": 130, "totalTokens": 180 });
    let start = sse(json!({ "messageStart": { "role": "assistant" } }));
    assert_eq!(totals(start + &sse(json!({ "metadata": { "usage": figures } }))), [50, 130]);
    let figures = json!({ "promptTokenCount": 50, "candidatesTokenCount": 100, "thoughtsTokenCount": 30 });
    assert_eq!(totals(sse(json!({ "usageMetadata": figures }))), [50, 130]);
}
