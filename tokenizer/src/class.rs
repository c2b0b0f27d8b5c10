//! The kinds of character that o200k_base's splitting pattern tells apart, one bit each so that a set of
//! them is a mask. The build script shares this file.

/// `\p{Lu}` and `\p{Lt}`.
pub const UPPER: u8 = 1;
/// `\p{Ll}`.
pub const LOWER: u8 = 2;
/// `\p{Lm}` and `\p{Lo}`: letters that have no case.
pub const CASELESS: u8 = 4;
/// `\p{M}`.
pub const MARK: u8 = 8;
/// `\p{N}`.
pub const NUMBER: u8 = 16;
/// CR and LF.
pub const NEWLINE: u8 = 32;
/// The rest of `\s`.
pub const SPACE: u8 = 64;
/// Everything else.
pub const SYMBOL: u8 = 128;

/// Code points in one block of the two-level table.
pub const BLOCK: usize = 256;
