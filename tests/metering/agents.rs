//! What the agent protocols' SDKs can send, and their recordings do not hold.

use crate::streams::*;
use serde_json::{Value, json};
use streamgauge::Report;
use streamgauge::meter::{Ending, Meter, Relevance, Surroundings};
use streamgauge::report::{FinishReason, Format, Outcome, OutputKind};
use streamgauge::units::{Millis, TokenCount};

/// The events come 20 ms apart, from 100 ms on.
fn read(events: &[Value], ending: Ending) -> (Meter, Report) {
    let mut meter = meter(
        &events.iter().zip(5..).map(|(event, step)| (f64::from(step) * 20.0, sse(event.clone()))).collect(),
    );
    meter.end(Millis(5000.0), ending);
    let report = counted(&meter, &Surroundings::default());
    (meter, report)
}

#[test]
fn an_a2a_artifact_is_replaced_unless_it_is_appended_to() {
    let artifact = |id, text, append| json!({ "contextId": "c", "taskId": "t", "append": append, "artifact": { "artifactId": id, "parts": [{ "text": text }] } });
    let start = [artifact("a", "One.", false), artifact("b", " Two", false), artifact("b", " and ", true)];
    for (last, answer) in
        [(" Two and", "One. Two and "), (" Two and three", "One. Two and three"), (" Four", "One. Four")]
    {
        let (meter, _) = read(&[&start[..], &[artifact("b", last, false)]].concat(), Ending::Closed);
        assert_eq!(meter.answer(), answer);
    }
}

#[test]
fn a2a_status_messages_are_progress_unless_they_go_on_from_each_other() {
    let status = |state, text| json!({ "contextId": "c", "taskId": "t", "status": { "state": state, "message": { "role": "agent", "parts": [{ "text": text }] } } });
    let run = |texts: &[&'static str]| {
        let mut events: Vec<_> = texts.iter().map(|text| status("working", *text)).collect();
        events.push(json!({ "contextId": "c", "artifact": { "artifactId": "a", "parts": [{ "text": "Hello there" }] } }));
        events.push(status("completed", "Done."));
        let (meter, report) = read(&events, Ending::Closed);
        (meter.answer().to_owned(), report.timing.first_answer_ms.unwrap().0)
    };
    assert_eq!(run(&["Searching...", "Reading the results"]), ("Hello there".into(), 140.0));
    assert_eq!(run(&["Searching...", "Hel", "lo", " there"]), ("Hello there".into(), 120.0));
}

#[test]
fn adk_in_snake_case_may_end_on_a_call_for_the_client() {
    let event = |partial, part| json!({ "invocation_id": "e", "author": "a", "partial": partial, "content": { "parts": [part] }, "usage_metadata": { "prompt_token_count": 9 } });
    let events = [
        event(true, json!({ "text": "Hi" })),
        event(false, json!({ "text": "Hi" })),
        event(false, json!({ "function_call": { "name": "f", "args": {} } })),
    ];
    let (meter, report) = read(&events, Ending::Closed);
    assert_eq!((report.request.format, report.outcome), (Format::GoogleAdk, Outcome::Complete));
    assert_eq!((meter.answer(), report.tool_calls), ("Hi", 1));
    assert_eq!(report.tokens.provider.unwrap().input, Some(TokenCount(9)), "one call, in two events");
    assert_eq!(read(&events[..1], Ending::Closed).1.outcome, Outcome::Truncated);
}

