//! llama.cpp's own `/completion`, and the `timings` that its server adds to other formats too.

use super::usage::token_count;
use super::vocabulary::Clock;
use super::{Dialect, Event, Output};
use crate::json::Value;
use crate::report::{Format, ProviderTokens};

pub const DIALECT: Dialect = Dialect { format: Format::LlamaCpp, recognises, read };

const USAGE: [&str; 4] = ["tokens_evaluated", "-", "tokens_predicted", "-"];
const CLOCK: Clock = Clock { units_per_second: 1e3, durations: ["-", "-", "prompt_ms", "predicted_ms"] };

fn recognises(_: &str, json: Value) -> bool {
    json.get("content").is_string() && json.get("stop").is_bool()
}

fn read(_: &str, json: Value, out: &mut Output) {
    if !out.is_first_choice(json) {
        return;
    }
    out.answer(json.get("content"));
    if json.get("stop").is_true() {
        out.model(json.get("model"));
        out.finish(json.get("stop_type"));
        out.done();
        read_timings(json, out);
        out.usage(json, &USAGE);
    }
}

/// With `timings_per_token` every event has timings; only the final ones describe the answer.
pub fn read_timings(json: Value, out: &mut Output) {
    if !out.memory.done {
        return;
    }
    let timings = json.get("timings");
    let (cached_input, generated) = (token_count(timings.get("cache_n")), timings.get("predicted_n"));
    // `prompt_n` counts only the tokens that were not in the cache.
    let input = token_count(timings.get("prompt_n")).map(|fresh| fresh + cached_input.unwrap_or_default());
    out.tokens(ProviderTokens { input, cached_input, output: token_count(generated), ..Default::default() });
    if timings.has("draft_n") {
        out.emit(Event::Speculative);
    }
    CLOCK.read(timings, generated, timings.get("predicted_per_second").number(), out);
}
