//! The UI message stream of Vercel's AI SDK, from version 5 on, and the `fullStream` that it is made from,
//! which some servers relay as it is.

use super::vocabulary::{COMMON_USAGE, is_one_of};
use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect { format: Format::AiSdkUi, recognises, read };

const TEXT: &str = "delta|text|textDelta";

/// Its first event, `{"type":"start"}`, could be any feed's.
fn recognises(name: &str, json: Value) -> bool {
    match name {
        "start-step" => true,
        "text-start" | "reasoning-start" => json.has("id"),
        "text-delta" | "reasoning-delta" => json.at(TEXT).is_string(),
        "tool-input-start" | "tool-input-available" | "tool-call" => json.has("toolCallId"),
        "error" => json.has("errorText"),
        _ => false,
    }
}

fn read(name: &str, json: Value, out: &mut Output) {
    match name {
        "text-delta" => out.answer(json.at(TEXT)),
        "reasoning-delta" | "reasoning" => out.reasoning(json.at(TEXT)),
        _ => read_step(name, json, out),
    }
}

fn read_step(name: &str, json: Value, out: &mut Output) {
    let (id, by_provider) = (json.at("toolCallId|id"), json.get("providerExecuted").is_true());
    match name {
        "start-step" | "step-start" => {
            out.memory.has_steps = true;
            out.round();
        }
        "text-start" | "text-end" => out.memory.is_inside_text = name == "text-start",
        "reset-step" => out.take_round_back(),
        "reasoning-start" | "file" | "reasoning-file" => out.unseen_work(),
        "tool-input-start" => out.begin_call(id, by_provider),
        "tool-input-delta" => out.call_arguments(id, json.at("inputTextDelta|delta")),
        "tool-input-available" | "tool-input-error" | "tool-call" => {
            out.end_call(id, by_provider, json.at("input|args"));
            if !by_provider {
                out.tool_wait();
            }
        }
        "tool-output-available"
        | "tool-output-error"
        | "tool-output-denied"
        | "tool-result"
        | "tool-error" => out.tool_result(),
        "abort" => out.cut_short(),
        "finish" => {
            // When the model's stream is cut, the SDK still ends its own, with no reason that it knows.
            let reason = json.get("finishReason");
            // Version 5 sends no reason at all, and neither does a server that writes the events by hand.
            let is_unexplained =
                is_one_of(reason.word(), "other unknown") || (!reason.exists() && out.memory.has_steps);
            if out.memory.is_inside_text && is_unexplained {
                out.cut_short();
            }
            out.finish_run(reason);
            out.usage(json.at("totalUsage|usage"), &COMMON_USAGE);
        }
        _ => {}
    }
    // The UI stream has no usage and no model. Its metadata is where the SDK's guide has servers put them.
    out.id(json.at("messageId|response.id"));
    out.model(json.at("messageMetadata.model|response.modelId"));
    out.usage(json.at("messageMetadata.totalUsage|messageMetadata.usage"), &COMMON_USAGE);
}
