//! What follows from a report's other fields: the provider's totals, and whether the user gave up.
//! Reports of 0.1 were saved without these, so they take only what every report has.

use super::{Format, Outcome, ProviderTokens, VisibleUnavailable};
use crate::units::TokenCount;

/// These leave what they read from the cache, or write to it, out of their input count.
const CACHE_APART: [Format; 2] = [Format::Anthropic, Format::Bedrock];
/// These leave reasoning out of their output count.
const REASONING_APART: [Format; 5] = {
    use Format::*;
    // Only Google's kit puts usage into A2A.
    [Gemini, GeminiInteractions, GeminiLive, GoogleAdk, A2a]
};
/// The screen was not being followed, so text that had arrived may well have been seen.
const UNWATCHED: [VisibleUnavailable; 5] = {
    use VisibleUnavailable::*;
    [Hidden, Away, Overflow, EngineLate, NoPage]
};

impl ProviderTokens {
    /// Fills in the totals. `written` is our own count of the answer and the tool arguments.
    pub fn with_totals(self, format: Format, written: TokenCount) -> Self {
        let [cached, cache_write, output, reasoning] =
            [self.cached_input, self.cache_write, self.output, self.reasoning].map(Option::unwrap_or_default);
        let left_out = if CACHE_APART.contains(&format) { cached + cache_write } else { TokenCount(0) };
        let with_reasoning = self.output.or(self.reasoning).map(|_| output + reasoning);
        // Other vendors differ within one format. Where the stream has no total, our own count tells.
        let is_reasoning_apart = written.0.abs_diff(output.0) < written.0.abs_diff((output - reasoning).0);
        Self {
            total_input: self.input.map(|input| input + left_out),
            total_output: if REASONING_APART.contains(&format) || reasoning > output {
                with_reasoning
            } else {
                self.total_output.or(if is_reasoning_apart { with_reasoning } else { self.output })
            },
            ..self
        }
    }
}

/// What decides whether a user gave up.
#[derive(Debug, Clone, Copy)]
pub struct Wait {
    pub outcome: Outcome,
    /// Answer text was visible, or the answer was spoken.
    pub was_shown: bool,
    /// Answer text arrived.
    pub has_answer: bool,
    pub visible_unavailable: Option<VisibleUnavailable>,
}

impl Wait {
    /// The user stopped or left before any of the answer was shown.
    pub fn was_given_up(self) -> bool {
        let is_unwatched = self.visible_unavailable.is_some_and(|reason| UNWATCHED.contains(&reason));
        self.outcome == Outcome::Aborted && !self.was_shown && !(self.has_answer && is_unwatched)
    }
}

/// Saved reports are also read where no wasm is loaded, so JavaScript gets the lists from here.
#[test]
fn export_bindings_totals() {
    let lists = [
        ("CACHE_APART", serde_json::json!(CACHE_APART)),
        ("REASONING_APART", serde_json::json!(REASONING_APART)),
        ("UNWATCHED", serde_json::json!(UNWATCHED)),
    ];
    let lines = lists.map(|(name, list)| format!("export const {name}: readonly unknown[] = {list};\n"));
    let folder = std::path::PathBuf::from(std::env::var("TS_RS_EXPORT_DIR").unwrap());
    let header = "// This file was generated from src/report/totals.rs. Do not edit it.\n";
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("totals.ts"), header.to_owned() + &lines.concat()).unwrap();
}
