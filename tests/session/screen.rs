//! What the screen did.

use crate::page::*;
use streamgauge::report::{Delivery, Evidence, FindingCode, Screen, VisibleUnavailable};
use streamgauge::session::{Change, Fact};
use streamgauge::units::Millis;

/// 100 tokens, one every 20 ms from 1,000 ms after a request that is made at 1,010.
fn hundred() -> Timed {
    paced(&[SEA, LAND].repeat(3).join(" "), 2010.0, 20.0)[..100].to_vec()
}

fn tidy() -> Page {
    let mut page = Page::asked();
    page.answer(1010.0, QUESTION, REPLY, &hundred());
    page
}

fn late(pieces: Timed, start: f64, end: f64) -> Timed {
    pieces.into_iter().map(|(at, text)| (if (start..end).contains(&at) { end } else { at }, text)).collect()
}

fn screen(page: &Page) -> Screen {
    page.report().screen.unwrap()
}

fn text(value: &str) -> Option<Evidence> {
    Some(Evidence::Text(value.into()))
}

#[test]
fn a_tidy_page_has_no_finding() {
    let report = tidy().report();
    assert_eq!(codes(&report), []);
    let screen = report.screen.unwrap();
    assert_eq!(
        (screen.updates, screen.lag_ms.unwrap().max, screen.longest_freeze_ms),
        (100, Millis(PAINT), Millis::ZERO)
    );
    assert_eq!((screen.flickers, screen.layout_shift, screen.input_delay_ms), (0, Some(0.0), None));
    assert_within(screen.tokens_per_second, 50.0, 0.01);
    assert_eq!(report.trace.painted.last().map(|painted| painted.1), report.tokens.answer);
}

#[test]
fn a_block_in_the_middle_of_another_has_its_updates_counted() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    let pieces = paced(&format!("{SEA} {LAND} {QUESTION}"), 2010.0, 20.0);
    page.stream(channel, &pieces);
    let is_in_middle = |index| (18..34).contains(&index);
    for (index, (at, piece)) in pieces.iter().enumerate() {
        page.show(at + PAINT, if is_in_middle(index) { REPLY + 1 } else { REPLY }, piece);
    }
    let screen = screen(&page);
    assert_eq!((screen.updates as usize, screen.gap_ms.unwrap().max), (pieces.len(), Millis(20.0)));
}

#[test]
fn an_answer_is_found_where_one_frame_notes_the_end_of_a_word_after_the_words_that_follow() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    page.stream(channel, &paced(SEA, 2010.0, 1.0));
    page.show(2100.0, REPLY, &format!("{}rry", SEA.replace("ferry", "fe")));
    assert_eq!(page.report().timing.first_visible_ms, Some(Millis(1090.0)));
}

#[test]
fn the_worked_stream_has_one_freeze_on_an_idle_thread() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    page.stream(channel, &hundred());
    page.draw(REPLY, &late(hundred(), 2510.0, 3110.0));
    let report = page.report();
    assert_eq!(
        (report.diagnosis.delivery, codes(&report)),
        (Delivery::Smooth, vec![FindingCode::ScreenFreeze])
    );
    assert_eq!(evidence(&report, FindingCode::ScreenFreeze, "thread"), text("idle"));
    let screen = report.screen.unwrap();
    assert_eq!(
        (screen.freezes.len(), screen.freezes[0].at_ms, screen.longest_freeze_ms),
        (1, Millis(1500.0), Millis(610.0))
    );
    assert_eq!(screen.lag_ms.map(|lag| (lag.p50.0, lag.max.0)), Some((PAINT, 610.0)));
}

#[test]
fn a_long_task_freezes_the_screen_though_it_also_holds_up_the_reads() {
    for reports_work in [true, false] {
        let mut page = Page::asked();
        (page.holds, page.state.reports_work) = (vec![(2505.0, 3305.0)], reports_work);
        if reports_work {
            page.note(2505.0, long_script(2505.0, 800.0, &format!("{ORIGIN}/js/markdown.js"), "highlight"));
        }
        page.answer(1010.0, QUESTION, REPLY, &late(hundred(), 2505.0, 3305.0));
        let report = page.report();
        let found = |key| evidence(&report, FindingCode::ScreenFreeze, key);
        assert_within(report.screen.as_ref().map(|screen| screen.longest_freeze_ms.0), 800.0, 30.0);
        assert!(
            codes(&report).contains(&FindingCode::ScreenFreeze)
                && !codes(&report).contains(&FindingCode::Stall)
        );
        let expected = if reports_work { [text("busy"), text("highlight")] } else { [None, None] };
        assert_eq!([found("thread"), found("function")], expected);
    }
}

