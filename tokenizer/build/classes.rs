//! The class of every code point, as a two-level table.

#[path = "../src/class.rs"]
mod class;

use regex_syntax::hir::{Class, HirKind};

/// Later lines override earlier ones.
const PATTERNS: [(&str, u8); 7] = [
    (r"[\p{Lu}\p{Lt}]", class::UPPER),
    (r"\p{Ll}", class::LOWER),
    (r"[\p{Lm}\p{Lo}]", class::CASELESS),
    (r"\p{M}", class::MARK),
    (r"\p{N}", class::NUMBER),
    (r"\s", class::SPACE),
    (r"[\r\n]", class::NEWLINE),
];

/// The number of each block's contents, and the distinct contents.
pub fn pack() -> (Vec<u8>, Vec<u8>) {
    let mut classes = vec![class::SYMBOL; char::MAX as usize + 1];
    for (pattern, class) in PATTERNS {
        let parsed = regex_syntax::parse(pattern).expect("a valid pattern");
        let HirKind::Class(Class::Unicode(set)) = parsed.kind() else { panic!("{pattern} is not a class") };
        for range in set.ranges() {
            classes[range.start() as usize..=range.end() as usize].fill(class);
        }
    }

    let mut distinct: Vec<&[u8]> = Vec::new();
    let mut index = Vec::new();
    for block in classes.chunks(class::BLOCK) {
        let number = distinct.iter().position(|seen| *seen == block).unwrap_or_else(|| {
            distinct.push(block);
            distinct.len() - 1
        });
        index.push(u8::try_from(number).expect("at most 256 distinct blocks"));
    }
    (index, distinct.concat())
}
