//! The part of a text that survives rendering. Markdown changes spaces and punctuation, but not letters.

use crate::scan::find_either;

/// This many bytes of letters in a row are no coincidence.
pub const CONVINCING: usize = 12;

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

/// As UTF-8.
pub fn letters(text: &str) -> Vec<u8> {
    let mut letters = String::with_capacity(text.len());
    letters.extend(text.chars().filter(|&c| is_letter(c)));
    letters.into_bytes()
}

/// The byte offset just past the first `count` bytes of letters.
pub fn offset_after(text: &str, count: usize) -> usize {
    let mut passed = 0;
    for (offset, c) in text.char_indices() {
        if passed >= count {
            return offset;
        }
        passed += if is_letter(c) { c.len_utf8() } else { 0 };
    }
    text.len()
}

/// What follows the last letter.
pub fn after_letters(text: &str) -> &str {
    &text[text.trim_end_matches(|c| !is_letter(c)).len()..]
}

pub fn find(text: &[u8], part: &[u8]) -> Option<usize> {
    let first = *part.first()?;
    let mut at = 0;
    loop {
        at = find_either(text, at, first, first);
        if common_prefix(text.get(at..at + part.len())?, part) == part.len() {
            return Some(at);
        }
        at += 1;
    }
}

pub fn contains(text: &[u8], part: &[u8]) -> bool {
    find(text, part).is_some()
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    // Eight bytes at a step, since an app may send all of a long text again with each token.
    while let (Some(x), Some(y)) = (a[same..].first_chunk::<8>(), b[same..].first_chunk::<8>())
        && u64::from_ne_bytes(*x) == u64::from_ne_bytes(*y)
    {
        same += 8;
    }
    while same < a.len() && same < b.len() && a[same] == b[same] {
        same += 1;
    }
    same
}

pub fn common_suffix(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    while same < a.len() && same < b.len() && a[a.len() - 1 - same] == b[b.len() - 1 - same] {
        same += 1;
    }
    same
}

/// The first `count` bytes, or all there are.
pub fn first(bytes: &[u8], count: usize) -> &[u8] {
    &bytes[..count.min(bytes.len())]
}

/// The last `count` bytes, or all there are.
pub fn last(bytes: &[u8], count: usize) -> &[u8] {
    &bytes[bytes.len().saturating_sub(count)..]
}
