//! A format that nobody has described is learned from the screen, and with no bytes the screen stands alone.

use crate::page::*;
use serde_json::json;
use streamgauge::Report;
use streamgauge::meter::{Ending, Interest};
use streamgauge::report::{Format, Outcome, SpeedUnavailable, Transport};
use streamgauge::session::{ActionKind, Change, ChannelFact, Opening, Position};
use streamgauge::units::TokenCount;

fn answer() -> String {
    format!("{SEA} {LAND} {SEA}")
}

#[track_caller]
fn assert_learned(report: &Report, text: &str, name: &str) {
    assert_eq!(
        (report.request.format, report.outcome, headline(report)),
        (Format::Learned, Outcome::Unknown, Some(600.0)),
        "{name}"
    );
    assert_eq!(report.tokens.answer, Some(TokenCount(tokenize(text).len() as u32)), "{name}");
    assert_eq!(codes(report), [], "{name}");
}

/// A length-delimited field.
fn protobuf(tag: u8, content: &[u8]) -> Vec<u8> {
    let length = content.len();
    let prefix = if length < 128 {
        vec![tag, length as u8]
    } else {
        vec![tag, length as u8 | 128, (length >> 7) as u8]
    };
    [&prefix, content].concat()
}

fn message_pack(text: &str) -> Vec<u8> {
    let length = text.len();
    let prefix = match length {
        ..32 => vec![0xa0 | length as u8],
        32..256 => vec![0xd9, length as u8],
        _ => vec![0xda, (length >> 8) as u8, length as u8],
    };
    [&prefix, text.as_bytes()].concat()
}

type Wrap = fn(&str) -> ChannelFact;

const WIRES: [(&str, Wrap); 10] = [
    ("bare text", |text| message(text)),
    ("JSON", |text| {
        message(json!({ "type": "token", "id": "m-0123456789-abcdefghij-0123456789", "text": text }))
    }),
    ("a patch", |text| message(json!([["append", [1, "content"], text]]))),
    ("a name and its content", |text| message(json!({ "e": ["token", text] }))),
    ("Socket.IO", |text| message(format!("42{}", json!(["stream", { "token": text }])))),
    ("JSON in JSON", |text| {
        message(json!({ "body": json!({ "said": text, "by": "assistant" }).to_string() }))
    }),
    ("HTML", |text| message(format!("<span hx-swap-oob=\"beforeend:#reply\">{text}</span>"))),
    ("escaped HTML in JSON", |text| message(json!({ "patch": format!("{text}&lt;/li&gt;\n&lt;/ul&gt;\n") }))),
    ("protobuf", |text| {
        ChannelFact::Whole(protobuf(0x2a, &[protobuf(0x0a, text.as_bytes()), vec![0x20, 1]].concat()))
    }),
    ("MessagePack", |text| {
        ChannelFact::Whole(
            [vec![0x82], message_pack("n"), vec![1], message_pack("text"), message_pack(text)].concat(),
        )
    }),
];

#[test]
fn deltas_and_the_text_so_far_are_found_in_any_wrapping() {
    let japanese = "フェリー|は|夜|明け|に|港|を|出|て|、|雨|が|降る|前|に|島|に|着き|ました|。".to_owned();
    for (text, (name, wrap), is_cumulative) in [answer(), japanese]
        .iter()
        .flat_map(|text| WIRES.iter().flat_map(move |wire| [(text, wire, false), (text, wire, true)]))
    {
        let mut page = Page::asked();
        let (socket, pieces) = (page.socket(), paced(text, 1590.0, 25.0));
        page.on(socket, 1030.0, wrap(QUESTION));
        page.carry(socket, &if is_cumulative { so_far(&pieces) } else { pieces.clone() }, wrap);
        page.draw(REPLY, &pieces);
        let (report, name) = (page.report(), format!("{name}, cumulative: {is_cumulative}"));
        assert_learned(&report, &text.replace('|', ""), &name);
        assert_eq!(report.timing.first_answer_ms.map(|at| at.0), Some(570.0), "{name}");
        if text.is_ascii() {
            assert_within(report.speed.tokens_per_second, 40.0, 1.0);
        }
    }
}

