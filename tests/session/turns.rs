//! Which action was the Send, and which answer has the headline.

use crate::page::*;
use serde_json::json;
use streamgauge::meter::Ending;
use streamgauge::report::{FindingCode, Phase, VisibleUnavailable};
use streamgauge::session::{ActionKind, Change, ChannelFact, Fact, Position};

fn tool_round(page: &mut Page, at: f64) {
    let call = json!({ "index": 0, "id": "t", "function": { "name": "search", "arguments": "{}" } });
    let channel = page.ask(at, QUESTION);
    page.on(
        channel,
        at + 100.0,
        sse(json!({ "choices": [{ "delta": { "tool_calls": [call] }, "finish_reason": "tool_calls" }] })),
    );
    page.on(channel, at + 100.0, ChannelFact::Ended(Ending::Closed));
}

#[test]
fn a_stray_action_during_the_wait_is_no_send() {
    for kind in [ActionKind::Click, ActionKind::Control] {
        let mut page = Page::asked();
        page.act(1700.0, kind, "");
        page.answer(1800.0, QUESTION, REPLY, &paced(SEA, 2090.0, 20.0));
        assert_eq!(page.headlines(), [1100.0], "{kind:?}");
    }
}

#[test]
fn an_enter_that_made_a_new_line_is_no_send() {
    let mut page = Page::new();
    page.act(500.0, ActionKind::Control, "What happened");
    page.note(501.0, Fact::NewLine);
    page.act(1000.0, ActionKind::Click, "");
    page.answer(1010.0, QUESTION, REPLY, &paced(SEA, 1290.0, 20.0));
    assert_eq!(page.headlines(), [300.0]);
}

#[test]
fn a_click_holds_for_ten_seconds_and_start_turn_for_ever() {
    for (kind, asked_at, action) in [
        (ActionKind::Control, 10_900.0, Some(-9900.0)),
        (ActionKind::Control, 11_100.0, None),
        (ActionKind::Declared, 91_000.0, Some(-90_000.0)),
    ] {
        let mut page = Page::new();
        page.act(1000.0, kind, "");
        page.note(asked_at, Fact::Watching);
        page.answer(asked_at, QUESTION, REPLY, &paced(SEA, asked_at + 290.0, 20.0));
        let report = page.report();
        assert_eq!(report.timing.user_action_ms.map(|at| at.0), action);
        assert_eq!(headline(&report), Some(300.0 - action.unwrap_or(0.0)));
    }
}

#[test]
fn an_agents_requests_are_one_turn_with_one_headline() {
    let mut page = Page::asked();
    tool_round(&mut page, 1010.0);
    page.act(1500.0, ActionKind::Click, "");
    page.answer(20_000.0, QUESTION, REPLY, &paced(SEA, 20_290.0, 20.0));
    let [round, reply] = &page.reports()[..] else { panic!() };
    assert_eq!((headline(round), headline(reply)), (None, Some(19_300.0)));
    let (first, second) = (round.turn.clone().unwrap(), reply.turn.clone().unwrap());
    assert_eq!((first.id, first.index, second.index), (second.id, 0, 1));
    assert_eq!(phase(reply, Phase::EarlierRequests), Some(18_990.0));
}

#[test]
fn a_request_over_thirty_seconds_after_the_last_joins_no_turn() {
    let mut page = Page::asked();
    tool_round(&mut page, 1010.0);
    page.note(32_000.0, Fact::Watching);
    page.answer(32_000.0, QUESTION, REPLY, &paced(SEA, 32_290.0, 20.0));
    assert_eq!(page.reports()[1].turn, None);
}

#[test]
fn a_title_that_paints_first_does_not_take_the_headline() {
    for is_aside in [true, false] {
        let mut page = Page::asked();
        let (title, channel) =
            (paced("Questions about a sea voyage", 1200.0, 20.0), page.ask(1010.0, QUESTION));
        let position = Some(Position { after: None, ancestors: vec![1, 9], is_aside });
        page.stream(channel, &title);
        page.change(
            1210.0,
            Change { place: 50, text: title[0].1.clone(), is_in_view: true, removed: None, position },
        );
        page.draw(50, &title[1..].to_vec());
        page.answer(1011.0, QUESTION, REPLY, &paced(SEA, 2190.0, 20.0));
        assert_eq!((page.reports().len(), page.headlines()), (2, vec![1200.0]), "{is_aside}");
    }
}

