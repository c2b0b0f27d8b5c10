//! How far a page has got in showing an answer in one style.

use super::letters::{Style, common_suffix, contains, last};
use crate::units::Millis;

/// This many bytes of letters in a row are no coincidence.
pub const CONVINCING: usize = 12;
/// Where markup near the end was rendered in a way that neither style foresees, this much has to do.
const LAST_WORD: usize = 6;
const ENDING: usize = 32;
const CONTEXT: usize = 64;
/// How far from the known position, and from the end, a page's text is looked for. It bounds a frame's cost.
const REACH: usize = 2048;

#[derive(Debug, Clone, Copy)]
struct EndShown {
    at: Millis,
    length: usize,
    /// The page may only have shown earlier text that reads like the ending.
    is_ambiguous: bool,
}

#[derive(Debug, Clone)]
pub struct Track {
    pub style: Style,
    pub letters: Vec<u8>,
    pub shown: usize,
    end_shown: Option<EndShown>,
}

impl Track {
    pub fn new(style: Style) -> Self {
        Self { style, letters: Vec::new(), shown: 0, end_shown: None }
    }

    /// Takes the page's text up to a place that changed, as painted at `at`.
    pub fn follow(&mut self, at: Millis, text: &str) {
        let text = self.style.letters(text);
        let length = self.letters.len();
        self.shown = self.shown.min(length);
        let context = last(&text, CONTEXT);
        let position = self.position_of(context);
        let fit = |position| common_suffix(self.letters.get(..position).unwrap_or_default(), context);
        if let Some(position) = position.filter(|&position| fit(position) > fit(length)) {
            // The page is still on its way, so what looked like the end was an earlier copy of it.
            if position > self.shown {
                self.end_shown = None;
            }
            self.shown = position;
            return;
        }
        let ending = last(&self.letters, ENDING);
        // A button or a time stamp may follow the answer.
        let is_clear = position.is_some() || (length >= CONVINCING && contains(&text, ending));
        if !is_clear && fit(length) < LAST_WORD {
            return;
        }
        let recent = last(&self.letters, REACH);
        let is_ambiguous =
            !is_clear || contains(recent.split_last().map_or(recent, |(_, earlier)| earlier), ending);
        if self.end_shown().is_none_or(|(_, was_ambiguous)| was_ambiguous && fit(length) >= LAST_WORD) {
            self.end_shown = Some(EndShown { at, length, is_ambiguous });
        }
        self.shown = if is_ambiguous { position.unwrap_or(self.shown) } else { length };
    }

    /// When the end was shown, and whether a later frame might yet turn out to be the true one.
    pub fn end_shown(&self) -> Option<(Millis, bool)> {
        self.end_shown.filter(|end| end.length == self.letters.len()).map(|end| (end.at, end.is_ambiguous))
    }

    /// The nearest position, from the one known onwards, where the answer best fits the end of `text`.
    fn position_of(&self, text: &[u8]) -> Option<usize> {
        let length = self.letters.len();
        let near_end = length.min(self.shown + REACH);
        let positions =
            (self.shown.max(1)..=near_end).chain((near_end + 1).max(length.saturating_sub(REACH))..=length);
        let mut best = (0, None);
        for position in positions {
            let fit = common_suffix(self.letters.get(..position)?, text);
            if fit > best.0 && fit >= CONVINCING.min(position) {
                best = (fit, Some(position));
            }
        }
        best.1
    }
}
