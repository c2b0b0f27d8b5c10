//! The server events of OpenAI's ChatKit. A turn is a list of items, and is whole when its last item is done.
//! A widget's action may add none.

use super::vocabulary::is_one_of;
use super::{Dialect, Output};
use crate::json::Value;
use crate::report::OutputKind::{Answer, Reasoning};
use crate::report::{FinishReason, Format};

pub const DIALECT: Dialect = Dialect { format: Format::Chatkit, recognises, read };

fn recognises(name: &str, json: Value) -> bool {
    (name.starts_with("thread.item.") && json.has("item.thread_id|update.type|item_id"))
        || (name == "stream_options" && json.has("stream_options.allow_cancel"))
}

fn read(name: &str, json: Value, out: &mut Output) {
    let (item, update) = (json.get("item"), json.get("update"));
    let (event, kind) = (name.strip_prefix("thread.item.").unwrap_or(name), item.get("type").word());
    let says_something = is_one_of(event, "added done error") || update.has("delta");
    out.memory.has_steps |= says_something;
    out.memory.is_no_answer = !out.memory.has_steps;
    out.memory.may_close = match event {
        "added" => false,
        "done" => kind != "user_message",
        _ => out.memory.may_close || out.memory.is_no_answer || is_one_of(event, "removed replaced"),
    };
    match (event, kind) {
        ("updated", _) => read_update(update, out),
        ("added", "assistant_message") => {
            out.id(item.get("id"));
            out.round();
        }
        ("done", "assistant_message") => {
            out.id(item.get("id"));
            if !std::mem::take(&mut out.memory.streamed[Answer as usize]) {
                item.get("content").items().for_each(|part| out.answer(part.get("text")));
            }
            out.done();
        }
        ("done", "client_tool_call") => {
            out.tool_call();
            out.arguments(item.get("arguments"));
            out.finish_with(FinishReason::ToolCalls);
        }
        ("done", "widget" | "generated_image" | "structured_input" | "end_of_turn") => out.done(),
        ("added", _) => {
            out.round();
            out.unseen_work();
        }
        ("progress_update", _) => out.unseen_work(),
        _ => {}
    }
}

fn read_update(update: Value, out: &mut Output) {
    if update.get("delta").is_string() {
        out.memory.streamed[Answer as usize] |= update.has("content_index");
        out.answer(update.get("delta"));
    }
    // A thought is a summary of reasoning, and each update holds all of it so far.
    if update.at("task.type").word() == "thought" {
        if update.get("type").word() == "workflow.task.added" {
            out.count_afresh(Reasoning);
        }
        out.unseen_work();
        out.text_so_far(Reasoning, update.at("task.content"));
        out.unseen_work();
    }
}
