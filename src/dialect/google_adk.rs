//! The events of Google's Agent Development Kit. They hold Gemini's parts: first in partial events, if the
//! run streams, and then again in one that is whole. Vertex's Agent Engine sends them in snake_case.

use super::{Dialect, Output, gemini};
use crate::json::Value;
use crate::report::Format;
use crate::report::OutputKind::{Answer, Reasoning};

pub const DIALECT: Dialect = Dialect { format: Format::GoogleAdk, recognises, read };

const ID: &str = "invocationId|invocation_id";
const FINISH: &str = "finishReason|finish_reason";
const ERROR: &str = "errorCode|error_code";
const USAGE: &str = "usageMetadata|usage_metadata";

fn recognises(_: &str, json: Value) -> bool {
    json.has(ID) && json.has("author") && json.has("content.parts|actions")
}

fn read(_: &str, json: Value, out: &mut Output) {
    out.id(json.at(ID));
    let (is_users, ends_turn) =
        (json.get("author").word() == "user", json.at("turnComplete|turn_complete").is_true());
    let (parts, spoken) =
        (json.at("content.parts"), json.at("outputTranscription.text|output_transcription.text"));
    let has_content = parts.exists() || spoken.exists();
    // A live session echoes the user, and sends the turn's end and its usage after the last message.
    let is_trailing = (ends_turn || json.has(USAGE)) && !has_content && !json.has(ERROR) && !json.has(FINISH);
    out.memory.is_no_answer = !out.has_sent() && (is_users || is_trailing);
    if is_users {
        return;
    }
    out.model(json.at("modelVersion|model_version"));
    out.select_message(&[json.get("author"), json.get("branch")]);
    if has_content && !out.message().is_open {
        out.open_message();
    }
    let is_partial = json.get("partial").is_true() || parts.items().any(gemini::is_audio);
    let said = out.message().said;
    let is_new = |kind| is_partial || said[kind as usize].is_empty();
    for part in parts.items() {
        let kind = if part.get("thought").is_true() { Reasoning } else { Answer };
        if gemini::is_audio(part) || if part.has("text") { is_new(kind) } else { !is_partial } {
            gemini::read_part(part, out);
        }
    }
    if is_new(Answer) {
        out.answer(spoken);
    }
    if !is_partial {
        out.message_usage(json.at(USAGE), &gemini::USAGE);
        read_end(json, has_content || ends_turn, out);
    }
    // The kit sends no end. It reports its failures, so a run that closes between two messages is whole.
    out.memory.may_close = !out.memory.messages.any_is_open();
}

fn read_end(json: Value, ends_message: bool, out: &mut Output) {
    let has_result = |part: Value| {
        part.has("functionResponse|function_response|codeExecutionResult|code_execution_result")
    };
    if json.get("interrupted").is_true() {
        out.stopped();
    } else if json.has(ERROR) && !json.has(FINISH) {
        // An answer that was blocked or cut short has its finish reason as an error code too.
        out.error();
    } else if json.at("content.parts").items().last().is_some_and(has_result) {
        out.message().is_open = false;
    } else if ends_message || json.has(FINISH) {
        out.close_message(json.at(FINISH));
    }
}
