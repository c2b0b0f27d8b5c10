//! An agent protocol's channel, as the protocol's own client uses it.

use crate::page::*;
use serde_json::{Value, json};
use streamgauge::report::Outcome;
use streamgauge::units::TokenCount;

#[test]
fn langgraphs_event_stream_is_a_post_that_carries_one_run_after_another() {
    let event = |method: &str, data: Value| {
        sse(json!({ "type": "event", "method": method, "params": { "namespace": [], "data": data } }))
    };
    let delta = |text: &str| json!({ "event": "content-block-delta", "delta": { "type": "text-delta", "text": text } });
    let mut page = Page::asked();
    let stream =
        page.request(1010.0, "POST", "/threads/t/stream/events", Some(r#"{"channels":["messages"]}"#));
    page.respond(stream, 1020.0, "text/event-stream");
    page.send(5000.0, "And again?", 3);
    for (place, question, sent_at) in [(REPLY, QUESTION, 1000.0), (4, "And again?", 5000.0)] {
        let pieces = paced(SEA, sent_at + 190.0, 20.0);
        page.request(sent_at + 15.0, "POST", "/threads/t/commands", Some(question));
        page.on(stream, sent_at + 50.0, event("lifecycle", json!({ "event": "running" })));
        page.carry(stream, &pieces, |text| event("messages", delta(text)));
        page.on(stream, sent_at + 600.0, event("lifecycle", json!({ "event": "completed" })));
        page.draw(place, &pieces);
    }
    let brief = |report: &streamgauge::Report| (report.outcome, report.tokens.answer, headline(report));
    let reports: Vec<_> = page.reports().iter().map(brief).collect();
    assert_eq!(reports, [(Outcome::Complete, Some(TokenCount(18)), Some(200.0)); 2]);
}