#[test]
fn a_chatkit_turn_may_end_on_any_item_and_an_action_may_say_nothing() {
    let item = |event: &str, kind| json!({ "type": format!("thread.item.{event}"), "item": { "type": kind, "thread_id": "t" } });
    let options = json!({ "type": "stream_options", "stream_options": { "allow_cancel": true } });
    let verdict = |events: &[Value]| {
        let (meter, report) = read(&[std::slice::from_ref(&options), events].concat(), Ending::Closed);
        (report.outcome, meter.relevance())
    };
    for kind in ["generated_image", "structured_input", "widget", "task"] {
        assert_eq!(
            verdict(&[item("added", kind), item("done", kind)]),
            (Outcome::Complete, Relevance::Reported)
        );
        assert_eq!(verdict(&[item("added", kind)]), (Outcome::Truncated, Relevance::Reported));
    }
    for events in [vec![], vec![item("replaced", "widget")], vec![json!({ "type": "client_effect" })]] {
        assert_eq!(verdict(&events), (Outcome::Complete, Relevance::Ignored));
    }
    assert_eq!(verdict(&[json!({ "type": "error" })]), (Outcome::Error, Relevance::Reported));
}

#[test]
fn a_step_that_the_ai_sdk_resets_counts_once_and_the_steps_before_it_stay() {
    let step = |word: &str| {
        let text = json!({ "type": "text-delta", "id": "0", "delta": word });
        let call = json!({ "type": "tool-input-available", "toolCallId": "c", "input": {} });
        [vec![json!({ "type": "start-step" })], vec![text; 10], vec![call]].concat()
    };
    let events = [step(" one"), step(" two"), vec![json!({ "type": "reset-step" })], step(" three")].concat();
    let (meter, report) = read(&events, Ending::Closed);
    assert_eq!(meter.answer(), " one".repeat(10) + &" three".repeat(10));
    assert_eq!((meter.text(OutputKind::ToolCall), report.tool_calls), ("{}{}", 2));
    assert_eq!(report.tokens.answer, Some(TokenCount(20)));
    assert!(
        report.speed.tokens_per_second.is_some_and(|rate| (45.0..=50.0).contains(&rate)),
        "{:?}",
        report.speed
    );
}

#[test]
fn ag_ui_interleaves_messages_and_reports_cache_writes() {
    let text = |id| json!({ "type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": " word" });
    let mut events: Vec<_> = ["a", "b"].repeat(10).into_iter().map(text).collect();
    let usage = json!({ "inputTokens": 50, "cacheWriteInputTokens": 40 });
    events.push(json!({ "type": "RUN_FINISHED", "usage": [usage, usage] }));
    let (_, report) = read(&events, Ending::Closed);
    assert_near(report.speed.tokens_per_second, 50.0);
    let usage = report.tokens.provider.unwrap();
    assert_eq!((usage.cache_write, usage.total_input), (Some(TokenCount(80)), Some(TokenCount(100))));
}

#[test]
fn a_gemini_answer_that_goes_on_in_the_next_request_is_complete() {
    let candidate =
        json!({ "content": { "parts": [{ "text": "And then" }] }, "finishReason": "CONTINUATION" });
    let delta =
        json!({ "event_type": "step.delta", "index": 0, "delta": { "type": "text", "text": "And then" } });
    let end = json!({ "event_type": "interaction.completed", "interaction": { "status": "requires_continuation" } });
    for events in [vec![json!({ "candidates": [candidate] })], vec![delta, end]] {
        let (_, report) = read(&events, Ending::Closed);
        assert_eq!((report.outcome, report.finish_reason), (Outcome::Complete, Some(FinishReason::Length)));
    }
}

#[test]
fn a_langgraph_run_that_asks_the_user_is_complete_and_a_stream_of_states_is_no_answer() {
    let event = |method, namespace: &[&str], data| json!({ "type": "event", "method": method, "params": { "namespace": namespace, "data": data } });
    let state = |namespace, state| event("lifecycle", namespace, json!({ "event": state }));
    let values = event("values", &[], json!({}));
    let asks = event("input.requested", &[], json!({}));
    let events = [state(&[], "running"), values, state(&["tool"], "failed"), asks, state(&[], "interrupted")];
    let (meter, report) = read(&events, Ending::Aborted);
    assert_eq!((report.outcome, meter.relevance()), (Outcome::Complete, Relevance::Reported));
    let (states, _) = read(&[state(&[], "running"), state(&[], "failed")], Ending::Aborted);
    assert_eq!(states.relevance(), Relevance::Ignored);
}
