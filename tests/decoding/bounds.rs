//! The limits in `src/limits.rs`.

use crate::heard::*;
use streamgauge::dialect::Decoder;
use streamgauge::limits::*;

fn between_two_events(middle: &str) -> String {
    format!("data: {}\n\n{middle}\n\ndata: {}\n\n", chat("a"), chat("b"))
}

#[test]
fn an_event_past_the_size_limit_is_skipped_and_the_rest_is_read() {
    let half = "x".repeat(EVENT_BYTES / 2 + 1);
    let middles = [
        format!("data: {half}{half}"),
        format!("data: {half}\ndata: {half}"),
        format!("{{\"a\":\"{half}{half}\"}}"),
    ];
    for body in middles.map(|middle| between_two_events(&middle)) {
        for size in [body.len(), 65_521] {
            let heard = Heard::of(SSE, EXPECTED, body.as_bytes().chunks(size));
            assert_eq!((&*heard.answer, heard.cuts), ("ab", vec![Limit::EventSize]));
        }
    }
}

#[test]
fn an_event_past_the_depth_limit_is_skipped_and_the_rest_is_read() {
    let nested = |depth: usize| {
        let middle =
            chat("-").replacen('{', &format!("{{\"deep\":{}{},", "[".repeat(depth), "]".repeat(depth)), 1);
        let heard = Heard::of(SSE, EXPECTED, [between_two_events(&format!("data: {middle}")).as_bytes()]);
        (heard.answer, heard.cuts)
    };
    assert_eq!(nested(JSON_DEPTH - 1), ("a-b".into(), vec![]));
    assert_eq!(nested(JSON_DEPTH), ("ab".into(), vec![Limit::JsonDepth]));
    assert_eq!(nested(1_000_000), ("ab".into(), vec![Limit::JsonDepth]));
}

/// Rescanning what is held would make this some hundred billion steps.
#[test]
fn a_huge_event_in_tiny_reads_is_read_whole() {
    for text in [" ".repeat(1 << 20), "<".repeat(1 << 20)] {
        for body in [sse([chat(&text)]), chat(&text), text.clone()] {
            assert!(Heard::of("text/plain", EXPECTED, body.as_bytes().chunks(4)).answer == text);
        }
    }
}

#[test]
fn a_feed_is_given_up_after_a_bounded_number_of_frames() {
    for (hints, bound) in [(UNEXPECTED, FEED_FRAMES), (EXPECTED, UNREAD_FRAMES)] {
        let after =
            |frames| Heard::of(SSE, hints, [(sse(vec!["{}"; frames]) + &sse([chat("a")])).as_bytes()]);
        assert_eq!((after(bound - 1).foreign, &*after(bound - 1).answer), (false, "a"));
        assert_eq!((after(bound).foreign, &*after(bound).answer), (true, ""));
    }
}

#[test]
fn a_feed_without_frames_is_given_up_after_a_bounded_number_of_bytes() {
    let body = format!(": {}\n\n{}", "x".repeat(FEED_BYTES), sse([chat("a")]));
    for size in [body.len(), 1000] {
        assert!(Heard::of(SSE, UNEXPECTED, body.as_bytes().chunks(size)).foreign);
    }
    assert_eq!(Heard::of(SSE, EXPECTED, [body.as_bytes()]).answer, "a");
}

#[test]
fn a_models_stream_is_never_given_up() {
    let (mut decoder, mut heard) = (Decoder::new(SSE, UNEXPECTED), Heard::default());
    let (event, count) = (chat("a"), REPLAY_EVENTS + 10);
    for id in 0..count {
        decoder.push(format!("id: {id}\ndata: {event}\n\n").as_bytes(), &mut heard);
    }
    assert_eq!((decoder.is_foreign(), heard.answer.len()), (false, count));
}
