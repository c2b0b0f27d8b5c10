//! What counts as answer, reasoning and tool call, where vendors differ.

use crate::heard::*;
use serde_json::{Value, json};
use streamgauge::report::FinishReason;
use streamgauge::units::TokenCount;

fn delta(delta: Value) -> String {
    json!({ "choices": [{ "delta": delta }] }).to_string()
}

#[test]
fn surrogates_are_joined_across_events() {
    let answer = |pieces: &[&str]| hear(pieces.iter().map(|piece| chat("X").replace('X', piece))).answer;
    assert_eq!(answer(&[r"a\ud83d", "", r"\uDE42b"]), "a🙂b");
    assert_eq!(answer(&[r"\ud83d", r"a\ude42", r"\ud83d\ud83d"]), "\u{fffd}a\u{fffd}\u{fffd}\u{fffd}");
}

#[test]
fn only_the_first_choice_is_measured() {
    let choice = |index, text, end: Option<&str>| json!({ "choices": [{ "index": index, "delta": { "content": text }, "finish_reason": end }] });
    let heard = hear([choice(1, "x", None), choice(0, "a", None), choice(1, "y", Some("stop"))]);
    assert_eq!((&*heard.answer, heard.more_choices, heard.outcome()), ("a", true, "truncated"));
    let candidate = |index, text| json!({ "index": index, "content": { "parts": [{ "text": text }] } });
    let heard = hear([json!({ "candidates": [candidate(0, "a"), candidate(1, "x")] })]);
    assert_eq!((&*heard.answer, heard.more_choices), ("a", true));
}

#[test]
fn repeated_text_and_running_totals_count_once() {
    let event = |new, all, total| {
        let choice = json!({ "delta": { "content": new }, "text": new, "message": { "content": all } });
        json!({ "choices": [choice], "usage": { "prompt_tokens": 5, "completion_tokens": total } })
    };
    let summary = json!({ "choices": [{ "message": { "content": "ab" }, "finish_reason": "stop" }] });
    let heard = hear([event("a", "a", 1), event("b", "ab", 2), summary]);
    assert_eq!(
        (&*heard.answer, heard.usage.input, heard.usage.output),
        ("ab", Some(TokenCount(5)), Some(TokenCount(2)))
    );

    let twice = delta(json!({ "reasoning": "a", "reasoning_details": [{ "text": "a" }] }));
    assert_eq!(hear([twice, delta(json!({ "reasoning_details": [{ "summary": "b" }] }))]).reasoning, "ab");
}

#[test]
fn nulls_and_wrong_types_are_no_output() {
    let odd = json!({ "content": 5, "reasoning": {}, "tool_calls": [null], "refusal": false });
    let nulls = r#"{"choices":[{"delta":null,"finish_reason":""}],"usage":null,"error":null,"model":null}"#;
    let usage = r#"{"choices":null,"usage":{"prompt_tokens":"5","completion_tokens":-1},"error":{}}"#;
    assert_eq!(hear([&delta(odd), nulls, usage]), hear([chat("")]));
}

#[test]
fn each_tool_call_counts_once_however_it_is_marked() {
    let piece = |id: &str, index: Option<u8>, name: &str, arguments: &str| {
        delta(
            json!({ "tool_calls": [{ "id": id, "index": index, "function": { "name": name, "arguments": arguments } }] }),
        )
    };
    let two_calls = [
        [piece("a", Some(0), "f", "{"), piece("", Some(0), "", "}"), piece("b", Some(1), "f", "{}")],
        [piece("a", Some(0), "f", "{"), piece("a", Some(0), "f", "}"), piece("b", Some(0), "f", "{}")],
        [piece("", Some(0), "f", "{"), piece("", Some(0), "f", "}"), piece("", Some(0), "f", "{}")],
        [piece("", None, "f", "{"), piece("x", None, "", "}"), piece("", None, "g", "{}")],
    ];
    for events in two_calls {
        let heard = hear(&events);
        assert_eq!((heard.tool_calls, &*heard.arguments, heard.tool_waits), (2, "{}{}", 0), "{events:?}");
    }
    assert_eq!(hear([delta(json!({ "function_call": { "name": "f", "arguments": "{}" } }))]).tool_calls, 1);
}

#[test]
fn responses_items_without_an_index_are_told_apart_by_id() {
    let item = |stage: &str, id| {
        let item = json!({ "type": "function_call", "call_id": id, "arguments": "{}" });
        json!({ "type": format!("response.output_item.{stage}"), "item": item })
    };
    let piece =
        |id| json!({ "type": "response.function_call_arguments.delta", "item_id": id, "delta": "{}" });
    let heard = hear([
        item("added", "a"),
        piece("a"),
        item("added", "b"),
        piece("b"),
        item("done", "a"),
        item("done", "b"),
    ]);
    assert_eq!((heard.tool_calls, &*heard.arguments), (2, "{}{}"));
}

