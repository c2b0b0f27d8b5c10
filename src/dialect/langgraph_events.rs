//! LangGraph's event protocol, on a stream or a socket that outlives each run.

use super::vocabulary::{COMMON_USAGE, is_one_of, mentions};
use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;
use crate::report::OutputKind::{Answer, Reasoning};

pub const DIALECT: Dialect = Dialect { format: Format::Langgraph, recognises, read };

fn recognises(name: &str, json: Value) -> bool {
    let event = json.at("params.data.event").word();
    name == "event"
        && json.at("params.namespace").is_array()
        && match json.get("method").word() {
            "lifecycle" => is_one_of(event, "started running"),
            method => method == "messages" && !event.is_empty(),
        }
}

fn read(_: &str, json: Value, out: &mut Output) {
    let (params, data) = (json.get("params"), json.at("params.data"));
    let (method, event) = (json.get("method").word(), data.get("event").word());
    let is_first = !std::mem::replace(&mut out.memory.has_steps, true);
    // A client follows the runs' states on a second stream, which has nothing else.
    let is_about_state = method == "lifecycle" || method.starts_with("input.");
    out.memory.is_no_answer = is_about_state && (is_first || out.memory.is_no_answer);
    // Where the client did not ask for the runs' states, nothing marks the end.
    out.memory.may_close |= is_first && !is_about_state;
    match (method, event) {
        ("messages", _) => {
            out.select_message(&[params.get("namespace"), params.get("node")]);
            read_message(event, data, out);
        }
        ("tools", "tool-started") => out.tool_wait(),
        ("tools", "tool-finished" | "tool-error") => out.tool_result(),
        ("input.requested", _) => out.memory.awaits_user = true,
        ("lifecycle", _) if params.get("namespace").has_children() => {}
        ("lifecycle", "failed") => out.error(),
        // A run is interrupted when it is cancelled, and when it has a question for the user.
        ("lifecycle", "interrupted") if !out.memory.awaits_user => out.stopped(),
        ("lifecycle", "completed" | "interrupted") => out.done(),
        _ => {}
    }
}

fn read_message(event: &str, data: Value, out: &mut Output) {
    if event == "message-start" {
        let role = data.get("role").word();
        out.message().is_relayed = is_one_of(role, "human user system tool");
        if role == "tool" {
            out.tool_result();
        } else if !out.message().is_relayed {
            out.id(data.get("id"));
            out.open_message();
        }
    }
    if out.message().is_relayed {
        return;
    }
    out.model(data.at("metadata.model|metadata.model_name"));
    let (index, block) = (data.get("index"), data.at("delta|content"));
    let kind = block.get("type").word();
    let (is_call, by_provider) = (mentions(kind, "tool_call"), kind.starts_with("server_"));
    match event {
        "content-block-start" if is_call => out.begin_call(index, by_provider),
        "content-block-finish" if is_call => out.end_call(index, by_provider, block.get("args")),
        "content-block-finish" if kind == "server_tool_result" => out.tool_result(),
        "content-block-start" | "content-block-delta" | "content-block-finish" => {
            if is_one_of(kind, "reasoning image audio video file") {
                out.unseen_work();
            } else if kind == "tool-call-delta" {
                out.call_arguments(index, block.get("args"));
            }
            for (kind, field) in [(Reasoning, "reasoning"), (Answer, "text")] {
                if event != "content-block-finish" || out.message().said[kind as usize].is_empty() {
                    out.text(kind, block.get(field));
                }
            }
        }
        "message-finish" => {
            out.more_usage(data.get("usage"), &COMMON_USAGE);
            out.finish_call(data.at("reason|finish_reason|metadata.finish_reason|metadata.stop_reason"));
        }
        // A node may try again, so the run's state says whether it failed.
        "error" if out.memory.may_close => out.error(),
        _ => {}
    }
}
