//! The part of a text that survives rendering. Markdown changes spaces and punctuation, but not letters.

/// Letters and digits of any script, by ranges rather than tables, which would cost kilobytes.
pub fn is_letter(c: char) -> bool {
    match c {
        ..='\u{bf}' => c.is_ascii_alphanumeric(),
        // Punctuation, arrows, shapes, variation selectors, private use and emoji.
        '\u{2000}'..='\u{2bff}'
        | '\u{3000}'..='\u{303f}'
        | '\u{e000}'..='\u{f8ff}'
        | '\u{fe00}'..='\u{fe6f}' => false,
        '\u{feff}'..='\u{ff0f}'
        | '\u{ff1a}'..='\u{ff1f}'
        | '\u{fff0}'..='\u{ffff}'
        | '\u{1f000}'..='\u{1ffff}' => false,
        _ => true,
    }
}

/// Emoji, and the marks that an answer tends to end with.
fn is_sign(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | ':' | ')' | '}' | '"' | '。' | '！' | '？' | '\u{2600}'..='\u{27bf}' | '\u{1f000}'..='\u{1ffff}')
}

/// A way that a page may show an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Every letter, emoji and closing mark.
    Verbatim,
    /// Letters only, and none from markup. Some pages turn emoji into images and restyle punctuation.
    Rendered,
}

impl Style {
    pub fn keeps(self, c: char) -> bool {
        is_letter(c) || (self == Self::Verbatim && is_sign(c))
    }

    pub fn letters(self, text: &str) -> Vec<u8> {
        let mut letters = Vec::new();
        text.chars().filter(|&c| self.keeps(c)).for_each(|c| push_char(&mut letters, c));
        letters
    }
}

pub fn push_char(bytes: &mut Vec<u8>, c: char) {
    match c {
        ..='\u{7f}' => bytes.push(c as u8),
        _ => bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    part.first()
        .is_some_and(|first| text.windows(part.len()).any(|window| window[0] == *first && window == part))
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

pub fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count()
}

/// The last `count` bytes, or all there are.
pub fn last(bytes: &[u8], count: usize) -> &[u8] {
    bytes.get(bytes.len().saturating_sub(count)..).unwrap_or_default()
}
