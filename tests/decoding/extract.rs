//! House formats.

use crate::heard::*;
use streamgauge::dialect::{Decoder, Event, Extracted, Hints, Sink};
use streamgauge::report::Format;

/// Takes events named `say` as answer text.
#[derive(Default)]
struct House {
    heard: Heard,
    offered: Vec<String>,
}

impl Sink for House {
    fn event(&mut self, event: Event<'_>) {
        self.heard.event(event);
    }

    fn extract(&mut self, data: &str, event: Option<&str>) -> Option<Extracted> {
        self.offered.push(data.into());
        (event == Some("say")).then(|| answer(data, false))
    }
}

fn answer(text: &str, cumulative: bool) -> Extracted {
    Extracted { answer: Some(text.into()), cumulative, ..Extracted::default() }
}

fn told(messages: impl IntoIterator<Item = Extracted>) -> Heard {
    let (mut decoder, mut heard) = (Decoder::new("", EXPECTED), Heard::default());
    messages.into_iter().for_each(|message| decoder.extracted(&message, &mut heard));
    assert_eq!((decoder.format(), decoder.needs_end_event()), (Format::Custom, false));
    heard
}

#[test]
fn extract_wins_and_what_it_declines_is_read_as_usual() {
    let body = format!("event: say\ndata: a\n\ndata: {}\n\ndata: noise\n\n", chat("b"));
    let (mut decoder, mut house) =
        (Decoder::new(SSE, Hints { expected: true, extract: true }), House::default());
    decoder.push(body.as_bytes(), &mut house);
    assert_eq!((decoder.format(), &*house.heard.answer, house.offered.len()), (Format::Custom, "ab", 3));
}

#[test]
fn extract_is_not_called_unless_given() {
    let mut house = House::default();
    Decoder::new(SSE, UNEXPECTED).push(b"event: say\ndata: a\n\n", &mut house);
    assert!(house.offered.is_empty());
}

#[test]
fn cumulative_text_counts_only_where_it_is_new() {
    let heard = told(["é", "é", "é🙂", "", "é", "é🙂!"].map(|text| answer(text, true)));
    assert_eq!(heard.answer, "é🙂!");
    assert_eq!(told([answer("a", false), answer("b", false), answer("abc", true)]).answer, "abc");
    let heard = told(["<th", "<think>a", "<think>a</think>b"].map(|text| answer(text, true)));
    assert_eq!((&*heard.reasoning, &*heard.answer), ("a", "b"));
}

#[test]
fn a_call_lasts_until_its_arguments_close() {
    let call = |text: &str| Extracted { tool_call: Some(text.into()), ..Extracted::default() };
    let heard = told(["", r#"{"a":{"b":"}"}"#, "}", "{}", "", ""].map(call));
    assert_eq!((heard.tool_calls, heard.tool_waits), (4, 2));
    assert_eq!(told([call("ls"), call(" -l"), answer("a", false), call("pwd")]).tool_calls, 2);
}
