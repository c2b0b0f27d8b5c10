//! The slowest turns are never flattered or lost, and every ending is named for what it was.

use crate::page::*;
use serde_json::json;
use streamgauge::Report;
use streamgauge::meter::Ending;
use streamgauge::report::{FindingCode, Outcome, Role};
use streamgauge::session::{ActionKind, Change, ChannelFact, Fact, Headers, Position};
use streamgauge::units::TokenCount;

fn role(report: &Report) -> Option<Role> {
    report.turn.as_ref()?.role
}

fn roles_and_headlines(page: &Page) -> Vec<(Option<Role>, Option<f64>)> {
    page.reports().iter().map(|report| (role(report), headline(report))).collect()
}

/// A title that is asked for with the reply, and drawn at once above the conversation.
fn title(page: &mut Page) {
    let (title, channel) = (paced("Questions about a sea voyage", 1200.0, 20.0), page.ask(1010.0, QUESTION));
    let position = Some(Position { after: None, ancestors: vec![1, 9], is_aside: false });
    let text = title[0].1.clone();
    page.stream(channel, &title);
    page.change(1210.0, Change { place: 50, text, is_in_view: true, removed: None, position });
    page.draw(50, &title[1..].to_vec());
}

#[test]
fn a_title_waits_for_a_reply_however_late() {
    for wait in [12_000.0, 90_000.0] {
        let mut page = Page::asked();
        title(&mut page);
        page.answer(1011.0, QUESTION, REPLY, &paced(SEA, 990.0 + wait, 20.0));
        assert_eq!(roles_and_headlines(&page), [(Some(Role::Aside), None), (Some(Role::Reply), Some(wait))]);
    }
}

#[test]
fn a_title_is_no_reply_when_the_user_gives_up() {
    let mut page = Page::asked();
    title(&mut page);
    let reply = page.ask(1011.0, QUESTION);
    page.act(15_000.0, ActionKind::Suggestion, "Stop");
    page.on(reply, 15_001.0, ChannelFact::Ended(Ending::Aborted));
    assert_eq!(roles_and_headlines(&page), [(Some(Role::Aside), None), (Some(Role::Reply), None)]);
}

#[test]
fn a_title_that_is_the_replys_first_words_does_not_take_its_place() {
    let mut page = Page::asked();
    let title = page.ask(1010.0, QUESTION);
    page.stream(title, &paced("The ferry left the harbor", 1100.0, 20.0));
    page.answer(1011.0, QUESTION, REPLY, &paced(SEA, 1690.0, 60.0));
    let reports = page.reports();
    let replies = reports.iter().filter(|report| role(report) == Some(Role::Reply));
    let replies: Vec<_> = replies.map(|report| (headline(report), report.tokens.answer)).collect();
    assert_eq!(replies, [(Some(700.0), Some(TokenCount(18)))]);
}

#[test]
fn a_scroll_that_hides_nothing_keeps_a_slow_render() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    page.stream(channel, &paced(SEA, 1300.0, 20.0));
    page.note(1500.0, Fact::Scrolled);
    page.show(3500.0, REPLY, SEA);
    assert_eq!(page.headlines(), [2500.0]);
}

#[test]
fn a_typewriter_is_followed_to_its_end_however_far_behind() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    let text = [SEA; 10].join(" ");
    page.stream(channel, &paced(&text, 1300.0, 20.0));
    page.draw(REPLY, &paced(&text, 1300.0, 200.0));
    let report = page.report();
    assert_within(report.timing.last_visible_ms.map(|at| at.0), 36_100.0, 0.0);
    assert!(codes(&report).contains(&FindingCode::TextHeldBack), "{:?}", codes(&report));
}

#[test]
fn an_answer_in_an_own_format_is_not_cut_while_it_comes() {
    let mut page = Page::asked();
    let text = [SEA, LAND].repeat(40).join(" ");
    let (socket, pieces) = (page.socket(), paced(&text, 1300.0, 150.0));
    page.carry(socket, &pieces, |text| message(json!({ "token": text })));
    page.draw(REPLY, &pieces);
    let report = page.report();
    assert_eq!(report.tokens.answer, Some(TokenCount(tokenize(&text).len() as u32)));
    assert_eq!(report.outcome, Outcome::Unknown);
}

#[test]
fn an_answer_may_wait_forty_seconds_for_a_tool() {
    let mut page = Page::asked();
    let socket = page.socket();
    let pieces = [paced(SEA, 1300.0, 20.0), paced(&format!(" {LAND}"), 42_000.0, 20.0)].concat();
    page.carry(socket, &pieces, |text| message(json!({ "type": "token", "text": text })));
    page.on(socket, 1700.0, message(json!({ "type": "tool_pending" })));
    page.on(socket, 42_400.0, message(json!({ "type": "done" })));
    page.draw(REPLY, &pieces);
    let report = page.report();
    assert_eq!((report.outcome, report.tokens.answer), (Outcome::Complete, Some(TokenCount(34))));
}

#[test]
fn a_gateway_that_gives_up_is_an_error_of_the_reply() {
    let mut page = Page::asked();
    let body = json!({ "prompt": QUESTION }).to_string();
    let channel = page.request(1010.0, "POST", "/send", Some(&body));
    let headers = Headers { status: 504, content_type: "text/html".into(), ..Headers::default() };
    page.on(channel, 61_000.0, ChannelFact::Headers(headers));
    page.on(channel, 61_001.0, ChannelFact::Ended(Ending::Closed));
    let report = page.report();
    assert_eq!((report.outcome, role(&report)), (Outcome::Error, Some(Role::Reply)));
}

#[test]
fn stop_may_be_a_second_request() {
    let mut page = Page::asked();
    let (channel, pieces) = (page.ask(1010.0, QUESTION), paced("The ferry left the harbor at", 1300.0, 50.0));
    page.carry(channel, &pieces, |text| sse(chunk(text)));
    page.draw(REPLY, &pieces);
    page.act(1570.0, ActionKind::Suggestion, "Stop");
    page.request(1572.0, "POST", "/runs/7/cancel", None);
    page.on(channel, 1600.0, ChannelFact::Ended(Ending::Closed));
    assert_eq!(page.report().outcome, Outcome::Aborted);
}
