//! What providers say in many words and mean in few: finish reasons, errors and their own timings.

use super::{Event, Output};
use crate::json::Value;
use crate::report::{FinishReason, Format, ServerTimings};
use crate::units::Millis;

/// Whether `word` is among the space-separated `words`, in any case.
pub fn is_one_of(word: &str, words: &str) -> bool {
    words.as_bytes().split(|&byte| byte == b' ').any(|known| known.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether any of the space-separated `words` stands whole in `name`, in any case and with any regular ending:
/// "end" is in `toolEnded` and in `TOOL_END`, and not in `tool_pending`.
pub fn mentions(name: &str, words: &str) -> bool {
    let name = name.as_bytes();
    let has_at = |at: usize, part: &[u8]| {
        name.get(at..at + part.len()).is_some_and(|found| found.eq_ignore_ascii_case(part))
    };
    let ends_at = |at: usize| {
        let mut endings = ["", "s", "d", "ed", "ing"].into_iter();
        endings.any(|ending| has_at(at, ending.as_bytes()) && is_between_words(name, at + ending.len()))
    };
    (0..name.len()).filter(|&at| is_between_words(name, at)).any(|at| {
        words.as_bytes().split(|&byte| byte == b' ').any(|word| has_at(at, word) && ends_at(at + word.len()))
    })
}

/// Words part at anything but a letter, and before a capital as in `toolCall` and `AIMessage`.
fn is_between_words(name: &[u8], at: usize) -> bool {
    match (&name[..at], &name[at..]) {
        ([.., before], [next, rest @ ..]) if before.is_ascii_alphabetic() && next.is_ascii_alphabetic() => {
            next.is_ascii_uppercase()
                && (before.is_ascii_lowercase() || rest.first().is_some_and(u8::is_ascii_lowercase))
        }
        _ => true,
    }
}

/// The names that frameworks and house formats give to input, cached input, output and reasoning.
pub const COMMON_USAGE: [&str; 4] = [
    "inputTokens|input_tokens|prompt_tokens|promptTokens",
    "inputTokenDetails.cacheReadTokens|cachedInputTokens|input_token_details.cache_read|\
     prompt_tokens_details.cached_tokens",
    "outputTokens|output_tokens|completion_tokens|completionTokens",
    "outputTokenDetails.reasoningTokens|reasoningTokens|output_token_details.reasoning|\
     completion_tokens_details.reasoning_tokens",
];

/// Words in the finish reasons that say that the server failed, and that it gave up.
pub const FAILURES: &str =
    "error fail failure malformed unexpected too_many insufficient missing timeout expired overload";
pub const CANCELLATIONS: &str = "abort cancel cancelled cancellation interrupted";

const FINISH_REASONS: [(FinishReason, &str); 4] = [
    (
        FinishReason::Stop,
        "stop end_turn stop_sequence complete finish eos eos_token word stop_criteria_met \
 completed finished end done",
    ),
    (
        FinishReason::Length,
        "length max_tokens max_output_tokens limit model_length model_context_window_exceeded \
         max_completion_tokens max_prompt_tokens error_limit incomplete budget_exceeded continuation \
         requires_continuation",
    ),
    (FinishReason::ToolCalls, "tool_calls tool-calls tool_call tool_use function_call requires_action"),
    (
        FinishReason::ContentFilter,
        "content_filter content-filter content_filtered refusal safety recitation blocklist prohibited_content \
         spii image_safety image_prohibited_content image_recitation guardrail_intervened error_toxic sensitive",
    ),
];

/// `None` for the ways of saying "not finished yet".
pub fn finish_reason(word: &str) -> Option<FinishReason> {
    if word.is_empty() || is_one_of(word, "null none finish_reason_unspecified queued in_progress cancelling")
    {
        return None;
    }
    Some(
        FINISH_REASONS
            .iter()
            .find(|(_, words)| is_one_of(word, words))
            .map_or(FinishReason::Other, |known| known.0),
    )
}

/// In an event with a type of its own, `error` is a tool's or a step's, and the answer goes on.
pub fn is_error(own_type: &str, json: Value) -> bool {
    if !own_type.is_empty() {
        return own_type == "error" || json.get("object").word() == "error";
    }
    let error = json.at("error|x_groq.error");
    error.has_children() || !error.word().is_empty()
}

/// Any API may answer `{"error": …}`. The providers' envelope also gives the error a type.
pub fn is_providers_error(json: Value) -> bool {
    let error = if json.get("object").word() == "error" { json } else { json.get("error") };
    error.has("message") && error.has("type|param")
}

/// The format of a stream that holds an error and nothing else. Most providers share one envelope, which
/// therefore names none.
pub fn error_format(json: Value) -> Format {
    if json.has("sequence_number") {
        Format::OpenaiResponses
    } else if json.get("type").word() == "error" && json.at("error.type").word().ends_with("_error") {
        Format::Anthropic
    } else if json.at("error.status").is_string() && json.at("error.code").number().is_some() {
        Format::Gemini
    } else {
        Format::Unknown
    }
}

/// Where a provider puts its own timings.
pub struct Clock {
    pub units_per_second: f64,
    /// The paths of the queue, load, prompt and generation times; `-` where there is none.
    pub durations: [&'static str; 4],
}

impl Clock {
    /// The rate is `rate` where the provider states one, and otherwise `tokens` over the generation time.
    pub fn read(&self, timings: Value, tokens: Value, rate: Option<f64>, out: &mut Output) {
        let duration = |index: usize| {
            let units = timings.at(self.durations[index]).number().filter(|units| *units >= 0.0)?;
            Some(Millis(units * 1000.0 / self.units_per_second).rounded()).filter(|ms| ms.0.is_finite())
        };
        let Some(generation) = duration(3) else { return };
        let rate = rate.or(tokens.number().map(|tokens| tokens * 1000.0 / generation.0));
        out.emit(Event::ServerTimings(ServerTimings {
            queue_ms: duration(0),
            load_ms: duration(1),
            prompt_ms: duration(2),
            generation_ms: Some(generation),
            tokens_per_second: rate.filter(|rate| rate.is_finite() && *rate > 0.0),
        }));
    }
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn names_are_matched_as_whole_words() {
        for name in ["end", "tool_end", "TOOL_END", "toolEnded", "tool.end.v2", "MCPEnd", "on-tool-ends"] {
            assert!(mentions(name, "result end"), "{name}");
        }
        for name in ["", "tool_pending", "TOOL_PENDING", "toolSend", "endpoint", "backend", "append"] {
            assert!(!mentions(name, "result end"), "{name}");
        }
        assert!(mentions("TOO_MANY_TOOL_CALLS", "too_many") && !mentions("toolbar", "tool"));
    }
}
