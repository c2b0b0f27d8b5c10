//! The estimate against stock tiktoken-rs, on answers written for this test. None of them was fitted to.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use streamgauge::estimate::{Estimator, estimate_tokens};
use streamgauge::units::TokenCount;

/// Answers, each after a line `=== name`.
const ANSWERS: &str = include_str!("estimate-answers.txt");

fn ratio_to_exact(text: &str) -> f64 {
    f64::from(estimate_tokens(text).0)
        / tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len() as f64
}

/// These are short, and about one short answer in ten misses by over a tenth. Here it is the Chinese one.
#[test]
fn all_but_one_answer_are_within_a_tenth() {
    let answers: Vec<_> = ANSWERS.split("=== ").filter_map(|answer| answer.split_once('\n')).collect();
    assert_eq!(answers.len(), 13);
    let errors = answers.iter().map(|(name, text)| (name, (ratio_to_exact(text.trim()) - 1.0).abs()));
    let misses: Vec<_> = errors.filter(|(_, error)| *error > 0.1).collect();
    assert!(misses.len() <= 1 && misses.iter().all(|(_, error)| *error < 0.15), "{misses:?}");
}

#[test]
fn other_text_is_within_a_half() {
    for text in [
        "تعتمد سرعة الإجابة على حجم النموذج وعلى عدد المستخدمين في الوقت نفسه.",
        "उत्तर की गति मॉडल के आकार और एक साथ जुड़े लोगों की संख्या पर निर्भर करती है।",
        "ความเร็วของคำตอบขึ้นอยู่กับขนาดของโมเดลและจำนวนผู้ใช้ในเวลาเดียวกัน",
        "Tốc độ trả lời phụ thuộc vào kích thước mô hình và số người dùng cùng lúc.",
        "All done! 🎉 Tests pass ✅ and the release is on its way 🚀 Thanks 🙏",
        r"So \( x = \frac{-b \pm \sqrt{b^2 - 4ac}}{2a} \), and \( x_1 + x_2 = -\frac{b}{a} \).",
        "3.14159265358979, 2.71828182845904, 1.41421356237309, 20240131, 65535",
    ] {
        let ratio = ratio_to_exact(text);
        assert!((0.5..=1.5).contains(&ratio), "{ratio} for {text}");
    }
}

#[test]
fn no_text_is_no_tokens() {
    assert_eq!(estimate_tokens(""), TokenCount(0));
}

#[test]
fn a_long_run_is_at_least_its_longest_tokens() {
    for character in [" ", "-", "\n", "a"] {
        assert!(estimate_tokens(&character.repeat(128_000)) >= TokenCount(1000));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(200),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_never_falls_and_ignores_cuts(parts in prop::collection::vec("(?s).{1,9}|[a-z ]{1,20}", 1..30)) {
        let mut estimator = Estimator::default();
        let mut before = TokenCount(1);
        for part in &parts {
            estimator.push(part);
            prop_assert!(estimator.tokens() >= before);
            before = estimator.tokens();
        }
        prop_assert_eq!(before, estimate_tokens(&parts.concat()));
    }
}
