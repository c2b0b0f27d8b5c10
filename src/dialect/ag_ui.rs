//! AG-UI, the protocol between an agent and its user interface.

use super::vocabulary::{COMMON_USAGE, is_one_of};
use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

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
            // Only the first of a message's chunks needs its id.
            let message = json.get("messageId");
            let is_new = message.exists() && out.select_message(&[message]);
            if name == "TEXT_MESSAGE_START" || json.has("role") {
                out.message().is_relayed = is_one_of(json.get("role").word(), "user system developer tool");
            }
            if !out.message().is_relayed {
                if is_new {
                    out.id(message);
                    out.open_message();
                }
                out.answer(delta);
            }
        }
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
            } else if json.at("outcome.type").word() == "cancelled" {
                out.stopped();
            } else {
                out.done();
            }
        }
        _ => {}
    }
}

/// A run lists its usage by model, and the answer may be the work of them all.
fn read_usage(by_model: Value, out: &mut Output) {
    by_model.items().for_each(|usage| out.more_usage(usage, &COMMON_USAGE));
    let mut entries = by_model.items();
    if let (Some(only), None) = (entries.next(), entries.next()) {
        out.model(only.get("model"));
    }
}