#[test]
fn an_app_may_send_its_whole_history_with_every_token() {
    let mut page = Page::asked();
    let (socket, pieces) = (page.socket(), paced(&answer(), 1590.0, 25.0));
    let history = |text: &str| json!([{ "text": "Tell me a story" }, { "text": format!("{SEA} The end.") }, { "text": QUESTION }, { "text": text }]);
    page.on(socket, 1030.0, message(history("")));
    page.carry(socket, &so_far(&pieces), |text| message(history(text)));
    page.draw(REPLY, &pieces);
    let report = page.report();
    assert_learned(&report, &answer(), "history");
    assert_within(report.speed.tokens_per_second, 40.0, 1.0);
}

#[test]
fn an_events_name_that_is_also_a_word_of_the_answer_is_no_piece_of_it() {
    let mut page = Page::asked();
    let (socket, pieces) = (page.socket(), paced(&answer(), 1590.0, 25.0));
    page.on(socket, 1500.0, message(json!({ "event": "harbor" })));
    page.carry(socket, &pieces, |text| message(json!({ "token": text })));
    page.draw(REPLY, &pieces);
    assert_learned(&page.report(), &answer(), "name");
}

#[test]
fn patches_that_begin_as_plain_reasoning_may_go_on_as_escaped_html() {
    let mut page = Page::asked();
    let (socket, thought, reply) = (page.socket(), paced(LAND, 1100.0, 25.0), paced(SEA, 1590.0, 25.0));
    let mut start = 0;
    let mut patch = |at: f64, kept: &str, tail: &str| {
        page.on(socket, at, message(json!({ "patch": format!("{kept}{tail}"), "start": start })));
        start += kept.len();
    };
    thought.iter().for_each(|(at, piece)| patch(*at, piece, ""));
    patch(1560.0, "\n&lt;/think&gt;\n", "");
    for (index, (at, piece)) in reply.iter().enumerate() {
        patch(*at, &format!("{}{piece}", if index == 0 { "&lt;p&gt;" } else { "" }), "&lt;/p&gt;\n");
    }
    page.draw(REPLY, &thought);
    page.draw(REPLY, &reply);
    let report = page.report();
    assert_eq!(headline(&report), Some(600.0));
    assert_within(report.tokens.answer.map(|count| count.0.into()), reply.len() as f64, 1.0);
}

#[test]
fn a_question_that_is_drawn_after_the_time_below_it_still_leads_the_answer() {
    let mut page = Page::new();
    page.act(1000.0, ActionKind::Control, QUESTION);
    let mut put = |at, place, text: &str, after, ancestors: &[u32]| {
        let position = Some(Position { after, ancestors: ancestors.to_vec(), is_aside: false });
        page.change(at, Change { place, text: text.into(), is_in_view: true, position, removed: None });
    };
    put(1005.0, 1, "User", None, &[1, 2]);
    put(1005.0, 3, "18:43", Some(1), &[1, 2]);
    put(1015.0, 2, QUESTION, Some(1), &[1, 2, 3, 4]);
    put(1020.0, 4, "", Some(3), &[1, 5, 6, 7]);
    let (socket, pieces) = (page.socket(), paced(&answer(), 1590.0, 25.0));
    page.carry(socket, &pieces, |text| message(json!({ "token": text })));
    page.draw(4, &pieces);
    assert_learned(&page.report(), &answer(), "late question");
}

#[test]
fn a_question_that_failed_does_not_take_the_next_ones_text_from_the_screen() {
    let mut page = Page::new();
    page.act(1000.0, ActionKind::Declared, "");
    let failed = page.ask(1005.0, QUESTION);
    page.on(failed, 1020.0, ChannelFact::Ended(Ending::Failed));
    page.act(1030.0, ActionKind::Declared, "");
    page.answer(1035.0, "And on land?", REPLY, &paced(LAND, 1060.0, 10.0));
    let formats: Vec<_> = page.reports().iter().map(|report| report.request.format).collect();
    assert!(formats.contains(&Format::OpenaiChat) && !formats.contains(&Format::Screen), "{formats:?}");
}

