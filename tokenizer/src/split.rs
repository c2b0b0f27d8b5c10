//! Cuts text into the pieces that `tiktoken_rs::O200K_BASE_PAT_STR` matches, with no regex engine. No
//! character is read more than a few times, so the time is linear. No token crosses a piece's edge.

use crate::class::{BLOCK, CASELESS, LOWER, MARK, NEWLINE, NUMBER, SPACE, SYMBOL, UPPER};

static INDEX: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/class-index"));
static BLOCKS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/class-blocks"));

const END_OF_TEXT: u8 = 0;
const EITHER_CASE: u8 = CASELESS | MARK;
const WORD: u8 = UPPER | LOWER | EITHER_CASE;

/// The class of the character at `at`, and where the next one starts.
#[inline(always)]
fn read(text: &[u8], at: usize) -> (u8, usize) {
    let bits = |byte: u8, mask: u8, shift: u8| usize::from(byte & mask) << shift;
    let (code, length) = match *text.get(at..).unwrap_or_default() {
        [] => return (END_OF_TEXT, at),
        [ascii @ ..0x80, ..] => return (BLOCKS[usize::from(ascii)], at + 1),
        [a @ 0xc2..0xe0, b @ 0x80..0xc0, ..] => (bits(a, 31, 6) | bits(b, 63, 0), 2),
        [a @ 0xe0..0xf0, b @ 0x80..0xc0, c @ 0x80..0xc0, ..] => {
            (bits(a, 15, 12) | bits(b, 63, 6) | bits(c, 63, 0), 3)
        }
        [a @ 0xf0..0xf5, b @ 0x80..0xc0, c @ 0x80..0xc0, d @ 0x80..0xc0, ..] => {
            (bits(a, 7, 18) | bits(b, 63, 12) | bits(c, 63, 6) | bits(d, 63, 0), 4)
        }
        // Not UTF-8. Every byte is a token, so it can still be counted.
        _ => return (SYMBOL, at + 1),
    };
    let class = INDEX.get(code / BLOCK).map(|&block| BLOCKS[usize::from(block) * BLOCK + code % BLOCK]);
    (class.unwrap_or(SYMBOL), at + length)
}

/// The end of the run of `classes` that starts at `at`.
#[inline(always)]
fn skip(text: &[u8], mut at: usize, classes: u8) -> usize {
    loop {
        let (class, next) = read(text, at);
        if class & classes == 0 {
            return at;
        }
        at = next;
    }
}

/// The end of the piece that starts at `start`, which is inside the text.
#[inline]
pub fn piece_end(text: &[u8], start: usize) -> usize {
    let (first, second_at) = read(text, start);
    if first & WORD != 0 {
        return word_end(text, start);
    }
    if first == NUMBER {
        return number_end(text, second_at);
    }
    let (second, _) = read(text, second_at);
    if first != NEWLINE && second & WORD != 0 {
        word_end(text, second_at)
    } else if first == SYMBOL || (text[start] == b' ' && second == SYMBOL) {
        symbols_end(text, second_at)
    } else {
        blank_end(text, start)
    }
}

/// Capitals, then small letters, then a contraction. Letters with no case and marks pass for either.
fn word_end(text: &[u8], mut at: usize) -> usize {
    let mut after_either_case = None;
    let end = loop {
        match read(text, at) {
            (LOWER, next) => break skip(text, next, LOWER | EITHER_CASE),
            (UPPER, next) => at = next,
            (CASELESS | MARK, next) => (at, after_either_case) = (next, Some(next)),
            // The pattern prefers a word that ends in something small, and gives capitals back to get one.
            _ => break after_either_case.unwrap_or(at),
        }
    };
    end + contraction_length(&text[end..])
}

fn contraction_length(rest: &[u8]) -> usize {
    match rest {
        [b'\'', b's' | b'S' | b't' | b'T' | b'm' | b'M' | b'd' | b'D', ..] => 2,
        [b'\'', b'r' | b'R' | b'v' | b'V', b'e' | b'E', ..] | [b'\'', b'l' | b'L', b'l' | b'L', ..] => 3,
        // The long s, which matches an s when case is ignored.
        [b'\'', 0xc5, 0xbf, ..] => 3,
        _ => 0,
    }
}

/// Up to two more digits.
fn number_end(text: &[u8], second_at: usize) -> usize {
    (0..2).fold(second_at, |at, _| match read(text, at) {
        (NUMBER, next) => next,
        _ => at,
    })
}

fn symbols_end(text: &[u8], at: usize) -> usize {
    let end = skip(text, at, SYMBOL | MARK);
    end + text[end..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n' | b'/')).count()
}

/// Up to the last line break; with none, all but the last space, which goes with what follows it.
fn blank_end(text: &[u8], start: usize) -> usize {
    let (mut at, mut last_at, mut after_newline) = (start, start, None);
    loop {
        match read(text, at) {
            (NEWLINE, next) => (at, after_newline) = (next, Some(next)),
            (SPACE, next) => (last_at, at) = (at, next),
            (class, _) => {
                let keeps_last = class == END_OF_TEXT || last_at == start;
                return after_newline.unwrap_or(if keeps_last { at } else { last_at });
            }
        }
    }
}

/// A wrong cut seldom changes the tokens, so these compare the pieces themselves with the pattern's matches.
#[cfg(test)]
mod tests {
    use super::piece_end;
    use fancy_regex::Regex;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use std::iter::successors;
    use std::sync::LazyLock;

    fn assert_as_pattern(text: &str) {
        static PATTERN: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(tiktoken_rs::O200K_BASE_PAT_STR).unwrap());
        let ends = successors(Some(0), |&at| (at < text.len()).then(|| piece_end(text.as_bytes(), at)));
        let expected = PATTERN.find_iter(text).map(|piece| piece.unwrap().end());
        assert!(ends.skip(1).eq(expected), "{text:?}");
    }

    #[test]
    fn every_code_point() {
        // These neighbours tell every class from every other, and find what may follow an apostrophe.
        for c in '\0'..=char::MAX {
            assert_as_pattern(&format!("a'{c}{c}A!!{c}a{c}1"));
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 10_000,
            rng_seed: RngSeed::Fixed(200),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_order_of_classes(text in "([aAǅʰ字\u{301}1½ \t\u{a0}\r\n/!😀]|'[sStTmMdDſ]|'[rRvVlL][eElL]?){0,24}") {
            assert_as_pattern(&text);
        }
    }
}
