use crate::page::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use streamgauge::meter::Ending;
use streamgauge::session::{ChannelFact, Fact, Observation};

const MARKUP: &str = "([a-c1. \n`<>/&;!\"$*):(\\[\\]{}你👍]|ferry|harbor|</p>|&lt;/){0,24}";

fn chat(is_learned: bool) -> Page {
    let mut page = Page::asked();
    let pieces = paced(&format!("{SEA} 你好|。 {LAND}"), 1290.0, 20.0);
    if is_learned {
        let channel = page.request(1010.0, "POST", "/ask", Some(QUESTION));
        page.respond(channel, 1020.0, "text/event-stream");
        page.carry(channel, &pieces, |text| sse(json!([["append", text]])));
        page.on(channel, 2100.0, ChannelFact::Ended(Ending::Closed));
        page.draw(REPLY, &pieces);
    } else {
        page.answer(1010.0, QUESTION, REPLY, &pieces);
    }
    page
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_batching_gives_the_same_report(is_learned: bool, batch_ms in 1.0..600.0_f64) {
        let mut page = chat(is_learned);
        let expected = page.report();
        page.batch_ms = batch_ms;
        prop_assert_eq!(page.report(), expected);
    }

    #[test]
    fn any_cut_of_the_bytes_gives_the_same_report(is_learned: bool, size in 1..90_usize) {
        let mut page = chat(is_learned);
        let expected = page.report();
        let cut = |observation: Observation| match observation {
            Observation(at, Fact::Channel(id, ChannelFact::Bytes(bytes))) => {
                bytes.chunks(size).map(|part| Observation(at, Fact::Channel(id, ChannelFact::Bytes(part.to_vec())))).collect()
            }
            other => vec![other],
        };
        page.log = page.log.into_iter().flat_map(cut).collect();
        prop_assert_eq!(page.report(), expected);
    }

    #[test]
    fn an_answer_shown_as_it_is_written_is_found_to_its_end(texts in prop::collection::vec(MARKUP, 1..8)) {
        let mut page = Page::asked();
        let texts = [vec![SEA.to_owned()], texts, vec![" That is all there is".to_owned()]].concat();
        let pieces: Timed = (0..).map(|index| 1290.0 + 20.0 * f64::from(index)).zip(texts).collect();
        page.answer(1010.0, QUESTION, REPLY, &pieces);
        let report = page.report();
        prop_assert_eq!(headline(&report), Some(300.0));
        prop_assert_eq!(report.timing.last_visible_ms.map(|at| at.0), report.timing.last_output_ms.map(|at| at.0 + PAINT));
    }

    #[test]
    fn no_mix_of_messages_and_frames_panics_or_gives_two_headlines(
        steps in prop::collection::vec((0..5_u8, 0..4_u32, MARKUP, prop::collection::vec(any::<u8>(), 0..40)), 1..60),
    ) {
        let mut page = Page::asked();
        let (socket, mut sent) = (page.socket(), String::new());
        for (index, (kind, place, text, bytes)) in steps.into_iter().enumerate() {
            let at = 1100.0 + 30.0 * index as f64;
            sent.push_str(&text);
            match kind {
                0 => page.on(socket, at, message(&text)),
                1 => page.on(socket, at, message(json!({ "text": sent }))),
                2 => page.on(socket, at, ChannelFact::Whole([bytes, text.clone().into_bytes()].concat())),
                3 => page.on(socket, at, message(chunk(&text))),
                _ => page.replace(at, REPLY + place, &sent, ""),
            }
            page.show(at + PAINT, REPLY + place / 3, &text);
        }
        prop_assert!(page.headlines().len() <= 1);
    }
}
