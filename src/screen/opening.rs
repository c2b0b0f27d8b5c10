//! Whether some text on a page is where an answer begins.

use super::AnswerOnScreen;
use super::letters::{Style, common_prefix, contains, is_letter, last};
use super::track::{CONVINCING, Track};

/// After a space, with no label before it, a shorter match is too likely to be chance.
const SHORTEST_IN_MID_TEXT: usize = 6;
/// The least that identifies text from the middle of an answer.
const EXCERPT: usize = 24;
/// Comparing further tells two answers apart no better, and costs more.
const LONGEST_COMPARISON: usize = 1024;
/// How much of the start and of the end of a long text is searched.
const SEARCHED: usize = 1 << 14;

/// Text that a page may show too, and that must not pass for the answer.
#[derive(Debug, Clone, Copy, Default)]
pub struct OtherText<'a> {
    pub prompt: &'a [String],
    pub reasoning: &'a str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Resemblance {
    None,
    /// It begins as the answer does.
    Opening,
    /// It begins as the answer does, but is also one of the prompt's messages, word for word.
    OpeningOrEcho,
    /// It is from further into the answer, whose start may be scrolled away or typeset beyond recognition.
    Excerpt,
}

impl OtherText<'_> {
    fn is_echo(&self, text: &str) -> bool {
        self.prompt.iter().any(|message| message.trim() == text.trim())
    }

    fn holds(&self, letters: &[u8]) -> bool {
        let texts = self.prompt.last().map(String::as_str).into_iter().chain([self.reasoning]);
        texts.into_iter().any(|text| {
            let recent = (text.len().saturating_sub(SEARCHED)..).find_map(|start| text.get(start..));
            contains(&Style::Rendered.letters(recent.unwrap_or_default()), letters)
        })
    }
}

/// A place in a page's text where a word begins.
struct WordStart {
    byte: usize,
    letter: usize,
    /// Nothing stands before it on its line, or only a label such as "Assistant:".
    leads: bool,
}

impl Track {
    /// Calls `visit` with each word of `text`, and with how many letters from there on are the answer's first.
    fn scan(&self, text: &str, visit: &mut dyn FnMut(WordStart, usize, usize)) {
        let letters = self.style.letters(text);
        let opening = self.letters.get(..LONGEST_COMPARISON).unwrap_or(&self.letters);
        let (mut letter, mut in_word, mut leads) = (0, false, true);
        for (byte, c) in text.char_indices() {
            let is_kept = self.style.keeps(c);
            if is_kept && !(in_word && c.is_ascii()) {
                let rest = letters.get(letter..).unwrap_or_default();
                visit(WordStart { byte, letter, leads }, common_prefix(rest, opening), rest.len());
            }
            letter += if is_kept { c.len_utf8() } else { 0 };
            leads = !is_letter(c) && (leads || matches!(c, ':' | '：' | '\n' | '>' | ']'));
            in_word = is_letter(c);
        }
    }

    fn opens_in(&self, text: &str, before: &str) -> bool {
        let old = self.style.letters(before);
        let new_from = if self.style.letters(text).starts_with(&old) { old.len() } else { 0 };
        let trails_off = text.trim_end().ends_with('…') || text.trim_end().ends_with("...");
        let mut found = false;
        self.scan(text, &mut |word, agreed, rest| {
            let leads = word.leads || word.letter == new_from;
            let is_all_of_it = agreed == rest && (leads || agreed >= SHORTEST_IN_MID_TEXT);
            // "Thinking…" is a spinner, even if the answer begins with that word.
            let is_plausible = is_all_of_it && (!trails_off || agreed == self.letters.len());
            found |= word.letter >= new_from && (agreed >= CONVINCING || is_plausible);
        });
        found
    }

    fn holds(&self, letters: &[u8]) -> bool {
        let start = self.letters.get(..SEARCHED).unwrap_or(&self.letters);
        contains(start, letters) || contains(last(&self.letters, SEARCHED), letters)
    }
}

impl AnswerOnScreen {
    /// Judges a text node that has just appeared, or whose text was `before` until now.
    pub fn resemblance(&self, text: &str, before: &str, other: OtherText) -> Resemblance {
        // An echo does not grow, so a node that was mistaken for one is judged afresh.
        let before = if other.is_echo(before) { "" } else { before };
        let letters = Style::Rendered.letters(text);
        let tail = last(&letters, 2 * EXCERPT);
        let is_ours =
            || self.tracks.iter().any(|track| track.holds(last(&track.style.letters(text), 2 * EXCERPT)));
        if self.tracks.iter().any(|track| track.opens_in(text, before)) {
            return match other.is_echo(text) {
                true if is_ours() => Resemblance::OpeningOrEcho,
                _ if !is_ours() && other.holds(tail) => Resemblance::None,
                _ => Resemblance::Opening,
            };
        }
        let has_changed = letters != Style::Rendered.letters(before);
        if letters.len() >= EXCERPT && has_changed && is_ours() && !other.holds(tail) {
            return Resemblance::Excerpt;
        }
        Resemblance::None
    }

    /// How many bytes of letters agree with the answer's start, from a word in `text` on into `following`.
    pub fn agreement(&self, text: &str, following: &str) -> usize {
        let joined = [text, following].concat();
        let mut most = 0;
        for track in &self.tracks {
            track.scan(&joined, &mut |word, agreed, _| {
                if word.byte < text.len() {
                    most = most.max(agreed);
                }
            });
        }
        most
    }

    /// Whether a match is beyond chance: long, or longer than when first seen, or all of a finished answer.
    pub fn is_convincing(&self, agreement: usize, at_first: usize, has_ended: bool) -> bool {
        let is_whole =
            has_ended && agreement > 0 && self.tracks.iter().any(|track| track.letters.len() == agreement);
        agreement >= CONVINCING.min(at_first + SHORTEST_IN_MID_TEXT / 2) || is_whole
    }
}
