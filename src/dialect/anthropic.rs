//! Anthropic's Messages API.

use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect { format: Format::Anthropic, recognises, read };

const USAGE: [&str; 4] =
    ["input_tokens", "cache_read_input_tokens", "output_tokens", "output_tokens_details.thinking_tokens"];

fn recognises(name: &str, json: Value) -> bool {
    match name {
        "message_start" => json.has("message.model|message.usage") || json.at("message.content").is_array(),
        "content_block_start" => json.has("content_block.type"),
        "content_block_delta" => json.has("delta.type|delta.text"),
        "message" => json.get("content").is_array() && json.has("stop_reason|usage.output_tokens"),
        _ => false,
    }
}

fn read(name: &str, json: Value, out: &mut Output) {
    let (index, delta) = (json.get("index"), json.get("delta"));
    match name {
        "content_block_delta" => {
            out.reasoning(delta.get("thinking"));
            out.answer(delta.get("text"));
            if delta.has("partial_json") {
                out.call_arguments(index, delta.get("partial_json"));
            }
        }
        "content_block_start" => {
            out.memory.is_inside_text = true;
            read_block(json.get("content_block"), index, out);
        }
        "content_block_stop" => out.memory.is_inside_text = false,
        "message_start" => {
            out.round();
            read_message(json.get("message"), out);
        }
        "message" => read_message(json, out),
        "message_delta" => {
            out.usage(json.get("usage"), &USAGE);
            out.finish(delta.get("stop_reason"));
        }
        // A gateway may add the last event to a stream that broke off.
        "message_stop" if out.memory.is_inside_text && !out.memory.done => out.cut_short(),
        "message_stop" => out.done(),
        _ => {}
    }
}

fn read_message(message: Value, out: &mut Output) {
    out.id(message.get("id"));
    out.model(message.get("model"));
    for block in message.get("content").items() {
        read_block(block, block.get("id"), out);
    }
    out.usage(message.get("usage"), &USAGE);
    out.finish(message.get("stop_reason"));
}

fn read_block(block: Value, index: Value, out: &mut Output) {
    match block.get("type").word() {
        "text" => out.answer(block.get("text")),
        // The block's text may be whole, summed up or left out, and nothing says which.
        "thinking" | "redacted_thinking" => {
            out.unseen_work();
            out.reasoning(block.get("thinking"));
        }
        "server_tool_use" | "mcp_tool_use" => out.begin_call(index, true),
        "tool_use" => {
            out.begin_call(index, false);
            // A streamed call opens with a placeholder, `{}`.
            if block.get("input").has_children() {
                out.arguments(block.get("input"));
            }
        }
        other if other.ends_with("tool_result") => out.tool_result(),
        _ => {}
    }
}
