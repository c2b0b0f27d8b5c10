//! Google's Interactions API: steps that start, grow by deltas and stop.

use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect { format: Format::GeminiInteractions, recognises, read };

const USAGE: [&str; 4] =
    ["total_input_tokens", "total_cached_tokens", "total_output_tokens", "total_thought_tokens"];

fn recognises(_: &str, json: Value) -> bool {
    match json.get("event_type").word() {
        "interaction.created" | "interaction.start" => json.has("interaction.model|interaction.agent"),
        "step.delta" | "content.delta" => json.has("delta.type") && json.has("index"),
        _ => json.get("object").word() == "interaction" && json.has("steps"),
    }
}

fn read(_: &str, json: Value, out: &mut Output) {
    for step in json.at("delta|step|steps").items() {
        read_step(step, out);
    }
    let interaction = if json.has("interaction") { json.get("interaction") } else { json };
    out.id(interaction.get("id"));
    out.model(interaction.get("model"));
    out.usage(interaction.get("usage"), &USAGE);
    out.finish(interaction.get("status"));
}

/// A step, or a delta of one.
fn read_step(step: Value, out: &mut Output) {
    let arguments = step.get("arguments");
    match step.get("type").word() {
        "text" => out.answer(step.get("text")),
        "model_output" => step.get("content").items().for_each(|part| out.answer(part.get("text"))),
        "thought" | "thought_summary" => {
            out.unseen_work();
            step.at("content|summary").items().for_each(|part| out.summary(part.get("text")));
        }
        "function_call" => {
            out.tool_call();
            // A streamed call opens with a placeholder, `{}`.
            if arguments.has_children() {
                out.arguments(arguments);
            }
        }
        "arguments_delta" => out.arguments(arguments),
        "audio" => out.audio(),
        "image" | "video" => out.unseen_work(),
        other if other.ends_with("_call") => out.tool_wait(),
        other if other.ends_with("_result") => out.tool_result(),
        _ => {}
    }
}
