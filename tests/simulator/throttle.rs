//! A real response is slowed by its tokens, and keeps every byte.

use crate::support::*;
use proptest::prelude::*;
use streamgauge::report::Delivery;
use streamgauge::sim::SimulatedFormat::{self, OpenaiChat};
use streamgauge::sim::{Profile, Progress, ResponseStart, Source, Throttle};
use streamgauge::units::Millis;

const SSE: &str = "text/event-stream";

fn throttled(source: &Source, content_type: &str, real: &Reads) -> Reads {
    let mut throttle = Throttle::new(source, content_type);
    for (at, bytes) in real {
        throttle.push(bytes, *at);
    }
    throttle.finish(real.last().map_or(Millis::ZERO, |last| last.0));
    let slowed = std::iter::from_fn(|| throttle.next_due().map(|at| (at, throttle.take(at)))).collect();
    assert_eq!(joined(&slowed), joined(real));
    slowed
}

fn steady() -> Source {
    Source::Profile(Profile::steady(700.0, 20.0))
}

fn at_once(bytes: impl Into<Vec<u8>>) -> Reads {
    vec![(Millis(5.0), bytes.into())]
}

fn instant(format: SimulatedFormat, tokens_per_chunk: u32) -> Reads {
    let profile = Profile { tokens_per_chunk, ..Profile::steady(0.0, 1000.0) };
    at_once(joined(&reads(&prose(&profile, 300), format)))
}

#[test]
fn every_format_comes_at_the_profiles_pace_even_from_one_read() {
    for (format, _) in FORMATS {
        for tokens_per_chunk in [1, 2, 12] {
            let slowed = throttled(&steady(), format.content_type(), &instant(format, tokens_per_chunk));
            let report = measure_reads(format.content_type(), &slowed);
            assert_eq!(report.timing.first_output_ms, Some(Millis(700.0)), "{format:?}");
            let is_counted = tokens_per_chunk == 1 && format != SimulatedFormat::Text;
            assert_near(report.speed.tokens_per_second.unwrap(), 20.0, if is_counted { 0.01 } else { 0.1 });
            assert!(format == SimulatedFormat::Text || slowed.iter().all(|read| read.1.ends_with(b"\n")));
        }
    }
}

fn chat_event(text: &str) -> String {
    format!("data: {}\n\n", serde_json::json!({ "choices": [{ "index": 0, "delta": { "content": text } }] }))
}

#[test]
fn one_token_an_event_is_paced_exactly_whatever_the_token() {
    let source = Source::Profile(Profile::steady(0.0, 100.0));
    for token in [" hello", " a", "x", " information", "123", ".\n\n", "你好", " привет", "_id", "'s", "    "]
    {
        let slowed = throttled(&source, SSE, &at_once(chat_event(token).repeat(200)));
        assert_eq!(slowed.last().unwrap().0, Millis(5.0 + 1990.0), "{token:?}");
    }
    let pairs = throttled(&source, SSE, &at_once(chat_event(" of the").repeat(200)));
    assert_near(pairs.last().unwrap().0.0, 4000.0, 0.15);
}

