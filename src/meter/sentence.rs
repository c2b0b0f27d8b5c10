//! Where sentences end, as a speech synthesiser would cut them.

use crate::screen::letters::is_letter;

const ABBREVIATIONS: [&str; 12] =
    ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sr", "Jr", "vs", "Mme", "bzw", "ca"];
const LONGEST_ABBREVIATION: usize = 4;

/// Finds the ends of sentences in text that comes a character at a time.
#[derive(Debug, Default, Clone)]
pub struct SentenceEnds {
    /// The start of the word being read.
    word: String,
    has_letters: bool,
    /// A stop that ends the sentence if white space follows, which "3.14" and "a.out" lack.
    after_stop: bool,
}

impl SentenceEnds {
    /// True when the text before this character, or up to it, is a complete sentence.
    pub fn push(&mut self, c: char) -> bool {
        let ended = match c {
            // These scripts put no space after a stop.
            '。' | '！' | '？' | '｡' | '।' | '\n' => self.has_letters,
            ' ' | '\t' | '\r' | '\u{a0}' => self.after_stop,
            _ => false,
        };
        match c {
            '.' => self.after_stop |= self.has_letters && !self.is_abbreviation(),
            '!' | '?' | '…' | '؟' => self.after_stop = self.has_letters,
            '"' | '\'' | '”' | '’' | '»' | ')' | '*' | '_' => {}
            _ => self.after_stop = false,
        }
        if c.is_ascii_alphabetic() || (!c.is_ascii() && is_letter(c)) {
            self.has_letters = true;
            if self.word.len() <= LONGEST_ABBREVIATION {
                self.word.push(c);
            }
        } else {
            self.word.clear();
        }
        self.has_letters &= !ended;
        self.after_stop &= !ended;
        ended
    }

    /// Whether the text would be a complete sentence if it ended here.
    pub fn is_at_stop(&self) -> bool {
        self.after_stop
    }

    /// Whether `text` surely stops inside a sentence: on a word or a comma, or before it has begun.
    pub fn breaks_off(text: &str) -> bool {
        text.trim_ascii_end().chars().next_back().is_none_or(|last| is_letter(last) || last == ',')
    }

    /// A single letter is an initial, or part of "e.g.".
    fn is_abbreviation(&self) -> bool {
        self.word.len() == 1 || ABBREVIATIONS.contains(&self.word.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_sentence(text: &str) -> Option<&str> {
        let mut ends = SentenceEnds::default();
        let (at, c) = text.char_indices().find(|&(_, c)| ends.push(c))?;
        Some(text[..at + c.len_utf8()].trim_end())
    }

    #[test]
    fn cuts_latin_and_cjk_text() {
        for (text, sentence) in [
            ("Hello there. More", "Hello there."),
            ("Pi is 3.14 or so! Yes", "Pi is 3.14 or so!"),
            ("Dr. J. Smith, e.g. here, left. Then", "Dr. J. Smith, e.g. here, left."),
            ("1. Open it. 2. Close it", "1. Open it."),
            ("He said \"go.\" Then", "He said \"go.\""),
            ("It was 1999. Then", "It was 1999."),
            ("\n# Title\nText", "\n# Title"),
            ("你好，世界。再见", "你好，世界。"),
            ("本当ですか？はい", "本当ですか？"),
        ] {
            assert_eq!(first_sentence(text), Some(sentence));
        }
        assert_eq!(first_sentence("see example.com for more"), None);
    }
}
