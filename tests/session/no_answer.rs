//! What is no answer gives no report, though it follows a Send of typed text.

use crate::page::*;
use serde_json::json;
use streamgauge::session::{Fact, Notice, Update};
use streamgauge::units::Millis;

fn notices(page: &Page) -> Vec<Notice> {
    assert_eq!(page.reports().len(), 0);
    page.play()
        .iter()
        .filter_map(|update| if let Update::Notice(notice) = update { Some(*notice) } else { None })
        .collect()
}

#[test]
fn a_ticker_replaces_its_text() {
    let mut page = Page::asked();
    let (socket, quote) = (page.socket(), |tick: u32| format!("Copper rose by {tick} points today."));
    for tick in 1..100 {
        let at = 1100.0 + 50.0 * f64::from(tick);
        page.on(socket, at, message(json!({ "text": quote(tick) })));
        page.replace(at + PAINT, REPLY, &quote(tick - 1), &quote(tick));
    }
    assert_eq!(notices(&page), [Notice::NothingGrew]);
}

#[test]
fn results_notifications_and_a_persons_messages_come_whole() {
    for gap in [0.0, 30.0, 700.0] {
        let mut page = Page::asked();
        let socket = page.socket();
        for (index, text) in (0..).zip([SEA, LAND].repeat(4)) {
            let at = 1400.0 + gap * f64::from(index);
            page.on(socket, at, message(json!({ "text": text })));
            page.show(at + PAINT, REPLY + index, text);
        }
        assert_eq!(notices(&page), [Notice::NothingGrew]);
    }
}

#[test]
fn a_log_grows_by_lines() {
    for line in ["Compiled part {} of the ferry timetable.\n", "\nCompiled part {} of the ferry timetable."] {
        let mut page = Page::asked();
        let socket = page.socket();
        let lines = (0..40)
            .map(|index| (1400.0 + 40.0 * f64::from(index), line.replace("{}", &index.to_string())))
            .collect();
        page.carry(socket, &lines, |text| message(text));
        page.draw(REPLY, &lines);
        assert_eq!(notices(&page), [Notice::NothingGrew]);
    }
}

#[test]
fn text_that_grows_with_each_key_is_the_users_own() {
    let mut page = Page::asked();
    for (index, letter) in SEA.chars().enumerate() {
        let at = 2000.0 + 90.0 * index as f64;
        page.show(at + PAINT, REPLY, &letter.to_string());
        page.note(at + PAINT, Fact::Responded(Millis(at)));
    }
    assert_eq!(page.reports().len(), 0);
}

#[test]
fn prose_that_types_itself_with_no_question_is_an_animation() {
    let mut page = Page::new();
    page.act(1000.0, streamgauge::session::ActionKind::Control, "");
    page.draw(REPLY, &paced(SEA, 1300.0, 40.0));
    assert_eq!(notices(&page), []);
}

#[test]
fn a_send_that_gave_no_report_is_explained() {
    assert_eq!(notices(&Page::asked()), [Notice::NothingHappened]);
    let mut unshown = Page::asked();
    let socket = unshown.socket();
    unshown.carry(socket, &paced(SEA, 1300.0, 20.0), |text| message(json!({ "token": text })));
    assert_eq!(notices(&unshown), [Notice::NothingShown]);
    let mut ignored = Page::asked();
    ignored.note(1010.0, Fact::Ignored);
    ignored.draw(REPLY, &paced(SEA, 1300.0, 20.0));
    assert_eq!(notices(&ignored), [Notice::Ignored]);
}

#[test]
fn a_persons_typing_comes_a_letter_at_a_time() {
    let mut page = Page::asked();
    let socket = page.socket();
    let keys: Timed =
        (0..).zip(SEA.chars()).map(|(key, c)| (2000.0 + 140.0 * f64::from(key), c.into())).collect();
    page.carry(socket, &so_far(&keys), |text| message(json!({ "preview": text })));
    page.draw(REPLY, &keys);
    assert_eq!(page.reports().len(), 0);
}

#[test]
fn captions_were_growing_before_the_send() {
    let mut page = Page::asked();
    let (socket, words) = (page.socket(), paced(SEA, 0.0, 300.0));
    page.carry(socket, &so_far(&words)[4..].to_vec(), |text| message(json!({ "caption": text })));
    page.draw(REPLY, &words[4..].to_vec());
    assert_eq!(page.reports().len(), 0);
}