#[test]
fn an_answer_is_whole_at_its_finish_reason_or_at_done() {
    let finish = |reason| json!({ "choices": [{ "delta": {}, "finish_reason": reason }] }).to_string();
    assert_eq!(hear([chat("a")]).outcome(), "truncated");
    assert_eq!(hear([chat("a"), "[DONE]".into()]).outcome(), "complete");
    assert_eq!(hear([chat("a"), finish("tool_calls"), chat("b")]).outcome(), "truncated");
    assert_eq!(hear([chat("a"), finish("error")]).outcome(), "error");
    for (word, reason) in [
        ("eos", FinishReason::Stop),
        ("content_filter", FinishReason::ContentFilter),
        ("new", FinishReason::Other),
    ] {
        let heard = hear([chat("a"), finish(word)]);
        assert_eq!((heard.outcome(), heard.finish), ("complete", Some(reason)));
    }
}

#[test]
fn an_answer_that_broke_off_is_not_whole() {
    let finish = |reason| json!({ "choices": [{ "delta": {}, "finish_reason": reason }] });
    for (last, outcome) in [
        (finish("insufficient_system_resource"), "error"),
        (finish("MALFORMED_FUNCTION_CALL"), "error"),
        (finish("abort"), "truncated"),
        (finish("ERROR_TOXIC"), "complete"),
        (json!({ "choices": [], "x_groq": { "error": "over_capacity" } }), "error"),
        (
            json!({ "choices": [{ "finish_reason": "stop", "native_finish_reason": "malformed_response" }] }),
            "error",
        ),
    ] {
        assert_eq!(hear([chat("a"), last.to_string(), "[DONE]".into()]).outcome(), outcome, "{last}");
    }
    let ui = |ending: &str| {
        let events =
            [r#"{"type":"text-start","id":"0"}"#, ending, r#"{"type":"finish","finishReason":"other"}"#];
        hear(events.into_iter().chain(["[DONE]"])).outcome()
    };
    assert_eq!([ui("{}"), ui(r#"{"type":"text-end"}"#)], ["truncated", "complete"]);
    let anthropic = |ending: &str| {
        let start = r#"{"type":"content_block_start","content_block":{"type":"text","text":"a"}}"#;
        hear([start, ending, r#"{"type":"message_stop"}"#]).outcome()
    };
    assert_eq!([anthropic("{}"), anthropic(r#"{"type":"content_block_stop"}"#)], ["truncated", "complete"]);
}

#[test]
fn reasoning_is_found_under_each_vendors_name() {
    for field in
        [json!({ "thinking": "Hm" }), json!({ "thinking": { "content": "Hm" } }), json!({ "thought": "Hm" })]
    {
        assert_eq!(hear([delta(field)]).reasoning, "Hm");
    }
}

#[test]
fn each_format_gives_its_id() {
    let long = "x".repeat(streamgauge::limits::RESPONSE_ID_BYTES + 1);
    for (event, id) in [
        (json!({ "id": "a", "choices": [{ "delta": {} }] }), Some("a")),
        (json!({ "id": "a", "object": "text_completion" }), Some("a")),
        (json!({ "type": "response.created", "response": { "id": "a", "model": "m" } }), Some("a")),
        (json!({ "type": "message_start", "message": { "id": "a", "model": "m" } }), Some("a")),
        (json!({ "responseId": "a", "usageMetadata": { "promptTokenCount": 1 } }), Some("a")),
        (json!({ "type": "message-start", "id": "a", "delta": { "message": {} } }), Some("a")),
        (json!({ "type": "start", "messageId": "a" }), Some("a")),
        (json!({ "type": "TEXT_MESSAGE_START", "messageId": "a" }), Some("a")),
        (json!({ "id": long, "choices": [{ "delta": {} }] }), None),
        (json!({ "id": "What is the time?", "choices": [{ "delta": {} }] }), None),
    ] {
        assert_eq!(hear([&event]).id.as_deref(), id, "{event}");
    }
    assert_eq!(
        Heard::however_cut("text/plain", EXPECTED, "f:{\"messageId\":\"a\"}\n").id.as_deref(),
        Some("a")
    );
}

#[test]
fn a_failed_tool_does_not_fail_the_answer() {
    let events = [
        r#"{"type":"start-step"}"#,
        r#"{"type":"tool-error","error":"No such city"}"#,
        r#"{"type":"finish"}"#,
    ];
    assert_eq!(hear(events).outcome(), "complete");
}

#[test]
fn running_timings_are_not_the_servers_figure() {
    let event = r#"{"choices":[{"delta":{"content":"a"}}],"timings":{"predicted_n":1,"predicted_ms":0.001}}"#;
    assert_eq!(hear([event]).timings, None);
}
