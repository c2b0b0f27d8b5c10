//! Spots the letters of an answer that a renderer would not show: link targets, fence languages, list
//! numbers, image descriptions, HTML tags and entities, and JSON keys.

/// Follows an answer a character at a time. Positions are lengths of the letters kept so far.
#[derive(Debug, Default, Clone)]
pub struct Markup {
    previous: char,
    /// Markup that is open: the character that closes it, and where it began.
    open: Option<(char, usize)>,
    line_start: usize,
    /// The line holds more than indentation and a number.
    line_has_words: bool,
    backticks: u8,
    in_fence: bool,
    /// Where the last two quotation marks stood.
    quotes: [usize; 2],
}

impl Markup {
    /// Takes the next character. Where it closes some markup, says how many letters to keep.
    pub fn push(&mut self, c: char, position: usize) -> Option<usize> {
        let previous = std::mem::replace(&mut self.previous, c);
        let closed = self.open.take_if(|(closer, _)| *closer == c).map(|(_, start)| start);
        let keep = closed.or(match (previous, c) {
            _ if self.in_fence => None,
            ('.' | ')', ' ') if !self.line_has_words => Some(self.line_start),
            ('"', ':') => Some(self.quotes[0]),
            _ => None,
        });
        let position = keep.map_or(position, |keep| keep.min(position));

        self.backticks = if c == '`' { self.backticks.saturating_add(1) } else { 0 };
        self.line_has_words |= !matches!(c, '0'..='9' | ' ' | '\t' | '\n' | '.' | ')' | '>');
        match (previous, c) {
            (_, '\n') => (self.open, self.line_start, self.line_has_words) = (None, position, false),
            _ if self.backticks == 3 => {
                self.in_fence = !self.in_fence;
                self.open = self.in_fence.then_some(('\n', position));
            }
            _ if self.in_fence => {}
            (_, '"') => self.quotes = [self.quotes[1], position],
            (']', '(') => self.open = Some((')', position)),
            ('!', '[') => self.open = Some((']', position)),
            ('<', 'a'..='z' | '/') => self.open = Some(('>', position)),
            ('&', 'a'..='z' | '#') if self.open.is_none() => self.open = Some((';', position)),
            (_, ' ') if matches!(self.open, Some((';', _))) => self.open = None,
            _ => {}
        }
        keep
    }
}