#[test]
fn only_what_can_be_a_models_answer_is_slowed() {
    use Progress::*;
    const JSON: &str = "application/json";
    let event = chat_event("Hi");
    let whole = r#"{"object":"chat.completion","choices":[{"message":{"content":"Hi"}}]}"#;
    // Each with the verdicts for: any request by default, then a POST and a GET with `only_answers`.
    for (content_type, bytes, progress, expected) in [
        (SSE, event.as_str(), Start, [true, true, true]),
        (SSE, "data: {\"price\":3}\n\n", Start, [true, true, false]),
        (SSE, "", Start, [true, true, false]),
        ("text/plain", "Once upon", Start, [true, true, false]),
        ("text/plain", "ok", Whole, [true, false, false]),
        ("text/plain", event.as_str(), Whole, [true, true, false]),
        (JSON, whole, Whole, [true, true, false]),
        (JSON, "\n \n", Start, [true, true, false]),
        (JSON, "{\"t\":\"Once\"}\n", Start, [true, true, false]),
        (JSON, "{\"t\":\"Once\"}\n{\"t\":\" upon\"}\n", Whole, [true, true, false]),
        ("", event.as_str(), Start, [true, true, false]),
        (JSON, "{\"user\":\"someone\"}\n", Whole, [false; 3]),
        (JSON, r#"{"user":"someone"}"#, Whole, [false; 3]),
        (JSON, r#"{"error":{"message":"no"}}"#, Whole, [false; 3]),
        (JSON, r#"{"rows":[1,2,"#, Start, [false; 3]),
    ] {
        let verdicts =
            [(false, false), (true, true), (false, true)].map(|(may_hold_prompt, only_answers)| {
                let content_type = content_type.to_owned();
                let response =
                    ResponseStart { content_type, may_hold_prompt, only_answers, progress: Headers };
                let at_headers = response.should_slow(b"");
                at_headers.or(ResponseStart { progress, ..response }.should_slow(bytes.as_bytes())).unwrap()
            });
        assert_eq!(verdicts, expected, "{content_type}: {bytes}");
    }
}

#[test]
fn a_trace_gives_its_ttft_and_verdict_to_another_response() {
    for (name, original) in recorded() {
        let slowed = throttled(&Source::Trace(original.trace), SSE, &instant(OpenaiChat, 1));
        let report = measure_reads(SSE, &slowed);
        assert_eq!(report.timing.first_output_ms, original.timing.first_output_ms, "{name}");
        assert_eq!(report.diagnosis.delivery, original.diagnosis.delivery, "{name}");
    }
}

#[test]
fn stalls_and_a_proxy_apply() {
    let profile = Profile { stalls: vec![stall(50, 2000.0, false)], ..Profile::steady(700.0, 20.0) };
    let measured =
        |profile| measure_reads(SSE, &throttled(&Source::Profile(profile), SSE, &instant(OpenaiChat, 1)));
    assert_eq!(measured(profile.clone()).cadence.stalls[0].duration_ms, Millis(2050.0));
    assert_eq!(measured(Profile { buffer_bytes: 4096, ..profile }).diagnosis.delivery, Delivery::Buffered);
}

#[test]
fn a_late_server_is_not_rushed_afterwards() {
    let profile = Profile { stalls: vec![stall(50, 9000.0, false)], ..Profile::steady(3000.0, 1000.0) };
    let report = measure_reads(SSE, &throttled(&steady(), SSE, &reads(&prose(&profile, 200), OpenaiChat)));
    assert_eq!(report.timing.first_output_ms, Some(Millis(3000.0)));
    assert_eq!(report.timing.last_output_ms, Some(Millis(12_050.0 + 149.0 * 50.0)));
}

#[test]
fn a_stream_with_no_text_that_can_be_read_is_paced_at_a_token_an_event() {
    for (content_type, event) in [
        (SSE, ": ping\nevent: word\ndata: {\"w\":\"a few bytes more than one step holds\"}\n\n"),
        ("text/plain", "data: {\"w\":\"hello\"}\n\n"),
        ("application/x-ndjson", "{\"w\":\"hello\"}\n"),
    ] {
        let slowed = throttled(&steady(), content_type, &at_once(event.repeat(3)));
        assert_eq!(slowed, [700.0, 750.0, 800.0].map(|at| (Millis(at), event.as_bytes().to_vec())));
    }
}

#[test]
fn an_apps_own_format_is_paced_by_its_text_as_a_known_one_is() {
    let words: Vec<_> = PROSE.split_inclusive(' ').take(60).collect();
    let times = |content_type, gap_ms, words_each, event: &dyn Fn(&str) -> String| {
        let events = words.chunks(words_each).map(|words| event(&words.concat()).into_bytes());
        let real: Reads = events.zip(0..).map(|(event, n)| (Millis(f64::from(n) * gap_ms), event)).collect();
        throttled(&steady(), content_type, &real).into_iter().map(|(at, _)| at).collect::<Vec<_>>()
    };
    let line = |text: &str| format!("{}\n", serde_json::json!({ "t": text }));
    let event = |text: &str| format!("data: {}\n", line(text));
    for (gap_ms, words_each) in [(0.0, 1), (0.0, 6), (30.0, 6), (400.0, 6)] {
        let known = times(SSE, gap_ms, words_each, &chat_event);
        assert_eq!(times(SSE, gap_ms, words_each, &event), known, "{words_each} words an event");
        for content_type in ["application/x-ndjson", "application/json", "text/plain", ""] {
            assert_eq!(times(content_type, gap_ms, words_each, &line), known, "{content_type}");
        }
    }
}

#[test]
fn a_whole_answer_comes_when_it_would_be_done_and_other_json_at_once() {
    let message = serde_json::json!({ "role": "assistant", "content": PROSE });
    let answer =
        serde_json::json!({ "object": "chat.completion", "choices": [{ "index": 0, "message": message }] });
    let slowed = throttled(&steady(), "application/json", &at_once(answer.to_string()));
    assert_near(slowed.last().unwrap().0.0, 700.0 + 50.0 * token_ends(PROSE).len() as f64, 0.1);
    let other = at_once(r#"{"user":"someone","plan":"free"}"#);
    assert_eq!(throttled(&steady(), "application/json", &other), other);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_bytes_in_any_reads_come_out_whole_and_never_early(
        junk in prop::collection::vec(any::<u8>(), 0..200),
        (format, keep, size, buffer_bytes) in (0usize..7, 0usize..3000, 1usize..400, 0u32..500),
    ) {
        let format = FORMATS[format].0;
        let mut bytes = joined(&instant(format, 1));
        bytes.truncate(keep);
        bytes.extend(junk);
        let real: Reads = bytes.chunks(size).zip(0..).map(|(read, n)| (Millis(f64::from(n * 30)), read.to_vec())).collect();
        let source = Source::Profile(Profile { buffer_bytes, ..Profile::steady(100.0, 200.0) });
        let mut sent = 0;
        for (at, read) in throttled(&source, format.content_type(), &real) {
            sent += read.len();
            prop_assert!(at >= real[(sent - 1) / size].0);
        }
    }
}
