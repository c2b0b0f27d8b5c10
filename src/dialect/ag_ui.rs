//! AG-UI, the protocol between an agent and its user interface.

use super::output::token_count;
use super::vocabulary::is_one_of;
use super::{Dialect, Output};
use crate::json::Value;
use crate::report::{Format, ProviderTokens};
use std::ops::Add;

pub const DIALECT: Dialect = Dialect { format: Format::AgUi, recognises, read };

fn recognises(name: &str, json: Value) -> bool {
    // A build server's feed may well have a RUN_STARTED, but no thread.
    match name {
        "RUN_STARTED" => json.has("threadId|thread_id"),
        _ => {
            ["TEXT_MESSAGE_", "REASONING_MESSAGE_", "TOOL_CALL_"].iter().any(|start| name.starts_with(start))
                && json.has("messageId|toolCallId|delta")
        }
    }
}

fn read(name: &str, json: Value, out: &mut Output) {
    let (id, delta) = (json.get("toolCallId"), json.get("delta"));
    match name {
        "TEXT_MESSAGE_START" | "TEXT_MESSAGE_CONTENT" | "TEXT_MESSAGE_CHUNK" => {
            if name == "TEXT_MESSAGE_START" || json.has("role") {
                out.memory.relaying = is_one_of(json.get("role").word(), "user system developer tool");
            }
            if !out.memory.relaying {
                // Each message is another call to a model.
                if out.id(json.get("messageId")) {
                    out.round();
                }
                out.answer(delta);
            }
        }
        "TEXT_MESSAGE_END" => out.memory.relaying = false,
        "REASONING_MESSAGE_CONTENT" | "REASONING_MESSAGE_CHUNK" | "THINKING_TEXT_MESSAGE_CONTENT" => {
            out.reasoning(delta);
        }
        "REASONING_START" | "THINKING_START" => out.unseen_work(),
        "TOOL_CALL_RESULT" => out.tool_result(),
        "TOOL_CALL_START" => out.begin_call(id, false),
        "TOOL_CALL_ARGS" => out.arguments(delta),
        "TOOL_CALL_END" => out.tool_wait(),
        "TOOL_CALL_CHUNK" => {
            if id.exists() && out.memory.calls.find(id.source()).is_none() {
                out.begin_call(id, false);
            }
            out.arguments(delta);
            // Chunks have no end event.
            if out.memory.open_arguments.is_none() {
                out.tool_wait();
            }
        }
        "RUN_FINISHED" | "RUN_ERROR" => {
            read_usage(json.get("usage"), out);
            if name == "RUN_ERROR" {
                out.error();
            } else if json.at("outcome.type").word() != "cancelled" {
                out.done();
            }
        }
        _ => {}
    }
}

/// A run lists its usage by model, and the answer may be the work of them all.
fn read_usage(by_model: Value, out: &mut Output) {
    let total = |field| by_model.items().filter_map(|usage| token_count(usage.get(field))).reduce(Add::add);
    out.tokens(ProviderTokens {
        input: total("inputTokens"),
        cached_input: total("cachedInputTokens"),
        cache_write: total("cacheWriteInputTokens"),
        output: total("outputTokens"),
        reasoning: total("reasoningTokens"),
        ..ProviderTokens::default()
    });
    let mut entries = by_model.items();
    if let (Some(only), None) = (entries.next(), entries.next()) {
        out.model(only.get("model"));
    }
}
