//! OpenAI's Responses API, and its Realtime API, whose events are much the same. Each text comes in deltas and
//! then up to four times whole; some servers send only the whole.

use super::vocabulary::{finish_reason, is_one_of};
use super::{Dialect, Output, llama_cpp};
use crate::json::Value;
use crate::report::OutputKind::{self, Answer, Reasoning, ToolCall};
use crate::report::{FinishReason, Format};

pub const DIALECT: Dialect = Dialect { format: Format::OpenaiResponses, recognises, read };
pub const REALTIME: Dialect = Dialect { format: Format::OpenaiRealtime, recognises: is_realtime, read };

const USAGE: [&str; 4] = [
    "input_tokens",
    "input_tokens_details.cached_tokens|input_token_details.cached_tokens",
    "output_tokens",
    "output_tokens_details.reasoning_tokens|output_token_details.reasoning_tokens",
];
/// What tells items apart. llama.cpp gives them no index.
const ITEM: &str = "output_index|item_id|item.id|item.call_id";
const CLIENT_CALLS: &str =
    "function_call custom_tool_call computer_call local_shell_call shell_call apply_patch_call";

fn recognises(name: &str, json: Value) -> bool {
    let is_event = name.starts_with("response.")
        && (json.has("sequence_number|output_index|item_id|item.type|response.output|response.model")
            || json.at("response.object").word() == "response"
            || delta_kind(name).is_some());
    is_event || (json.get("object").word() == "response" && json.get("output").is_array())
}

fn is_realtime(name: &str, json: Value) -> bool {
    let Some(event) = name.strip_prefix("response.").filter(|_| !json.has("sequence_number")) else {
        return false;
    };
    json.at("response.object").word() == "realtime.response"
        || is_one_of(
            event,
            "output_audio.delta output_audio_transcript.delta audio.delta audio_transcript.delta",
        )
        || (json.has("event_id") && json.has("response.id|item_id|item.type"))
}

fn delta_kind(name: &str) -> Option<OutputKind> {
    match name.strip_prefix("response.")?.strip_suffix(".delta")? {
        "output_text" | "text" | "refusal" => Some(Answer),
        "output_audio_transcript" | "audio_transcript" | "audio.transcript" => Some(Answer),
        "reasoning_summary_text" | "reasoning_text" | "reasoning" => Some(Reasoning),
        "function_call_arguments" | "custom_tool_call_input" => Some(ToolCall),
        _ => None,
    }
}

fn read(name: &str, json: Value, out: &mut Output) {
    if let Some(kind) = delta_kind(name) {
        let delta = json.get("delta");
        out.memory.streamed[kind as usize] |= !delta.word().is_empty();
        return match kind {
            ToolCall => out.call_arguments(json.at(ITEM), delta),
            _ if name == "response.reasoning_summary_text.delta" => out.summary(delta),
            _ => out.text(kind, delta),
        };
    }
    let (item, index) = (json.get("item"), json.at(ITEM));
    match name {
        "response.output_item.added" => {
            if let Some(by_provider) = run_by_provider(item) {
                out.begin_call(index, by_provider);
            } else if item.get("type").word() == "reasoning" {
                out.unseen_work();
            }
        }
        "response.output_item.done" => {
            out.memory.has_steps = true;
            read_item(item, index, out);
        }
        "response.output_audio.delta" | "response.audio.delta" => out.audio(),
        "response.created" => {
            out.round();
            (out.memory.streamed, out.memory.has_steps) = Default::default();
            read_response(name, json.get("response"), out);
        }
        _ => read_response(name, if json.has("output") { json } else { json.get("response") }, out),
    }
    llama_cpp::read_timings(json, out);
}

/// `None` for an item that is no call.
fn run_by_provider(item: Value) -> Option<bool> {
    let kind = item.get("type").word();
    let is_hosted = item.at("environment.type").word().starts_with("container");
    let by_client = (is_one_of(kind, CLIENT_CALLS) && !is_hosted) || item.get("execution").word() == "client";
    (kind.ends_with("_call") || kind == "mcp_list_tools").then_some(!by_client)
}

/// Takes from a finished item what did not come in deltas.
fn read_item(item: Value, index: Value, out: &mut Output) {
    if let Some(by_provider) = run_by_provider(item) {
        out.end_call(index, by_provider, item.at("arguments|input|action|operation"));
        // A shell's result is an item of its own. Other tools have run by the time that their call is done.
        if by_provider && item.get("type").word() != "shell_call" {
            out.tool_result();
        }
        return;
    }
    let kind = match item.get("type").word() {
        "message" => Answer,
        "reasoning" => Reasoning,
        other if other.ends_with("_output") => return out.tool_result(),
        _ => return,
    };
    if kind == Reasoning && !out.memory.streamed[kind as usize] {
        out.unseen_work();
    }
    if !out.memory.streamed[kind as usize] {
        let parts = item.get(if item.get("content").has_children() { "content" } else { "summary" });
        for part in parts.items() {
            out.text(kind, part.at("text|refusal|transcript"));
        }
    }
}

fn read_response(name: &str, response: Value, out: &mut Output) {
    out.id(response.get("id"));
    out.model(response.get("model"));
    let status = match response.get("status").word() {
        "" => name.strip_prefix("response.").unwrap_or(""),
        status => status,
    };
    if !is_one_of(status, "completed incomplete failed cancelled") {
        return;
    }
    if !out.memory.has_steps {
        for item in response.get("output").items() {
            if !(out.memory.streamed[ToolCall as usize] && run_by_provider(item).is_some()) {
                read_item(item, item.get("id"), out);
            }
        }
        out.memory.has_steps = true;
    }
    // A Realtime response is cancelled by the page or by the user's voice, and the one after a tool adds to it.
    let is_realtime = name == "response.done";
    let usage = response.get("usage");
    if is_realtime {
        out.more_usage(usage, &USAGE)
    } else {
        out.usage(usage, &USAGE)
    }
    let cut_short = finish_reason(response.at("incomplete_details.reason|status_details.reason").word());
    match status {
        "cancelled" if is_realtime => out.stopped(),
        "cancelled" => out.cut_short(),
        "failed" => out.error(),
        "completed" => out.finish_with(FinishReason::Stop),
        _ => out.finish_with(cut_short.unwrap_or(FinishReason::Other)),
    }
}
