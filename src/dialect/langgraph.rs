//! LangChain's messages, as LangGraph's server streams them in its `messages` modes.

use super::vocabulary::{COMMON_USAGE, finish_reason, is_one_of};
use super::{Dialect, Output, openai_chat};
use crate::json::Value;
use crate::report::Format;
use crate::report::OutputKind::{self, Answer, Reasoning};

pub const DIALECT: Dialect = Dialect { format: Format::Langgraph, recognises, read };

/// A tuple of a message and its metadata, or a list of one message so far. A subgraph's events are named
/// `messages|<namespace>`.
fn message<'a>(name: &str, json: Value<'a>) -> Option<Value<'a>> {
    let is_message = name.starts_with("messages") && !name.starts_with("messages/metadata");
    json.children().next().filter(|_| is_message)
}

fn is_from_model(message: Value) -> bool {
    is_one_of(message.get("type").word(), "ai AIMessageChunk")
}

fn recognises(name: &str, json: Value) -> bool {
    message(name, json).is_some_and(is_from_model)
}

fn read(name: &str, json: Value, out: &mut Output) {
    // The server reports a failure, and sends no end.
    out.memory.may_close = true;
    let Some(message) = message(name, json) else { return };
    if message.get("type").word() == "tool" {
        return out.tool_result();
    }
    if !is_from_model(message) || (name.starts_with("messages/complete") && out.has_sent()) {
        return;
    }
    if out.select_message(&[message.get("id")]) {
        out.id(message.get("id"));
        out.open_message();
    }
    let (usage, metadata) = (message.get("usage_metadata"), message.get("response_metadata"));
    let reason = metadata.at("finish_reason|stop_reason|done_reason");
    let is_last = finish_reason(reason.word()).is_some() || message.get("chunk_position").word() == "last";
    if name.starts_with("messages/partial") {
        read_so_far(message, is_last, out);
        out.message_usage(usage, &COMMON_USAGE);
    } else {
        read_chunk(message, out);
        out.more_usage(usage, &COMMON_USAGE);
    }
    out.model(metadata.at("model_name|model"));
    if is_last && out.message().is_open {
        out.close_message(reason);
    }
}

fn read_text(message: Value, say: &mut dyn FnMut(OutputKind, Value)) {
    say(Reasoning, message.at("additional_kwargs.reasoning_content"));
    openai_chat::read_content(message.get("content"), say);
}

fn read_chunk(message: Value, out: &mut Output) {
    read_text(message, &mut |kind, text| out.text(kind, text));
    // `tool_calls` holds what the server could parse of the chunks, or else the calls of a whole message.
    for call in message.at("tool_call_chunks|tool_calls").items() {
        if !call.get("name").word().is_empty() {
            out.begin_call(call.get("id"), false);
        }
        out.arguments(call.get("args"));
    }
}

fn read_so_far(message: Value, is_last: bool, out: &mut Output) {
    let mut texts = [String::new(), String::new()];
    read_text(message, &mut |kind, text| {
        if text.is_string() {
            text.write(&mut texts[kind as usize]);
        }
    });
    for kind in [Reasoning, Answer] {
        out.replace_text(kind, &texts[kind as usize]);
    }
    for call in message.get("tool_calls").items() {
        let id = call.get("id");
        if !call.get("name").word().is_empty() && out.memory.calls.find(id.source()).is_none() {
            out.begin_call(id, false);
        }
        // Until the end, the arguments are the server's repair of unfinished JSON.
        if is_last && out.message().is_open {
            out.arguments(call.get("args"));
        }
    }
}
