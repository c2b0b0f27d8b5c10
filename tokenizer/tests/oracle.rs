//! Stock tiktoken-rs, with its regex engine and its own copy of the vocabulary, is the oracle.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use std::sync::{LazyLock, Mutex, PoisonError};
use streamgauge_tokenizer::{Job, Tokenizer};
use tiktoken_rs::o200k_base_singleton as stock;

const ORDINARY_TOKENS: u32 = 199_998;

fn ends(text: &[u8]) -> Vec<u32> {
    static TOKENIZER: LazyLock<Mutex<Tokenizer>> = LazyLock::new(Mutex::default);
    let mut tokenizer = TOKENIZER.lock().unwrap_or_else(PoisonError::into_inner);
    let mut job = Job::new(text.to_vec());
    while !tokenizer.step(&mut job) {}
    job.ends().to_vec()
}

fn spelling(rank: u32) -> Vec<u8> {
    stock().decode_bytes(&[rank]).unwrap()
}

fn assert_as_stock(text: &str) {
    let mut end = 0;
    let expected = stock().encode_ordinary(text).into_iter().map(|rank| {
        end += spelling(rank).len() as u32;
        end
    });
    assert_eq!(ends(text.as_bytes()), expected.collect::<Vec<_>>(), "{text:?}");
}

#[test]
fn every_token_of_the_vocabulary() {
    for rank in 0..ORDINARY_TOKENS {
        assert_as_stock(&String::from_utf8_lossy(&spelling(rank)));
    }
}

#[test]
fn long_runs_of_one_character() {
    for character in " \n\t-=*/.#_a0Aé─　的😀".chars() {
        for length in (120..140).chain([255, 256, 257, 1000, 3001]) {
            let run = character.to_string().repeat(length);
            assert_as_stock(&format!("{run}x {run}"));
        }
    }
}

#[test]
fn a_step_covers_little_even_inside_one_huge_piece() {
    let mut tokenizer = Tokenizer::default();
    let mut job = Job::new(b"unbroken".repeat(20_000));
    let mut covered = 0;
    while !tokenizer.step(&mut job) {
        let end = job.ends().last().copied().unwrap_or(0);
        assert!(end - covered < 2000);
        covered = end;
    }
    assert!(covered > 158_000);
}

fn any_token() -> impl Strategy<Value = String> {
    (0..ORDINARY_TOKENS).prop_map(|rank| String::from_utf8_lossy(&spelling(rank)).into_owned())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(200),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_characters(characters in prop::collection::vec(any::<char>(), 0..100)) {
        assert_as_stock(&String::from_iter(characters));
    }

    #[test]
    fn any_tokens_side_by_side(tokens in prop::collection::vec(any_token(), 0..60)) {
        assert_as_stock(&tokens.concat());
    }

    /// Few letters make many rival merges, which is when a window's last tokens have to be taken back.
    #[test]
    fn pieces_longer_than_a_window(
        text in select(&["[ab]", "[aeinrst]", "[-=*]", "( {1,90}|\t|\n)", "(-{1,70}|=)", "[的一是人彩票天]", "[ก-ฮ]"][..])
            .prop_flat_map(|unit| prop::string::string_regex(&format!("{unit}{{30,400}}")).unwrap())
    ) {
        assert_as_stock(&text);
    }

    #[test]
    fn bytes_that_are_not_utf8_are_all_covered(bytes in prop::collection::vec(any::<u8>(), 1..300)) {
        let ends = ends(&bytes);
        prop_assert!(ends.is_sorted_by(|a, b| a < b));
        prop_assert_eq!(ends.last(), Some(&(bytes.len() as u32)));
    }
}
