//! What holds for any input.

use crate::cases::fixtures;
use crate::heard::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::json;
use streamgauge::dialect::prompt_texts;
use streamgauge::wire::socket_io;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Bytes that mean something to one of the parsers, or any at all.
fn fragment() -> impl Strategy<Value = Vec<u8>> {
    let telling = [
        "\n",
        "\r",
        "\n\n",
        "data:",
        "id:1",
        "0:",
        "{",
        "}",
        "[",
        "]",
        "\"",
        "\\",
        "\\ud83d",
        "\0",
        "<think>",
        "</think>",
        "<|channel|>",
        "<|message|>",
        "`",
        "▌",
        "é",
        "null",
    ];
    prop_oneof![3 => select(telling.to_vec()).prop_map(Vec::from), 1 => prop::collection::vec(any::<u8>(), 0..4)]
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_text_comes_out_as_it_went_in(pieces in prop::collection::vec(prop::collection::vec(any::<char>(), 0..8), 1..8)) {
        let pieces: Vec<String> = pieces.iter().map(String::from_iter).collect();
        assert_eq!(hear(pieces.iter().map(|piece| chat(piece))).answer, pieces.concat());
    }

    #[test]
    fn noise_reads_the_same_however_cut(fragments in prop::collection::vec(fragment(), 0..40)) {
        let body = fragments.concat();
        for content_type in [SSE, "application/json"] {
            Heard::however_cut(content_type, EXPECTED, &body);
        }
        let text = String::from_utf8_lossy(&body);
        prompt_texts(&text);
        socket_io::unwrap(&format!("42{text}"));
    }

    #[test]
    fn a_damaged_stream_reads_the_same_however_cut(
        (content_type, mut body) in select(fixtures()),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, fragment()), 1..6),
    ) {
        for (place, removed, inserted) in edits {
            let start = place.index(body.len() + 1);
            body.splice(start..body.len().min(start + removed), inserted);
        }
        Heard::however_cut(&content_type, EXPECTED, body);
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn interleaved_artifacts_count_once_whether_appended_to_or_replaced(
        steps in prop::collection::vec((0usize..3, "[a é🙂\n]{0,4}", any::<bool>()), 1..30),
    ) {
        let mut texts = [String::new(), String::new(), String::new()];
        let events = steps.iter().map(|(id, piece, appends)| {
            texts[*id] += piece;
            let artifact = json!({ "artifactId": id, "parts": [{ "text": if *appends { piece } else { &texts[*id] } }] });
            json!({ "contextId": "c", "append": appends, "artifact": artifact })
        });
        let heard = Heard::of(SSE, EXPECTED, [sse(events).as_bytes()]);
        prop_assert_eq!(heard.answer, steps.iter().map(|step| &*step.1).collect::<String>());
    }
}
