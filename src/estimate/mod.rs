//! Estimates o200k_base tokens without the vocabulary, a character at a time.

use crate::units::TokenCount;

/// Costs are in these parts of a token.
const UNIT: u64 = 100;

/// A running estimate. It never falls, and does not depend on how the text was cut.
#[derive(Debug, Clone, Default)]
pub struct Estimator {
    cost: u64,
    previous: char,
}

impl Estimator {
    /// Adds the next part of the text.
    pub fn push(&mut self, text: &str) {
        for character in text.chars() {
            self.cost += match character {
                ' ' if self.previous == ' ' => 5,
                ' ' => 55,
                'a'..='z' => 12,
                'A'..='Z' => 35,
                '\0'..='\x7f' => 60,
                '\u{80}'..='\u{24f}' => 90,
                '\u{250}'..='\u{1fff}' => 25,
                '\u{2000}'..='\u{ffff}' => 75,
                _ => 180,
            };
            self.previous = character;
        }
    }

    /// The estimate for all the text so far: at least 1 once there is any.
    pub fn tokens(&self) -> TokenCount {
        TokenCount(u32::try_from(self.cost.div_ceil(UNIT)).unwrap_or(u32::MAX))
    }
}

/// The estimate for a whole text.
pub fn estimate_tokens(text: &str) -> TokenCount {
    let mut estimator = Estimator::default();
    estimator.push(text);
    estimator.tokens()
}
