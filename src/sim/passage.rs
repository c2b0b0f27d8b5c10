//! A text with its token boundaries. The tokenizer is another module, so the boundaries come from outside.

use super::profile::MAX_TOKENS;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Passage {
    text: String,
    /// Where the text may be cut after each token. A token that ends inside a character takes the following
    /// ones with it up to the next whole character, and those then add nothing.
    cuts: Vec<usize>,
}

impl Passage {
    /// `token_ends` are UTF-8 offsets. Whatever they are, the passage holds the whole text.
    pub fn new(text: String, token_ends: &[u32]) -> Self {
        let mut cuts: Vec<usize> = token_ends.iter().map(|&end| end as usize).collect();
        cuts.retain(|&end| end > 0 && end < text.len());
        cuts.extend((!text.is_empty()).then_some(text.len()));
        let mut next = text.len();
        for cut in cuts.iter_mut().rev() {
            if *cut < next && text.is_char_boundary(*cut) {
                next = *cut;
            }
            *cut = next;
        }
        Self { text, cuts }
    }

    fn from_tokens<'a>(tokens: impl IntoIterator<Item = &'a str>) -> Self {
        let mut passage = Self::default();
        for token in tokens {
            passage.text.push_str(token);
            passage.cuts.push(passage.text.len());
        }
        passage
    }

    /// A JSON object of `tokens` tokens, to stand for a tool call's arguments.
    pub(super) fn tool_arguments(tokens: u32) -> Self {
        match tokens {
            0 | 1 => Self::from_tokens(["{}"]),
            2 => Self::from_tokens(["{", " }"]),
            3 => Self::from_tokens(["{", " ", " }"]),
            4 => Self::from_tokens(["{", " ", " }", " "]),
            _ => {
                let words = std::iter::repeat_n(" word", tokens as usize - 4);
                Self::from_tokens(["{\"", "query", "\":\""].into_iter().chain(words).chain(["\"}"]))
            }
        }
    }

    /// Cut or repeated to `tokens`. An empty passage stays empty.
    pub fn fitted(&self, tokens: u32) -> Self {
        let own = (0..self.tokens()).map(|token| self.slice(token, token + 1));
        Self::from_tokens(own.cycle().take(tokens.min(MAX_TOKENS) as usize))
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.cuts.extend(other.cuts.iter().map(|cut| cut + self.text.len()));
        self.text.push_str(&other.text);
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn tokens(&self) -> u32 {
        self.cuts.len() as u32
    }

    /// The text of tokens `from..to`, in whole characters.
    pub fn slice(&self, from: u32, to: u32) -> &str {
        self.text.get(self.offset(from)..self.offset(to)).unwrap_or_default()
    }

    fn offset(&self, tokens: u32) -> usize {
        let last = (tokens as usize).checked_sub(1);
        last.map_or(0, |last| self.cuts.get(last).copied().unwrap_or(self.text.len()))
    }
}
