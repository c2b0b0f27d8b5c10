//! What the estimate sees of each character: five places in the table of weights. The program that fits the
//! weights, `tokenizer/examples/estimate`, shares this file.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Newline,
    Space,
    Digit,
    Punctuation,
    Capital,
    Small,
    Accented,
    GreekOrCyrillic,
    OtherScript,
    Kana,
    Han,
    Hangul,
    Symbol,
    Astral,
}

use Kind::*;

/// Each range of code points reaches from its start to the next one's.
const RANGE_STARTS: [u16; 24] = [
    0x00, 0x09, 0x0a, 0x20, 0x21, 0x30, 0x3a, 0x41, 0x5b, 0x61, 0x7b, 0x80, 0xc0, 0x370, 0x530, 0x1e00,
    0x1f00, 0x2000, 0x3040, 0x3100, 0xac00, 0xd7b0, 0xff00, 0xffff,
];
#[rustfmt::skip]
const RANGE_KINDS: [Kind; 24] = [
    Symbol, Space, Newline, Space, Punctuation, Digit, Punctuation, Capital, Punctuation, Small, Punctuation,
    Symbol, Accented, GreekOrCyrillic, OtherScript, Accented, OtherScript, Symbol, Kana, Han, Hangul, Astral,
    Symbol, Astral,
];

const KINDS: usize = Astral as usize + 1;
const RUN_LENGTHS: usize = 12;
const BLOCK_BITS: u32 = 7;
const ASCII_PAIR_SLOTS: usize = 1021;
const OTHER_SLOTS: usize = 509;

const RUNS_AT: usize = KINDS * KINDS;
pub const SENSITIVITIES_AT: usize = RUNS_AT + KINDS * RUN_LENGTHS;
pub const BLOCKS_AT: usize = SENSITIVITIES_AT + KINDS * RUN_LENGTHS;
pub const SPELLINGS_AT: usize = BLOCKS_AT + (0x1_0000 >> BLOCK_BITS);
/// Where spelling says nothing, there is one weight a kind.
const PLAIN_SLOTS_AT: usize = ASCII_PAIR_SLOTS + OTHER_SLOTS;
pub const FEATURES: usize = SPELLINGS_AT + PLAIN_SLOTS_AT + KINDS;

/// Weights are in these parts of a token.
pub const WEIGHT_UNIT: i32 = 32;
/// How strange the text is to the vocabulary, from -1 to 1, is the running mean of about this many spelling
/// weights...
pub const STRANGENESS_SPAN: i32 = 16;
/// ...times this.
pub const STRANGENESS_GAIN: i32 = 8;

/// Where one character's weights are.
#[derive(Debug, Clone, Copy)]
pub struct Features {
    /// Its kind with the last one's, how far into a word or run it is, and its Unicode block.
    pub shape: [usize; 3],
    /// Itself, or for an alphabet the pair that it ends.
    pub spelling: usize,
    /// What strangeness adds here: a long word is one token in English, and several in Finnish.
    pub sensitivity: usize,
}

/// All that is remembered of the text so far.
#[derive(Debug, Clone, Default)]
pub struct Context {
    previous: usize,
    kind: Kind,
    run: usize,
}

impl Context {
    pub fn advance(&mut self, character: char) -> Features {
        let code = (character as usize).min(0xffff);
        let range = RANGE_STARTS.iter().rposition(|&start| usize::from(start) <= code);
        let kind = RANGE_KINDS[range.unwrap_or(0)];

        let is_latin = |kind| matches!(kind, Capital | Small | Accented);
        let continues = kind == self.kind || (is_latin(self.kind) && matches!(kind, Small | Accented));
        let run = match kind {
            _ if !continues => 0,
            // Numbers are cut into threes.
            Digit => (self.run + 1) % 3,
            _ => (self.run + 1).min(RUN_LENGTHS - 1),
        };

        let repeats = code == self.previous && run > 1;
        let spelling = match code {
            _ if repeats || kind == OtherScript => PLAIN_SLOTS_AT + kind as usize,
            // Setting this bit makes a letter small.
            ..0x80 => ((self.previous | 0x20).min(0x7f) * 32 + (code | 0x20)) % ASCII_PAIR_SLOTS,
            0x400..0x530 => ASCII_PAIR_SLOTS + (self.previous * 37 + code) % OTHER_SLOTS,
            _ => ASCII_PAIR_SLOTS + code % OTHER_SLOTS,
        };

        let kinds = self.kind as usize * KINDS + kind as usize;
        let place = kind as usize * RUN_LENGTHS + run;
        *self = Self { previous: code, kind, run };
        Features {
            shape: [kinds, RUNS_AT + place, BLOCKS_AT + (code >> BLOCK_BITS)],
            spelling: SPELLINGS_AT + spelling,
            sensitivity: SENSITIVITIES_AT + place,
        }
    }
}
