//! The provider's token counts, summed over the calls that one response holds.

use super::{Event, Output};
use crate::json::Value;
use crate::report::ProviderTokens;
use crate::units::TokenCount;

const CACHE_WRITE: &str = "cache_creation_input_tokens|cacheWriteInputTokens|cacheWriteInputTokenCount|\
                           prompt_tokens_details.cache_write_tokens|input_tokens_details.cache_write_tokens|\
                           inputTokenDetails.cacheWriteTokens|input_token_details.cache_creation";
const TOTAL: &str = "total_tokens|totalTokens";

/// Where a format has its counts of input, cached input, output and reasoning; `-` where it has none.
pub type Paths = [&'static str; 4];
/// Those four, then what was written to the cache, and the total.
pub type Counts = [Option<TokenCount>; 6];

pub fn token_count(value: Value) -> Option<TokenCount> {
    value.number().filter(|count| *count >= 0.0).map(|count| TokenCount(count as u32))
}

impl Output<'_> {
    /// The usage of the whole response.
    pub fn usage(&mut self, usage: Value, paths: &Paths) {
        self.memory.usage = Counts::default();
        self.more_usage(usage, paths);
    }

    /// Usage that adds to what came before.
    pub fn more_usage(&mut self, usage: Value, paths: &Paths) {
        self.replace_usage(Counts::default(), usage, paths);
    }

    /// The usage so far of the call that writes the current message. A longer prompt is its author's next call.
    pub fn message_usage(&mut self, usage: Value, paths: &Paths) {
        let counted = self.message().counted;
        let is_next_call = counted[0].is_some() && token_count(usage.at(paths[0])) > counted[0];
        let counted = if is_next_call { Counts::default() } else { counted };
        self.message().counted = self.replace_usage(counted, usage, paths);
    }

    /// Puts `usage` in place of the part of the sum that was `counted`, and returns that part's new figures.
    fn replace_usage(&mut self, mut counted: Counts, usage: Value, paths: &Paths) -> Counts {
        if !usage.exists() {
            return counted;
        }
        for (index, path) in paths.iter().chain(&[CACHE_WRITE, TOTAL]).enumerate() {
            if let Some(count) = token_count(usage.at(path)) {
                let sum = self.memory.usage[index].get_or_insert_default();
                *sum = *sum - counted[index].replace(count).unwrap_or_default() + count;
            }
        }
        let [input, cached_input, output, reasoning, cache_write, total] = self.memory.usage;
        // The total tells whether a vendor counts reasoning as output, unless the cache is what it adds.
        let total_output = total.zip(input).zip(output).map(|((total, input), output)| {
            let cached = cached_input.unwrap_or_default() + cache_write.unwrap_or_default();
            if total == input + cached + output { output } else { output.max(total - input) }
        });
        self.tokens(ProviderTokens {
            input,
            cached_input,
            cache_write,
            output,
            reasoning,
            total_input: None,
            total_output,
        });
        counted
    }

    pub fn tokens(&mut self, tokens: ProviderTokens) {
        if tokens != ProviderTokens::default() {
            self.emit(Event::Usage(tokens));
        }
    }
}