#[test]
fn settings_that_mention_reasoning_are_no_answer() {
    let mut page = Page::asked();
    page.answer(1015.0, QUESTION, REPLY, &paced(SEA, 1590.0, 25.0));
    let presets =
        ["Think first", " and then", " answer the", " question."].map(|text| json!({ "reasoning": text }));
    for at in [1100.0, 2500.0] {
        let load = page.request(at - 5.0, "POST", "/settings", Some("{}"));
        page.respond(load, at, "application/json");
        page.on(load, at, ChannelFact::Whole(json!(presets).to_string().into_bytes()));
        page.on(load, at, ChannelFact::Ended(Ending::Closed));
    }
    assert_eq!(page.report().request.format, Format::OpenaiChat);
}

#[test]
fn other_work_on_the_models_route_gets_no_report_beside_the_reply() {
    let mut page = Page::asked();
    page.answer(1015.0, QUESTION, REPLY, &paced(SEA, 1590.0, 25.0));
    let opening = Opening::new(Transport::Fetch, "GET", &format!("{ORIGIN}/v1/chat/completions"));
    let other = page.open(2200.0, Opening { interest: Interest::ProvenRoute, ..opening });
    page.respond(other, 2210.0, "text/event-stream");
    page.on(other, 2215.0, sse(json!({ "rank": 0 })));
    page.on(other, 2220.0, ChannelFact::Ended(Ending::Closed));
    assert_eq!(page.report().request.format, Format::OpenaiChat);
}

#[test]
fn polls_date_each_piece_by_the_first_that_held_it() {
    let mut page = Page::asked();
    page.request(1015.0, "POST", "/jobs", Some(QUESTION));
    page.on(1, 1020.0, ChannelFact::Ended(Ending::Closed));
    let mut shown = 0;
    for (at, text) in so_far(&paced(&answer(), 1515.0, 25.0)).into_iter().skip(3).step_by(4) {
        let poll = page.request(at - 5.0, "GET", "/jobs/1", None);
        page.respond(poll, at, "application/json");
        page.on(poll, at, ChannelFact::Whole(json!({ "text": text }).to_string().into_bytes()));
        page.on(poll, at, ChannelFact::Ended(Ending::Closed));
        page.show(at + PAINT, REPLY, &text[std::mem::replace(&mut shown, text.len())..]);
    }
    let report = page.report();
    assert_learned(&report, &answer(), "polls");
    assert_within(report.speed.tokens_per_second, 40.0, 1.0);
}

#[test]
fn markdown_counts_as_it_was_sent_and_the_pages_own_words_do_not() {
    let blocks = [
        (
            "Use **|this|** [|guide|](|https|://|example|.org|/ferry|) to find the boat|:|\n\n",
            "Use this guide to find the boat:",
        ),
        (
            "```|python|\n|print|(|next|_ferry|(|harbor|))|\n|```|\n\n",
            "python Copy code print(next_ferry(harbor))",
        ),
        ("1|. Walk down to the harbor|\n", "Walk down to the harbor"),
        ("2|. Wait for the first boat.", "Wait for the first boat."),
    ];
    let mut page = Page::asked();
    let (socket, mut at) = (page.socket(), 1590.0);
    for (place, (source, rendered)) in (REPLY..).zip(blocks) {
        let pieces = paced(source, at, 25.0);
        page.carry(socket, &pieces, |text| message(json!({ "token": text })));
        let mut rest = rendered;
        for (at, text) in &pieces {
            let word = text.trim_matches(|c: char| !c.is_alphabetic());
            let Some(end) = rest.find(word).filter(|_| {
                !word.is_empty() && !["https", "example", "org", "ferry"].contains(&word) || *text == "_ferry"
            }) else {
                continue;
            };
            let (now, later) = rest.split_at(end + word.len());
            page.show(at + PAINT, place, now);
            rest = later;
        }
        at = pieces.last().unwrap().0 + 25.0;
        page.show(at - 25.0 + PAINT, place, rest);
    }
    assert_learned(&page.report(), &blocks.map(|block| block.0).concat().replace('|', ""), "markdown");
}

