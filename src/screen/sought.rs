//! A text that is looked for on the screen, as the letters that a page may make of it.

use super::letters::{contains, first, is_letter, last};
use super::markup::{Markup, has_formula};

/// This much of a text's end shows whether it has only grown.
const ENDING: usize = 8;

/// Letters of a text, and the byte of the text that each of their bytes is.
#[derive(Default)]
pub struct Letters {
    pub bytes: Vec<u8>,
    offsets: Vec<u32>,
}

impl Letters {
    /// The index of the first letter at or after a byte of the text.
    pub fn index_at(&self, offset: usize) -> usize {
        self.offsets.partition_point(|&own| (own as usize) < offset)
    }

    pub fn offset_of(&self, index: usize) -> usize {
        self.offsets[index] as usize
    }

    fn push(&mut self, offset: usize, letter: &[u8]) {
        self.bytes.extend_from_slice(letter);
        self.offsets.extend(offset as u32..(offset + letter.len()) as u32);
    }
}

/// What is left of a text past some byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    Nothing,
    /// Marks, or markup that a page may never show.
    Markup,
    /// A formula or a fenced block, which a page may draw as something else.
    Figure,
    Words,
}

#[derive(Default)]
pub struct Sought {
    pub all: Letters,
    /// Those that are no markup.
    pub visible: Letters,
    markup: Markup,
    length: usize,
    ending: Vec<u8>,
}

impl Sought {
    /// Whether `text` begins with what has been read. A draft is rewritten instead.
    pub fn goes_on_in(&self, text: &str) -> bool {
        text.is_char_boundary(self.length) && first(text.as_bytes(), self.length).ends_with(&self.ending)
    }

    /// Catches up with the text, and says whether it had grown.
    pub fn read(&mut self, text: &str) -> bool {
        let start = std::mem::replace(&mut self.length, text.len());
        if start == text.len() {
            return false;
        }
        for (offset, c) in text[start..].char_indices() {
            let is_markup = self.markup.push(c);
            if is_letter(c) {
                let letter = &text.as_bytes()[start + offset..][..c.len_utf8()];
                self.all.push(start + offset, letter);
                if !is_markup {
                    self.visible.push(start + offset, letter);
                }
            }
        }
        self.ending = last(text.as_bytes(), ENDING).to_vec();
        true
    }

    pub fn rest(&self, text: &str, from: usize) -> Rest {
        let rest = text.as_bytes().get(from..).unwrap_or_default().trim_ascii();
        let has_words = self.visible.index_at(from) < self.visible.bytes.len();
        match rest {
            [] => Rest::Nothing,
            _ if has_formula(rest) && !has_words => Rest::Figure,
            _ if has_words && rest.ends_with(b"```") && contains(&rest[..rest.len() - 1], b"```") => {
                Rest::Figure
            }
            _ if has_words => Rest::Words,
            _ => Rest::Markup,
        }
    }
}