#[test]
fn a_stall_on_the_wire_is_no_freeze() {
    let mut page = Page::asked();
    let stalled = hundred().into_iter().map(|(at, text)| (if at > 2500.0 { at + 1500.0 } else { at }, text));
    page.answer(1010.0, QUESTION, REPLY, &stalled.collect());
    assert_eq!((codes(&page.report()), screen(&page).freezes), (vec![FindingCode::Stall], vec![]));
}

#[test]
fn markup_that_is_never_shown_does_not_wait() {
    let address = "(|https|://|example|.org|/a|/very|/long|/path|/to|/some|/page|/of|/no|/interest|)";
    let mut page = Page::asked();
    let (channel, pieces) = (
        page.ask(1010.0, QUESTION),
        paced(&format!("Read the [|timetable|]|{address} for the next ferry to the island."), 1300.0, 60.0),
    );
    page.stream(channel, &pieces);
    page.draw(
        REPLY,
        &pieces
            .iter()
            .filter(|(_, text)| text == "." || !(address.contains(text) || text.contains(['[', ']'])))
            .cloned()
            .collect(),
    );
    let report = page.report();
    assert_eq!(report.timing.last_visible_ms, report.timing.last_output_ms.map(|at| at + Millis(PAINT)));
    assert_eq!(
        report.screen.map(|screen| (screen.longest_freeze_ms, screen.lag_ms.unwrap().max)),
        Some((Millis::ZERO, Millis(PAINT)))
    );
}

#[test]
fn text_that_is_gone_for_a_frame_flickers_and_a_redraw_within_one_does_not() {
    for (absence, flickers) in [(0.0, 0), (5.0, 2)] {
        let mut page = tidy();
        for shown in [30, 60].map(|index| so_far(&hundred()).remove(index)) {
            let (at, shown) = (shown.0 + PAINT + 1.0, &shown.1);
            page.replace(at, REPLY, shown, if absence > 0.0 { "" } else { shown });
            if absence > 0.0 {
                page.show(at + absence, REPLY, shown);
            }
        }
        let report = page.report();
        assert_eq!(codes(&report).contains(&FindingCode::Flicker), flickers > 0);
        assert_eq!(report.screen.map(|screen| (screen.flickers, screen.updates)), Some((flickers, 100)));
    }
}

#[test]
fn an_earlier_answer_with_the_same_words_that_is_unmounted_is_no_flicker() {
    let mut page = Page::asked();
    let pieces = paced(&format!("{SEA} {LAND}"), 1300.0, 20.0);
    let channel = page.ask(1010.0, QUESTION);
    page.stream(channel, &pieces);
    let (early, late) = pieces.split_at(19);
    page.draw(REPLY, &early.to_vec());
    page.replace(late[0].0 + PAINT, 0, &format!("{SEA} {LAND}"), "");
    let last_at = late.last().unwrap().0 + PAINT;
    page.show(last_at, REPLY, &late.iter().map(|(_, text)| text.as_str()).collect::<String>());
    let report = page.report();
    assert_eq!(report.screen.map(|screen| screen.flickers), Some(0));
    assert_eq!(report.timing.last_visible_ms, Some(Millis(last_at - 1010.0)));
}

#[test]
fn what_is_drawn_twice_before_one_paint_is_one_update() {
    let mut page = Page::asked();
    let (channel, pieces) = (page.ask(1010.0, QUESTION), paced(SEA, 1300.0, 20.0));
    page.stream(channel, &pieces);
    for pair in pieces.chunks_exact(2) {
        pair.iter().for_each(|(_, text)| page.show(pair[1].0 + PAINT, REPLY, text));
    }
    assert_eq!(screen(&page).updates, 9);
}

#[test]
fn shifts_count_by_their_worst_window_and_input_by_its_longest_wait() {
    let mut page = tidy();
    for (at, score) in [(1500.0, 0.5), (2100.0, 0.05), (3300.0, 0.0625), (3900.0, 0.0625)] {
        page.note(at, Fact::Shifted(score));
    }
    page.note(2520.0, Fact::Responded(Millis(2500.0)));
    page.note(3240.0, Fact::Responded(Millis(3000.0)));
    assert_eq!(
        (screen(&page).layout_shift, screen(&page).input_delay_ms),
        (Some(0.125), Some(Millis(240.0)))
    );
    assert_eq!(codes(&page.report()), [FindingCode::SlowInput, FindingCode::LayoutShift]);
    page.state.reports_shifts = false;
    assert_eq!(screen(&page).layout_shift, None);
}

#[test]
fn updates_go_on_counting_out_of_view() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    page.stream(channel, &hundred());
    for (index, (at, text)) in hundred().into_iter().enumerate() {
        page.change(
            at + PAINT,
            Change { place: REPLY, text, is_in_view: !(40..70).contains(&index), ..Change::default() },
        );
    }
    assert_eq!((screen(&page).updates, screen(&page).offscreen_ms), (100, Millis(600.0)));
}

