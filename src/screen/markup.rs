//! Spots the letters of an answer that a renderer may not show as they are: link targets, image descriptions,
//! citations, list numbers, fence languages, HTML tags, entities and formulas.

/// Follows a text a character at a time.
#[derive(Default)]
pub struct Markup {
    previous: Option<char>,
    backticks: u8,
    /// The line so far holds more than digits and spaces, so a digit is no list's number.
    is_past_numbering: bool,
    /// The character that closes the markup which is open.
    closer: Option<char>,
}

impl Markup {
    /// Takes the next character, and says whether it is part of markup.
    pub fn push(&mut self, c: char) -> bool {
        let previous = self.previous.replace(c).unwrap_or('\n');
        self.backticks = if c == '`' { self.backticks.saturating_add(1) } else { 0 };
        self.is_past_numbering = c != '\n' && (self.is_past_numbering || !matches!(c, ' ' | '0'..='9'));
        if c == '$' && (self.closer == Some('$') || previous == '\0') {
            // It closes a formula, so it opens none.
            self.previous = Some('\0');
        }
        self.closer = match (self.closer, previous, c) {
            (Some(closer), ..) if c == closer => None,
            (Some(';'), _, ' ') | (Some(')' | '>' | ';'), _, '\n') | (_, '\n', '\n') => None,
            (Some(closer), ..) => Some(closer),
            _ if self.backticks == 3 => Some('\n'),
            (_, ']' | '\\', '(') => Some(')'),
            (_, '!' | '\\', '[') | (_, '[', '0'..='9' | '^') => Some(']'),
            (.., '【') => Some('】'),
            // OpenAI's models put a citation between these two private characters.
            (.., '\u{e200}') => Some('\u{e201}'),
            (_, '<', 'a'..='z' | '/') => Some('>'),
            (_, '&', 'a'..='z' | '#') => Some(';'),
            (_, '$', _) if !matches!(c, '0'..='9' | ' ' | '$') => Some('$'),
            _ => None,
        };
        self.closer.is_some() || !self.is_past_numbering
    }
}

/// A page draws a formula with other characters than its source has.
pub fn has_formula(text: &[u8]) -> bool {
    text.iter().any(|&byte| byte == b'$' || byte == b'\\')
}
