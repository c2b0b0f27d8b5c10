//! Follows Markdown far enough to tell a tag that is used from one that is talked about.

const FENCE_MARKS: u8 = 3;

#[derive(Default)]
pub struct Quoting {
    /// The last two bytes, the latest first.
    last: [u8; 2],
    /// How many times the last byte has come in a row.
    run: u8,
    /// The mark that opened the fence that the text is in.
    fence: Option<u8>,
    /// Within this line.
    in_code_span: bool,
    has_text: bool,
}

impl Quoting {
    pub fn push(&mut self, byte: u8) {
        self.run = if byte == self.last[0] { self.run.saturating_add(1) } else { 1 };
        let is_fence = matches!(byte, b'`' | b'~') && self.run == FENCE_MARKS;
        if is_fence && self.fence.take_if(|mark| *mark == byte).is_none() {
            self.fence.get_or_insert(byte);
        }
        self.in_code_span =
            (self.in_code_span ^ (byte == b'`' && self.run == 1)) && !is_fence && byte != b'\n';
        self.has_text |= !byte.is_ascii_whitespace();
        self.last = [byte, self.last[0]];
    }

    /// There has been nothing but white space.
    pub fn is_at_start(&self) -> bool {
        !self.has_text
    }

    /// A backtick or a quotation mark has just opened.
    pub fn is_quoted(&self) -> bool {
        match self.last {
            [b'`', _] => self.in_code_span,
            [b'"' | b'\'', before] => matches!(before, 0 | b' ' | b'\n' | b'(' | b'[' | b'='),
            _ => false,
        }
    }

    /// In code, or after a word in the middle of a sentence.
    pub fn may_be_quoted(&self) -> bool {
        self.is_quoted()
            || self.fence.is_some()
            || self.in_code_span
            || matches!(self.last, [b' ', before] if before.is_ascii_alphabetic() || before == b',')
    }
}