#[test]
fn a_typewriter_shows_the_end_late_though_an_earlier_answer_ended_alike() {
    let mut page = Page::asked();
    let ending = " Let me know if you have any other questions.";
    page.answer(1010.0, QUESTION, REPLY, &paced(&format!("{SEA}{ending}"), 1290.0, 5.0));
    page.send(3000.0, "And on land?", 3);
    let (channel, second) = (page.ask(3010.0, "And on land?"), format!("{LAND}{ending}"));
    page.stream(channel, &paced(&second, 3300.0, 5.0));
    let typed = second
        .as_bytes()
        .chunks(2)
        .enumerate()
        .map(|(index, pair)| (3300.0 + 20.0 * index as f64, String::from_utf8_lossy(pair).into_owned()));
    let typed: Timed = typed.collect();
    page.draw(4, &typed);
    let report = &page.reports()[1];
    assert_eq!(report.timing.last_visible_ms, Some(Millis(typed.last().unwrap().0 + PAINT - 3010.0)));
    assert_eq!((headline(report), codes(report)), (Some(310.0), vec![FindingCode::TextHeldBack]));
}

#[test]
fn a_formula_at_the_start_counts_when_it_is_drawn() {
    let mut page = Page::asked();
    let (channel, prose) = (page.ask(1010.0, QUESTION), paced(&format!(" {SEA}"), 2300.0, 20.0));
    page.stream(
        channel,
        &[vec![(1340.0, r"$$\frac{-\alpha \pm \beta}{2\pi}$$".to_owned())], prose.clone()].concat(),
    );
    page.show(1350.0, REPLY, "2π−α±β");
    page.draw(REPLY + 1, &prose);
    assert_eq!(page.headlines(), [350.0]);
}

#[test]
fn short_answers_and_other_scripts_are_found() {
    for answer in [
        "Yes.",
        "42",
        "👍",
        "フェリー|は|夜明け|に|港|を|出て|、|島|に|着き|ました|。",
        "Паром вышел из гавани на рассвете.",
    ] {
        let mut page = Page::asked();
        page.answer(1010.0, QUESTION, REPLY, &paced(answer, 1290.0, 20.0));
        let report = page.report();
        assert_eq!(headline(&report), Some(300.0), "{answer}");
        assert_eq!(
            report.timing.last_visible_ms,
            report.timing.last_output_ms.map(|at| at + Millis(PAINT)),
            "{answer}"
        );
    }
}

#[test]
fn a_status_in_the_answers_place_is_not_its_first_text() {
    let mut page = Page::asked();
    page.show(1020.0, REPLY, "Thinking about the ferry…");
    page.replace(1790.0, REPLY, "Thinking about the ferry…", "");
    page.answer(1010.0, QUESTION, REPLY, &paced(SEA, 1790.0, 20.0));
    assert_eq!(page.headlines(), [800.0]);
}

#[test]
fn what_was_not_seen_has_a_reason() {
    let unseen = |prepare: &dyn Fn(&mut Page)| {
        let mut page = Page::new();
        let channel = page.ask(1010.0, QUESTION);
        page.stream(channel, &paced(SEA, 1300.0, 20.0));
        prepare(&mut page);
        let report = page.report();
        assert_eq!((headline(&report), report.screen), (None, None));
        report.timing.visible_unavailable.unwrap()
    };
    let watching = |page: &mut Page| page.note(1000.0, Fact::Watching);
    assert_eq!(unseen(&watching), VisibleUnavailable::NotFound);
    assert_eq!(unseen(&|page| page.note(1400.0, Fact::Watching)), VisibleUnavailable::EngineLate);
    let overflowing = |page: &mut Page| {
        watching(page);
        page.note(1310.0, Fact::Overflow);
    };
    assert_eq!(unseen(&overflowing), VisibleUnavailable::Overflow);
    let out_of_view = |page: &mut Page| {
        watching(page);
        page.change(1700.0, Change { place: REPLY, text: SEA.into(), ..Change::default() });
    };
    assert_eq!(unseen(&out_of_view), VisibleUnavailable::Offscreen);
}

#[test]
fn a_last_link_is_followed_though_a_button_is_drawn_again_with_it() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    let pieces = paced("Run the build once more, and read [the log](https://example.com/log).", 1300.0, 20.0);
    page.stream(channel, &pieces);
    page.draw(REPLY, &pieces[..8].to_vec());
    page.replace(1710.0, REPLY, "[theCopy", "the log.\nCopy");
    assert_eq!(page.report().timing.last_visible_ms, Some(Millis(700.0)));
}

#[test]
fn no_text_is_seen_before_it_arrived() {
    let mut page = Page::asked();
    let channel = page.ask(1010.0, QUESTION);
    page.stream(channel, &paced(SEA, 1300.0, 0.0));
    page.show(1297.0, REPLY, SEA);
    let timing = page.report().timing;
    assert_eq!(timing.first_visible_ms, timing.first_answer_ms);
}
