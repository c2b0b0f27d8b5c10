//! How much was said.

use crate::units::TokenCount;
use serde::{Deserialize, Serialize};

/// Counts of the joined text of each kind. They are `null` where the stream could not be read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Tokens {
    pub source: TokenSource,
    pub answer: Option<TokenCount>,
    pub reasoning: Option<TokenCount>,
    pub tool_arguments: Option<TokenCount>,
    /// Answer, reasoning and tool arguments together.
    pub output: Option<TokenCount>,
    /// The tokens in the first chunk, which the rate leaves out.
    pub first_chunk: Option<TokenCount>,
    /// The text of the request's messages, without the chat template around it.
    pub prompt: Option<TokenCount>,
    pub provider: Option<ProviderTokens>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum TokenSource {
    #[serde(rename = "o200k_base")]
    O200kBase,
    Estimate,
}

/// Usage as the provider last reported it, in the model's own tokenizer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct ProviderTokens {
    /// The prompt, as the provider counts it. Some leave out `cachedInput` and `cacheWrite`.
    pub input: Option<TokenCount>,
    /// The part of the prompt that was read from the provider's cache.
    pub cached_input: Option<TokenCount>,
    /// The part of the prompt that was written to the provider's cache, and so was not found there.
    pub cache_write: Option<TokenCount>,
    /// What the model wrote, as the provider counts it. Some leave out `reasoning`.
    pub output: Option<TokenCount>,
    /// The model's reasoning, whether or not it was streamed.
    pub reasoning: Option<TokenCount>,
    /// The whole prompt, cached or not, with any provider.
    pub total_input: Option<TokenCount>,
    /// All that the model wrote, reasoning included, with any provider.
    pub total_output: Option<TokenCount>,
}

impl ProviderTokens {
    /// These figures, and the `earlier` ones where these have none.
    pub fn or(self, earlier: Self) -> Self {
        Self {
            input: self.input.or(earlier.input),
            cached_input: self.cached_input.or(earlier.cached_input),
            cache_write: self.cache_write.or(earlier.cache_write),
            output: self.output.or(earlier.output),
            reasoning: self.reasoning.or(earlier.reasoning),
            total_input: self.total_input.or(earlier.total_input),
            // A total goes with the count that it was stated beside.
            total_output: if self.output.is_some() { self.total_output } else { earlier.total_output },
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum OutputKind {
    Answer,
    Reasoning,
    ToolCall,
}
