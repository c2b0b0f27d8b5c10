use crate::streams::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use streamgauge::meter::{Place, Shown, Sight, Surroundings};
use streamgauge::units::{Millis, TokenCount};

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

const TEXT: &str = "[a-e .\n你好👍é]{0,12}";

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_cut_of_the_same_bytes_gives_the_same_text_and_counts(
        pieces in prop::collection::vec((any::<bool>(), TEXT), 1..20),
        sizes in prop::collection::vec(1..200_usize, 1..20),
    ) {
        let field = |is_answer| if is_answer { "content" } else { "reasoning" };
        let body: String = pieces.iter().map(|(is_answer, text)| delta(json!({ field(*is_answer): text }))).collect();
        let joined = |wanted| pieces.iter().filter(|piece| piece.0 == wanted).map(|piece| &*piece.1).collect::<String>();

        let whole = recording(&vec![(1.0, body.clone() + DONE)], 1e6);
        let mut cut = recording(&vec![], 1e6);
        let mut rest = &whole.chunks[0].1[..];
        for (index, &size) in sizes.iter().cycle().enumerate() {
            let Some(read) = rest.split_off(..size.min(rest.len())).filter(|read| !read.is_empty()) else { break };
            cut.chunks.push((Millis(index as f64), read.to_vec()));
        }

        let mut texts = Vec::new();
        let report = cut.analyze_with(|text| {
            texts.push(text.to_owned());
            tokenize(text)
        });
        prop_assert_eq!(&texts[..2], &[joined(true), joined(false)]);
        let count = |text: String| Some(TokenCount(tokenize(&text).len() as u32));
        prop_assert_eq!((report.tokens.answer, report.tokens.reasoning), (count(joined(true)), count(joined(false))));
        prop_assert_eq!(Some(report.trace.chunks.iter().map(|chunk| chunk.2).sum()), report.tokens.output);
        prop_assert_eq!(cut.analyze().tokens.output, whole.analyze().tokens.output);
    }

    #[test]
    fn phases_add_up_to_the_whole_wait(steps in prop::array::uniform7(0..3000_u32)) {
        let [page, earlier, server, thinking, streaming, first_render, rendering] = steps.map(|step| f64::from(step) / 10.0);
        let answer_at = server + thinking;
        let meter = finished(&vec![
            (server, delta(json!({ "reasoning": "Hm" }))),
            (answer_at, answer("Some words")),
            (answer_at + streaming, answer(" and more.")),
        ]);
        let first = Millis(answer_at + first_render).rounded();
        let last = Millis(first.0.max(answer_at + streaming) + rendering).rounded();
        let place = Place { index: 1, action: Millis(-page - earlier), first_request: Millis(-earlier), role: None, has_headline: true };
        let report = counted(&meter, &Surroundings { place: Some(place), sight: Sight::Seen(Shown { first, last: Some(last), ..Shown::default() }), ..Surroundings::default() });
        let total: Millis = report.diagnosis.phases.iter().map(|phase| phase.duration_ms).sum();
        prop_assert_eq!(total.rounded(), (last - place.action).rounded());
        prop_assert!(report.diagnosis.phases.iter().all(|phase| phase.duration_ms >= Millis::ZERO));
    }
}
