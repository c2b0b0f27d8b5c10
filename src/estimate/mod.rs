//! Estimates o200k_base tokens without the vocabulary. Each character costs the sum of four weights, which
//! were fitted to real text; `docs/tokens.md` has the method and the errors.

mod features;
mod weights;

use crate::units::TokenCount;
use features::{Context, WEIGHT_UNIT};
use weights::WEIGHTS;

/// Costs are in these parts of a token. No token has more characters, so each character costs at least one.
const COST_UNIT: u8 = 128;

/// A running estimate. It never falls, and does not depend on how the text was cut.
#[derive(Debug, Clone, Default)]
pub struct Estimator {
    cost: u64,
    context: Context,
}

impl Estimator {
    /// Adds the next part of the text.
    pub fn push(&mut self, text: &str) {
        for character in text.chars() {
            let weight: i32 = self.context.advance(character).iter().map(|&at| i32::from(WEIGHTS[at])).sum();
            self.cost += (weight * i32::from(COST_UNIT / WEIGHT_UNIT)).max(1) as u64;
        }
    }

    /// The estimate for all the text so far: at least 1 once there is any.
    pub fn tokens(&self) -> TokenCount {
        let nearest = (self.cost + u64::from(COST_UNIT / 2)) / u64::from(COST_UNIT);
        TokenCount(u32::try_from(nearest.max(self.cost.min(1))).unwrap_or(u32::MAX))
    }
}

/// The estimate for a whole text.
pub fn estimate_tokens(text: &str) -> TokenCount {
    let mut estimator = Estimator::default();
    estimator.push(text);
    estimator.tokens()
}