#[test]
fn of_replies_side_by_side_the_first_shown_has_it() {
    let mut page = Page::asked();
    page.answer(1010.0, QUESTION, REPLY, &paced(SEA, 1890.0, 20.0));
    page.answer(1011.0, QUESTION, REPLY + 1, &paced(LAND, 1390.0, 60.0));
    assert_eq!(page.headlines(), [400.0]);
}

#[test]
fn each_of_fifty_identical_answers_gets_its_own_visible_time() {
    let mut page = Page::asked();
    for index in 0..50 {
        page.answer(1010.0, QUESTION, REPLY + index, &paced(SEA, 1300.0 + 12.0 * f64::from(index), 20.0));
    }
    let reports = page.reports();
    assert_eq!((reports.len(), page.headlines()), (50, vec![310.0]));
    for report in reports {
        let timing = report.timing;
        assert_within(timing.first_visible_ms.map(|at| at.0), timing.first_answer_ms.unwrap().0 + PAINT, 0.0);
        assert_within(timing.last_visible_ms.map(|at| at.0), timing.last_output_ms.unwrap().0 + PAINT, 0.0);
    }
}

#[test]
fn turns_may_overlap() {
    let mut page = Page::asked();
    page.answer(1010.0, QUESTION, REPLY, &paced(SEA, 1190.0, 200.0));
    page.send(2000.0, "And on land?", 3);
    page.answer(2010.0, "And on land?", 4, &paced(LAND, 2890.0, 20.0));
    assert_eq!(page.headlines(), [200.0, 900.0]);
}

#[test]
fn a_queued_message_waits_through_no_fault_of_the_page() {
    let mut page = Page::asked();
    page.answer(1010.0, QUESTION, REPLY, &paced(SEA, 1190.0, 100.0));
    page.send(1500.0, "And on land?", 3);
    page.answer(2895.0, "And on land?", 4, &paced(LAND, 3190.0, 20.0));
    let second = &page.reports()[1];
    assert_eq!((headline(second), phase(second, Phase::Page)), (Some(1700.0), Some(5.0)));
    assert!(!codes(second).contains(&FindingCode::PageWork));
}

#[test]
fn regenerate_is_a_send_of_its_own_though_the_answer_is_the_same() {
    let mut page = Page::asked();
    page.answer(1010.0, QUESTION, REPLY, &paced(SEA, 1290.0, 20.0));
    page.act(4000.0, ActionKind::Control, "");
    page.replace(4010.0, REPLY, SEA, "");
    page.answer(4010.0, QUESTION, REPLY, &paced(SEA, 4490.0, 20.0));
    assert_eq!(page.headlines(), [300.0, 500.0]);
    assert_eq!(page.reports()[1].screen.as_ref().unwrap().flickers, 0);
}

#[test]
fn time_spent_elsewhere_is_no_sample() {
    let click = || Fact::Acted(ActionKind::Suggestion, "Other chat".into());
    let elsewhere = [
        (click(), click(), VisibleUnavailable::Away),
        (Fact::Hidden(true), Fact::Hidden(false), VisibleUnavailable::Hidden),
    ];
    for (leaving, coming_back, reason) in elsewhere {
        let mut page = Page::asked();
        let channel = page.ask(1010.0, QUESTION);
        page.note(1100.0, leaving);
        page.stream(channel, &paced(SEA, 1700.0, 20.0));
        page.note(3690.0, coming_back);
        page.show(3700.0, REPLY, SEA);
        let report = page.report();
        assert_eq!(
            (headline(&report), report.timing.visible_unavailable, codes(&report)),
            (None, Some(reason), vec![])
        );
    }
}
