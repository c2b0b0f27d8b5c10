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

/// The part of a piece that a scan is in.
#[derive(Clone, Copy)]
enum State {
    Start,
    /// A word is capitals, small letters, then a contraction. Caseless letters and marks pass for either.
    Capitals {
        after_either_case: Option<usize>,
    },
    SmallLetters,
    Symbols,
    /// Line breaks and slashes after symbols.
    SymbolsTail,
    Blank {
        start: usize,
        last_at: usize,
        after_newline: Option<usize>,
    },
}

/// Finds the end of one piece. It can stop and go on, since one piece may be megabytes long.
pub struct Scan {
    at: usize,
    state: State,
}

impl Scan {
    /// `start` is inside the text.
    pub fn new(start: usize) -> Self {
        Self { at: start, state: State::Start }
    }

    /// The piece's end, or `None` if about `bytes` more bytes did not reach it.
    #[inline(always)]
    pub fn resume(&mut self, text: &[u8], bytes: usize) -> Option<usize> {
        let Self { mut at, mut state } = *self;
        let pause_at = at + bytes;
        while at < pause_at {
            let (class, next) = read(text, at);
            state = match state {
                State::Start => match class {
                    NUMBER => return Some(number_end(text, next)),
                    LOWER => State::SmallLetters,
                    _ if class & WORD != 0 => {
                        State::Capitals { after_either_case: (class != UPPER).then_some(next) }
                    }
                    _ => match read(text, next).0 {
                        second if class != NEWLINE && second & WORD != 0 => {
                            State::Capitals { after_either_case: None }
                        }
                        second if class == SYMBOL || (text[at] == b' ' && second == SYMBOL) => State::Symbols,
                        _ => State::Blank {
                            start: at,
                            last_at: at,
                            after_newline: (class == NEWLINE).then_some(next),
                        },
                    },
                },
                State::Capitals { after_either_case } => match class {
                    LOWER => State::SmallLetters,
                    UPPER => state,
                    CASELESS | MARK => State::Capitals { after_either_case: Some(next) },
                    // The pattern prefers a word that ends in something small, and gives capitals back for one.
                    _ => return Some(with_contraction(text, after_either_case.unwrap_or(at))),
                },
                State::SmallLetters if class & (LOWER | EITHER_CASE) != 0 => state,
                State::SmallLetters => return Some(with_contraction(text, at)),
                State::Symbols if class & (SYMBOL | MARK) != 0 => state,
                State::Symbols | State::SymbolsTail => match text.get(at) {
                    Some(b'\r' | b'\n' | b'/') => State::SymbolsTail,
                    _ => return Some(at),
                },
                State::Blank { start, last_at, after_newline } => match class {
                    NEWLINE => State::Blank { start, last_at, after_newline: Some(next) },
                    SPACE => State::Blank { start, last_at: at, after_newline },
                    // Up to the last line break; with none, the last space goes with what follows it.
                    END_OF_TEXT => return after_newline.or(Some(at)),
                    _ => return after_newline.or(Some(if last_at == start { at } else { last_at })),
                },
            };
            at = next;
        }
        *self = Self { at, state };
        None
    }
}

fn with_contraction(text: &[u8], word_end: usize) -> usize {
    let length = match text[word_end..] {
        [b'\'', b's' | b'S' | b't' | b'T' | b'm' | b'M' | b'd' | b'D', ..] => 2,
        [b'\'', b'r' | b'R' | b'v' | b'V', b'e' | b'E', ..] | [b'\'', b'l' | b'L', b'l' | b'L', ..] => 3,
        // The long s, which matches an s when case is ignored.
        [b'\'', 0xc5, 0xbf, ..] => 3,
        _ => 0,
    };
    word_end + length
}

/// Up to two more digits.
fn number_end(text: &[u8], second_at: usize) -> usize {
    (0..2).fold(second_at, |at, _| match read(text, at) {
        (NUMBER, next) => next,
        _ => at,
    })
}

/// A wrong cut seldom changes the tokens, so these compare the pieces themselves with the pattern's matches.
#[cfg(test)]
mod tests {
    use super::Scan;
    use fancy_regex::Regex;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use std::iter::{repeat_with, successors};
    use std::sync::LazyLock;

    /// Pauses after every character, which is the hardest way to scan.
    fn piece_end(text: &[u8], start: usize) -> usize {
        let mut scan = Scan::new(start);
        repeat_with(|| scan.resume(text, 1)).flatten().next().unwrap()
    }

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
