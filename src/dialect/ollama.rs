//! Ollama's `/api/chat` and `/api/generate`.

use super::vocabulary::Clock;
use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect { format: Format::Ollama, recognises, read };

const USAGE: [&str; 4] = ["prompt_eval_count", "-", "eval_count", "-"];
const CLOCK: Clock = Clock {
    units_per_second: 1e9,
    durations: ["-", "load_duration", "prompt_eval_duration", "eval_duration"],
};

fn recognises(_: &str, json: Value) -> bool {
    json.get("done").is_bool()
        && (json.at("message.role").word() == "assistant"
            || (json.has("model") && json.at("message.content|response").is_string()))
}

fn read(_: &str, json: Value, out: &mut Output) {
    out.model(json.get("model"));
    out.reasoning(json.at("message.thinking|thinking"));
    out.answer(json.at("message.content|response"));
    for call in json.at("message.tool_calls").items() {
        out.tool_call();
        out.arguments(call.at("function.arguments"));
    }
    if json.get("done").is_true() {
        out.usage(json, &USAGE);
        CLOCK.read(json, json.get("eval_count"), None, out);
        out.finish(json.get("done_reason"));
        out.done();
    }
}