#[test]
fn a_page_that_types_slower_than_the_wire_keeps_the_models_rate() {
    let mut page = Page::asked();
    let socket = page.socket();
    page.carry(socket, &paced(&answer(), 1590.0, 10.0), |text| message(json!({ "token": text })));
    let letters = answer().into_bytes();
    page.draw(
        REPLY,
        &letters
            .chunks(3)
            .enumerate()
            .map(|(index, part)| (1590.0 + 16.0 * index as f64, String::from_utf8_lossy(part).into_owned()))
            .collect(),
    );
    let report = page.report();
    assert_eq!((headline(&report), report.tokens.answer), (Some(600.0), Some(TokenCount(52))));
    assert_within(report.speed.tokens_per_second, 100.0, 1.0);
    assert_within(report.screen.unwrap().tokens_per_second, 35.0, 3.0);
}

#[test]
fn the_same_answer_to_a_second_question_is_learned_again() {
    let mut page = Page::asked();
    let socket = page.socket();
    page.send(4000.0, "Say that again", 3);
    page.on(socket, 4020.0, ChannelFact::Sent("Say that again".into()));
    for (place, first_at) in [(REPLY, 1590.0), (4, 4590.0)] {
        let pieces = paced(&answer(), first_at, 25.0);
        page.carry(socket, &so_far(&pieces), |text| message(json!({ "text": text })));
        page.draw(place, &pieces);
    }
    let [first, second] = &page.reports()[..] else { panic!() };
    assert_learned(first, &answer(), "first");
    assert_learned(second, &answer(), "second");
}

#[test]
fn a_control_that_tells_the_server_and_ends_the_text_is_a_stop() {
    let mut page = Page::asked();
    let (socket, pieces) = (page.socket(), paced(SEA, 1590.0, 25.0)[..12].to_vec());
    page.carry(socket, &pieces, |text| message(json!({ "token": text })));
    page.draw(REPLY, &pieces);
    page.act(1850.0, ActionKind::Control, "");
    assert_eq!(page.report().outcome, Outcome::Unknown);
    page.on(socket, 1851.0, ChannelFact::Sent(json!({ "op": 9 }).to_string()));
    let report = page.report();
    assert_eq!((report.outcome, headline(&report)), (Outcome::Aborted, Some(600.0)));
}

#[test]
fn a_page_that_closes_its_channel_at_a_last_message_has_heard_the_end() {
    let mut page = Page::asked();
    let (socket, pieces) = (page.socket(), paced(SEA, 1590.0, 25.0));
    let patch =
        |op, path, value: &str| message(json!({ "ops": [{ "op": op, "path": path, "value": value }] }));
    page.carry(socket, &pieces, |text| patch("append", "/messages/0/text", text));
    page.draw(REPLY, &pieces);
    let last_at = pieces.last().unwrap().0;
    page.on(socket, last_at + 1.0, patch("replace", "/state", "idle"));
    page.on(socket, last_at + 2.0, ChannelFact::Ended(Ending::Aborted));
    assert_eq!(page.report().outcome, Outcome::Complete);
}

/// Streams the pieces over a socket, draws them, and sends each of `then` so long after the last.
fn report_of(
    pieces: &Timed,
    wrap: impl Fn(&str) -> ChannelFact,
    then: &[(f64, serde_json::Value)],
) -> Report {
    let mut page = Page::asked();
    let socket = page.socket();
    page.carry(socket, pieces, wrap);
    page.draw(REPLY, pieces);
    let end = pieces[pieces.len() - 1].0;
    then.iter().for_each(|(after, data)| page.on(socket, end + after, message(data)));
    page.report()
}

#[test]
fn a_failure_counts_whatever_the_app_calls_its_type() {
    let failure = [(20.0, json!({ "t": "error", "d": "The model is overloaded." }))];
    let wrap = |text: &str| message(json!({ "t": "say", "d": text }));
    let report = report_of(&paced(SEA, 1590.0, 20.0), wrap, &failure);
    assert_eq!(
        (report.outcome, report.tokens.answer),
        (Outcome::Error, Some(TokenCount(tokenize(SEA).len() as u32)))
    );
}

#[test]
fn heartbeats_do_not_keep_an_answer_open() {
    let beats: Vec<_> =
        (1..60).map(|beat| (f64::from(beat) * 1000.0, json!([beat.to_string(), "reply", {}]))).collect();
    let timing = report_of(&paced(SEA, 1590.0, 20.0), |text| message(json!({ "text": text })), &beats).timing;
    assert_eq!(timing.end_ms, timing.last_output_ms);
}

