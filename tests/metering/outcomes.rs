use crate::streams::*;
use serde_json::json;
use streamgauge::meter::{Ending, Interest, Meter, Relevance, Surroundings};
use streamgauge::report::{ErrorKind, Format, Outcome};
use streamgauge::units::{Millis, TokenCount};

fn response(interest: Interest, status: u16, content_type: &str, body: &str) -> Meter {
    let mut meter = Meter::new(interest, None);
    meter.headers(Millis(10.0), status, content_type);
    meter.bytes(Millis(20.0), body.as_bytes());
    meter.end(Millis(30.0), Ending::Closed);
    meter
}

#[test]
fn the_outcome_weighs_the_stream_against_the_transport() {
    let (text, whole) = (tokens(3), tokens(3) + DONE);
    let error = tokens(3) + &sse(json!({ "error": { "message": "secret" } }));
    for (body, ending, outcome, kind) in [
        (&whole, Ending::Closed, Outcome::Complete, None),
        (&whole, Ending::Aborted, Outcome::Complete, None),
        (&whole, Ending::Failed, Outcome::Complete, None),
        (&text, Ending::Closed, Outcome::Truncated, None),
        (&text, Ending::Failed, Outcome::Truncated, Some(ErrorKind::Network)),
        (&text, Ending::Aborted, Outcome::Aborted, None),
        (&text, Ending::TimedOut, Outcome::Error, Some(ErrorKind::Timeout)),
        (&error, Ending::Closed, Outcome::Error, Some(ErrorKind::InStream)),
        (&String::new(), Ending::Failed, Outcome::Error, Some(ErrorKind::Network)),
        (&String::new(), Ending::Closed, Outcome::Truncated, None),
    ] {
        let mut meter = meter(&vec![(100.0, body.clone())]);
        meter.end(Millis(200.0), ending);
        let report = counted(&meter, &Surroundings::default());
        assert_eq!((report.outcome, report.error_kind), (outcome, kind), "{body} {ending:?}");
        assert!(!serde_json::to_string(&report).unwrap().contains("secret"));
    }
}

#[test]
fn an_error_page_is_not_an_answer() {
    let report =
        counted(&response(Interest::KnownRoute, 502, "text/plain", "Bad gateway"), &Surroundings::default());
    assert_eq!((report.error_kind, report.tokens.output), (Some(ErrorKind::Http), Some(TokenCount(0))));
    assert_eq!(report.timing.first_output_ms, None);
}

#[test]
fn an_unreadable_stream_has_byte_timings_and_no_counts() {
    let meter = response(Interest::Requested, 200, "text/event-stream", &sse(json!({ "mine": "Hello" })));
    let report = counted(&meter, &Surroundings::default());
    assert_eq!((report.request.format, report.tokens.output), (Format::Unknown, None));
    assert_eq!((report.outcome, report.timing.first_byte_ms), (Outcome::Complete, Some(Millis(20.0))));
}

#[test]
fn a_known_route_that_fails_before_any_byte_is_reported() {
    let mut meter = Meter::new(Interest::KnownRoute, None);
    meter.end(Millis(30.0), Ending::Failed);
    assert_eq!(meter.relevance(), Relevance::Reported);
}

#[test]
fn only_a_models_response_is_reported() {
    let (feed, reply) = (sse(json!({ "price": 3 })), json!({ "saved": true }).to_string());
    for (interest, status, content_type, body, relevance) in [
        (Interest::StreamingType, 200, "text/event-stream", &tokens(1), Relevance::Reported),
        (Interest::StreamingType, 200, "text/event-stream", &feed, Relevance::Ignored),
        (Interest::KnownRoute, 200, "text/event-stream", &feed, Relevance::Reported),
        (Interest::KnownRoute, 200, "application/json", &reply, Relevance::Ignored),
        (Interest::KnownRoute, 429, "application/json", &reply, Relevance::Reported),
        (Interest::Requested, 200, "application/json", &reply, Relevance::Reported),
    ] {
        assert_eq!(
            response(interest, status, content_type, body).relevance(),
            relevance,
            "{interest:?} {body}"
        );
    }
}
