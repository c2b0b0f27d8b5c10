use crate::support::*;
use streamgauge::Report;
use streamgauge::browser::{Output, Turn};
use streamgauge::report::VisibleUnavailable;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::wasm_bindgen_test;
use web_sys::{Element, Event};

/// An element at the top of the page. The last `<p>` of `html` is for the answer.
struct Chat(Element);

impl Chat {
    fn new(html: &str) -> Self {
        let document = window().document().unwrap();
        let chat = document.create_element("div").unwrap();
        chat.set_inner_html(html);
        document.query_selector("body").unwrap().unwrap().prepend_with_node_1(&chat).unwrap();
        Self(chat)
    }

    fn bubble(&self) -> Element {
        self.0.query_selector("p:last-of-type").unwrap().unwrap()
    }
}

impl Drop for Chat {
    fn drop(&mut self) {
        self.0.remove();
    }
}

fn send() -> Event {
    Event::new("submit").unwrap()
}

/// `draw` gets all of the answer so far.
async fn ask(turn: &Turn, path: &str, mut draw: impl AsyncFnMut(&str)) -> Report {
    let mut answer = turn.fetch(&post(path)).await.unwrap();
    let mut text = String::new();
    while let Some(output) = answer.next().await {
        if let Output::Answer(piece) = output {
            text += &piece;
            draw(&text).await;
        }
    }
    answer.report().await
}

#[wasm_bindgen_test]
async fn the_headline_runs_from_the_send_to_the_first_text_drawn() {
    let (chat, send) = (Chat::new("<p>Thinking…</p>"), send());
    sleep(100).await;
    let mut drawn = Vec::new();
    let report = ask(&Turn::new(&send, &chat.bubble()), "/answer", async |text| {
        sleep(if drawn.is_empty() { 200 } else { 20 }).await;
        chat.bubble().set_text_content(Some(text));
        drawn.push(now() - send.time_stamp());
    })
    .await;

    let timing = report.timing;
    let (headline, action) = (timing.visible_latency_ms.unwrap().0, timing.user_action_ms.unwrap().0);
    let last = timing.last_visible_ms.unwrap().0 - action;
    assert!(action <= -99.0, "{action}");
    assert!(headline >= drawn[0] - 0.01 && headline < drawn[0] + 1000.0, "{headline} for {drawn:?}");
    assert!(last >= drawn[drawn.len() - 1] - 0.01, "{last} for {drawn:?}");
    assert_eq!(report.screen.unwrap().flickers, 0);
}

#[wasm_bindgen_test]
async fn a_whole_conversation_may_be_named_and_drawn_again() {
    let earlier = "<h3>Say hello</h3>";
    let chat = Chat::new(earlier);
    let report = ask(&Turn::new(&send(), &chat.0), "/answer", async |text| {
        chat.0.set_inner_html(&format!("{earlier}<p>{text}<b>▍</b></p>\n<button hidden>Copy</button>"));
    })
    .await;
    assert!(report.timing.last_visible_ms.unwrap() >= report.timing.last_output_ms.unwrap());
    assert_eq!(report.screen.unwrap().flickers, 0);
}

/// The crate's report and the npm package's, of one answer in a box whose `style` is taken off after the last text.
async fn seen_by_both(style: &str, is_taken_off: bool) -> [Report; 2] {
    let chat = Chat::new(&format!("<div style='{style}'><p></p></div>"));
    let from_package = measure_with_package().await;
    let ours = ask(&Turn::new(&send(), &chat.bubble()), "/answer", async |text| {
        chat.bubble().set_text_content(Some(text));
        if text == ANSWER && is_taken_off {
            sleep(100).await;
            chat.0.first_element_child().unwrap().remove_attribute("style").unwrap();
        }
    })
    .await;
    [ours, serde_wasm_bindgen::from_value(JsFuture::from(from_package).await.unwrap()).unwrap()]
}

#[wasm_bindgen_test]
async fn both_recorders_count_hidden_text_from_when_it_shows() {
    for style in [
        "opacity: 0",
        "visibility: hidden",
        "color: transparent",
        "-webkit-text-fill-color: transparent",
        "filter: opacity(0)",
        "width: 1px; height: 1px; overflow: hidden",
    ] {
        for Report { timing, .. } in seen_by_both(style, true).await {
            let wait = timing.first_visible_ms.expect(style) - timing.last_output_ms.unwrap();
            assert!(wait.0 >= 95.0, "{style}: {timing:?}");
        }
    }
}

#[wasm_bindgen_test]
async fn both_recorders_agree_on_what_is_in_view() {
    for (style, unavailable) in [
        ("", None),
        ("color: transparent; background: linear-gradient(red, blue); background-clip: text", None),
        ("height: 0; padding-top: 40px; overflow: auto", Some(VisibleUnavailable::Offscreen)),
        ("margin-top: 200vh", Some(VisibleUnavailable::Offscreen)),
    ] {
        for Report { timing, .. } in seen_by_both(style, false).await {
            assert_eq!(timing.visible_unavailable, unavailable, "{style}");
            assert_eq!(timing.visible_latency_ms.is_some(), unavailable.is_none(), "{style}");
        }
    }
}

#[wasm_bindgen_test]
async fn the_rounds_of_a_tool_call_share_a_turn_and_one_headline() {
    let chat = Chat::new("<p></p>");
    let turn = Turn::new(&send(), &chat.bubble());
    let draw = async |text: &str| chat.bubble().set_text_content(Some(text));
    let reports = [ask(&turn, "/tool", draw).await, ask(&turn, "/answer", draw).await];
    assert_eq!(reports.each_ref().map(|report| report.timing.visible_latency_ms.is_some()), [false, true]);
    let [first, second] = reports.map(|report| report.turn.unwrap());
    assert_eq!((first.id, first.index, second.index), (second.id, 0, 1));
}

#[wasm_bindgen_test]
async fn every_response_gets_a_report() {
    let chat = Chat::new("<p></p>");
    for path in ["/no-content", "/unknown-format", "/lone-envelope"] {
        let draw = async |text: &str| chat.bubble().set_text_content(Some(text));
        let report = ask(&Turn::new(&send(), &chat.bubble()), path, draw).await;
        assert_eq!(report.request.url, Some(url(path)));
    }
}