#[test]
fn a_first_piece_that_is_a_whole_line_is_part_of_the_answer() {
    let text = [
        "## The way to the island\n\n",
        "The ferry left the harbor",
        " at dawn and reached",
        " the island well before",
        " the first rain fell.",
    ];
    let pieces = (0..).map(|index| 1590.0 + f64::from(index) * 100.0).zip(text.map(String::from)).collect();
    assert_learned(
        &report_of(&pieces, |text| message(json!({ "text": text })), &[]),
        &text.concat(),
        "lines",
    );
}

#[test]
fn the_blocks_of_a_document_are_one_answer_whatever_markup_opens_them() {
    let mut page = Page::asked();
    let (socket, first, second) = (page.socket(), paced(SEA, 1590.0, 20.0), paced(LAND, 2000.0, 20.0));
    page.carry(socket, &so_far(&first), |text| message(json!({ "blocks": [{ "md": text }] })));
    page.carry(socket, &so_far(&second), |text| {
        message(json!({ "blocks": [{ "md": SEA }, { "md": format!("1. {text}") }] }))
    });
    page.draw(REPLY, &[first, second].concat());
    let report = page.report();
    assert_eq!((headline(&report), report.tokens.reasoning), (Some(600.0), Some(TokenCount(0))));
}

#[test]
fn a_title_waits_for_a_reply_that_is_drawn_at_its_end_where_the_question_was_not_seen() {
    let mut page = Page::new();
    page.act(1000.0, ActionKind::Suggestion, QUESTION);
    let (channel, pieces) = (page.request(1010.0, "POST", "/ask", Some(QUESTION)), paced(SEA, 1500.0, 150.0));
    page.respond(channel, 1020.0, "text/event-stream");
    page.carry(channel, &pieces, |text| sse(json!({ "text": text })));
    page.on(channel, 4100.0, ChannelFact::Ended(Ending::Closed));
    page.show(4110.0, REPLY, SEA);
    let title = page.ask(1015.0, QUESTION);
    page.stream(title, &paced("Apples for the market", 1100.0, 20.0));
    let position = Some(Position { after: None, ancestors: vec![1, 7], is_aside: true });
    let text = "Apples for the market".into();
    page.change(1200.0, Change { place: 9, text, is_in_view: true, position, ..Change::default() });
    assert_eq!(page.headlines(), [3110.0]);
}

#[test]
fn other_labels_end_a_text_though_its_first_piece_had_labels_of_its_own() {
    let wrap = |text: &str| match text {
        "The" => message(json!({ "p": "/parts/first", "v": text })),
        _ => message(json!({ "v": text })),
    };
    let text = SEA.trim_end_matches('.');
    let status = [(20.0, json!({ "p": "/mood", "v": "calm_and_ready" }))];
    assert_learned(&report_of(&paced(text, 1590.0, 20.0), wrap, &status), text, "patches");
}

#[test]
fn an_error_counts_inside_an_envelope_that_holds_its_events_as_strings() {
    let mut page = Page::asked();
    let (socket, pieces) = (page.socket(), paced(SEA, 1590.0, 25.0));
    let wrap = |event: serde_json::Value| message(json!({ "raw": event.to_string() }));
    page.carry(socket, &pieces, |text| wrap(chunk(text)));
    page.draw(REPLY, &pieces);
    page.on(socket, 2500.0, wrap(json!({ "error": { "message": "Overloaded." } })));
    assert_eq!(page.report().outcome, Outcome::Error);
}

#[test]
fn with_no_bytes_the_wires_figures_are_unknown() {
    let mut page = Page::asked();
    page.draw(REPLY, &paced(&answer(), 1590.0, 25.0));
    let report = page.report();
    assert_eq!((report.request.format, report.request.transport), (Format::Screen, Transport::Screen));
    assert_eq!((headline(&report), report.tokens.answer), (Some(600.0), Some(TokenCount(52))));
    assert_eq!(
        (report.timing.first_output_ms, report.speed.tokens_per_second, report.diagnosis.dominant_phase),
        (None, None, None)
    );
    assert_eq!(report.speed.unavailable, Some(SpeedUnavailable::ScreenOnly));
    let screen = report.screen.unwrap();
    assert_eq!(screen.lag_ms, None);
    assert_within(screen.tokens_per_second, 40.0, 1.0);
}
