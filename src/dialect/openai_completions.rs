//! OpenAI's older Completions: choices with a bare `text`.

use super::Dialect;
use super::openai_chat::read_choices;
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect {
    format: Format::OpenaiCompletions,
    recognises,
    read: |_, json, out| read_choices(json, out, |choice, out| out.answer(choice.get("text"))),
};

fn recognises(_: &str, json: Value) -> bool {
    // A poll has choices with a text too, but no model and no finish reason, not even a null one.
    let is_generated = |choice: Value| {
        choice.get("text").is_string()
            && (json.has("model") || !choice.at("stop_reason|finish_reason").source().is_empty())
    };
    json.get("object").word() == "text_completion" || json.get("choices").items().any(is_generated)
}
