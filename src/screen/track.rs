//! How far a page has got in showing an answer in one style.

use super::letters::{Style, common_suffix, contains, last};
use crate::units::Millis;

/// This many bytes of letters in a row are no coincidence.
pub const CONVINCING: usize = 12;
const ENDING: usize = 32;
const CONTEXT: usize = 64;
/// How far from the known position, and from the end, a page's text is looked for. It bounds a frame's cost.
const REACH: usize = 2048;

#[derive(Debug, Clone, Copy)]
struct EndShown {
    at: Millis,
    length: usize,
    /// The answer repeats itself, so the page may only have shown an earlier copy of its ending.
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
        let stops_at_end = position.is_some_and(|position| fit(position) == fit(length));
        let ending = last(&self.letters, ENDING);
        // A button or a time stamp may follow the answer.
        let shows_end = stops_at_end || (length >= CONVINCING && contains(&text, ending));
        if !shows_end {
            self.shown = position.unwrap_or(self.shown);
            return;
        }
        let recent = last(&self.letters, REACH);
        let is_ambiguous = contains(recent.split_last().map_or(recent, |(_, earlier)| earlier), ending);
        if (is_ambiguous && stops_at_end) || self.end_shown().is_none() {
            self.end_shown = Some(EndShown { at, length, is_ambiguous });
        }
        self.shown = position.filter(|_| is_ambiguous).unwrap_or(length);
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
