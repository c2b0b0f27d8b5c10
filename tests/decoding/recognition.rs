//! Telling a model's stream from everything else.

use crate::heard::*;
use streamgauge::report::Format;

const LOOKALIKES: [&str; 17] = [
    r#"{"type":"message","text":"Hi","content":"Hi","user":"ann"}"#,
    r#"{"type":"message","content":[{"type":"text","text":"Hi"}]}"#,
    r#"{"type":"start"}"#,
    r#"{"type":"finish"}"#,
    r#"{"type":"ping"}"#,
    r#"{"type":"text","text":"Hi","delta":"Hi"}"#,
    r#"{"type":"message_start","message":"Hi"}"#,
    r#"{"type":"response.created","response":{"id":7,"survey":3}}"#,
    r#"{"type":"RUN_STARTED","runId":7}"#,
    r#"{"message":{"content":"Hi"},"done":true}"#,
    r#"{"response":"ok","done":false}"#,
    r#"{"question":"Lunch?","choices":[{"text":"Soup","votes":2}]}"#,
    r#"{"choices":[]}"#,
    r#"{"candidates":[{"name":"Ann","content":"CV"}]}"#,
    r#"{"content":"Hi","stop":"Main Street"}"#,
    r#"{"results":[{"text":"Hi"}],"outputs":[{"text":"Hi"}],"generation":3}"#,
    r#"{"event_type":"stream-start","channel":"news"}"#,
];

#[test]
fn familiar_field_names_do_not_make_a_model() {
    for hints in [EXPECTED, UNEXPECTED] {
        assert_eq!(Heard::however_cut(SSE, hints, sse(LOOKALIKES) + "data: [DONE]\n\n"), Heard::default());
    }
}

#[test]
fn a_feeds_errors_and_words_are_its_own() {
    let feed =
        "data: hello\n\ndata: {\"error\":\"Disk full\"}\n\nevent: error\ndata: {\"type\":\"error\"}\n\n";
    assert_eq!(Heard::however_cut(SSE, UNEXPECTED, feed), Heard::default());
    assert_eq!(Heard::however_cut("text/plain", UNEXPECTED, "A log line\n").format, None);
}

#[test]
fn an_error_alone_counts_where_a_model_was_expected() {
    for body in
        ["data: {\"error\":{\"message\":\"No\"}}\n\n", "event: error\ndata: No\n\n", "{\"error\":\"No\"}"]
    {
        let heard = Heard::however_cut(SSE, EXPECTED, body);
        assert_eq!((heard.error, heard.format, &*heard.answer), (true, None, ""), "{body}");
    }
}

#[test]
fn a_format_is_found_after_events_of_the_pages_own() {
    let heard = Heard::however_cut(SSE, UNEXPECTED, sse(LOOKALIKES) + &sse([chat("Hi")]));
    assert_eq!((heard.format, &*heard.answer), (Some(Format::OpenaiChat), "Hi"));
}

#[test]
fn words_among_unknown_objects_are_no_answer() {
    assert_eq!(hear(["connected", r#"{"token":"Hi"}"#, "END"]), Heard::default());
    assert_eq!(hear([r#"{"token":"cut sho"#]), Heard::default());
}

#[test]
fn quoted_words_are_text() {
    assert_eq!(hear([r#""Hi\n""#, r#""there""#, r#"{"sources":[1]}"#]).answer, "Hi\nthere");
}

#[test]
fn an_ordinary_reply_is_one_unknown_document() {
    let replies = [
        ("application/json", r#"{"id":7,"text":"Saved"}"#),
        ("application/json", r#"[{"id":7},{"id":8}]"#),
        ("application/json", "[1, 2]"),
        ("application/json", "\"ok\""),
        ("text/plain", r#"{"id":7}"#),
        ("text/html", "<!doctype html>\n<title>Sign in</title>"),
        ("image/png", "\u{89}PNG"),
    ];
    for (content_type, body) in replies {
        let heard = Heard::however_cut(content_type, EXPECTED, body);
        assert_eq!(heard, Heard { whole_document: true, ..Heard::default() }, "{body}");
    }
    assert!(!Heard::however_cut("application/json", EXPECTED, "{\"a\":1}\n{\"a\":2}\n").whole_document);
}
