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
fn a_failure_is_reported_only_where_the_request_or_the_error_is_a_models() {
    use Relevance::{Ignored, Reported};
    let asking = r#"{"messages":[{"role":"user","content":"Hi"}]}"#;
    let (refusal, limit) =
        (r#"{"errors":{"email":"No"}}"#, r#"{"error":{"message":"Wait","type":"rate_limit"}}"#);
    for (request, response, relevance) in [
        (asking, Some(refusal), Reported),
        (asking, None, Reported),
        (r#"{"message":"Hi"}"#, Some("Bad gateway"), Reported),
        ("email=nobody", Some(limit), Reported),
        ("email=nobody", Some(refusal), Ignored),
        ("email=nobody", Some(r#"{"error":"No"}"#), Ignored),
        ("email=nobody", None, Ignored),
        (r#"{"email":"nobody","message":"Hi"}"#, Some(refusal), Ignored),
        (r#"{"model":"Estate","year":2019}"#, Some(refusal), Ignored),
    ] {
        for is_trusted in [false, true] {
            let mut meter =
                Meter::new(if is_trusted { Interest::ProvenRoute } else { Interest::KnownRoute }, None);
            meter.request_body(request);
            if let Some(body) = response {
                meter.headers(Millis(10.0), 422, "application/json");
                meter.bytes(Millis(20.0), body.as_bytes());
            }
            meter.end(Millis(30.0), if response.is_some() { Ending::Closed } else { Ending::Failed });
            assert_eq!(
                meter.relevance(),
                if is_trusted { Reported } else { relevance },
                "{request} {response:?}"
            );
        }
    }
}

#[test]
fn the_requests_model_stands_in_where_the_stream_names_none() {
    let named =
        sse(json!({ "object": "chat.completion.chunk", "id": "c1", "model": "small-1-0806", "choices": [] }));
    for (body, model, id) in [(named, "small-1-0806", Some("c1")), (tokens(1), "small-1", None)] {
        let mut meter = finished(&vec![(100.0, body)]);
        meter.request_body(r#"{"model":"small-1","messages":[]}"#);
        let request = counted(&meter, &Surroundings::default()).request;
        assert_eq!((request.model.as_deref(), request.response_id.as_deref()), (Some(model), id));
        assert_eq!(request.requested_model.as_deref(), Some("small-1"));
    }
}

#[test]
fn an_unknown_finish_reason_is_a_break_where_the_text_stops_short() {
    let part = |text, reason| {
        sse(json!({ "candidates": [{ "content": { "parts": [{ "text": text }] }, "finishReason": reason }] }))
    };
    for (text, reason, outcome) in [
        ("It leaves at", "OTHER", Outcome::Truncated),
        ("It leaves at six.", "OTHER", Outcome::Complete),
        ("It leaves at", "MAX_TOKENS", Outcome::Complete),
    ] {
        assert_eq!(report(&vec![(100.0, part(text, reason))]).outcome, outcome, "{text} {reason}");
    }
}

#[test]
fn only_a_models_response_is_reported() {
    let (feed, reply) = (sse(json!({ "price": 3 })), json!({ "saved": true }).to_string());
    for (interest, status, content_type, body, relevance) in [
        (Interest::StreamingType, 200, "text/event-stream", &tokens(1), Relevance::Reported),
        (Interest::StreamingType, 200, "text/event-stream", &feed, Relevance::Ignored),
        (Interest::KnownRoute, 200, "text/event-stream", &feed, Relevance::Reported),
        (Interest::KnownRoute, 200, "application/json", &reply, Relevance::Ignored),
        (Interest::KnownRoute, 429, "application/json", &reply, Relevance::Ignored),
        (Interest::Requested, 200, "application/json", &reply, Relevance::Reported),
    ] {
        assert_eq!(
            response(interest, status, content_type, body).relevance(),
            relevance,
            "{interest:?} {body}"
        );
    }
}

#[test]
fn a_user_gave_up_who_stopped_before_any_text_was_seen() {
    use streamgauge::meter::{Shown, Sight};
    use streamgauge::report::VisibleUnavailable::{Hidden, NotFound};
    let gave_up = |text: &str, ending, sight| {
        let mut meter = meter(&vec![(100.0, answer(text))]);
        meter.end(Millis(200.0), ending);
        counted(&meter, &Surroundings { sight, ..Surroundings::default() }).gave_up
    };
    assert!(gave_up("", Ending::Aborted, Sight::Unseen(Hidden)));
    assert!(gave_up("Hi", Ending::Aborted, Sight::Unseen(NotFound)));
    assert!(!gave_up("Hi", Ending::Aborted, Sight::Unseen(Hidden)));
    assert!(!gave_up("Hi", Ending::Aborted, Sight::Seen(Shown::default())));
    assert!(!gave_up("", Ending::Failed, Sight::Unseen(NotFound)));
}
