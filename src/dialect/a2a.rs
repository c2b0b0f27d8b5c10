//! The Agent2Agent protocol, over JSON-RPC or REST. Version 0.3 names each event in `kind`, and 1.0 puts the
//! name around it. An agent streams its answer in an artifact, or in the messages of its status.

use super::vocabulary::{is_one_of, mentions};
use super::{Dialect, Event, Output, gemini};
use crate::json::Value;
use crate::limits::OPEN_MESSAGES;
use crate::report::Format;
use crate::report::OutputKind::{self, Answer, Reasoning};

pub const DIALECT: Dialect = Dialect { format: Format::A2a, recognises, read };

const WRAPPED: &str = "task|statusUpdate|artifactUpdate|message";
/// A task in any other state has not answered.
const ANSWERED: &str = "completed required";
const FAILED: &str = "failed rejected";

fn result(json: Value) -> Value {
    if json.has("result") { json.get("result") } else { json }
}

fn event(json: Value) -> Value {
    if result(json).has(WRAPPED) { result(json).at(WRAPPED) } else { result(json) }
}

fn is_from_agent(message: Value) -> bool {
    is_one_of(message.get("role").word(), "agent role_agent")
}

fn recognises(_: &str, json: Value) -> bool {
    let event = event(json);
    (event.has("contextId") && event.has("status.state|artifact.parts"))
        || (event.has("messageId") && event.has("parts") && is_from_agent(event))
}

/// A request about a task, such as `tasks/get` or `CancelTask`, that asks nothing of the agent.
pub fn is_about_a_task(request: Value) -> bool {
    let method = request.get("method").word();
    request.has("jsonrpc") && mentions(method, "task") && !mentions(method, "send subscribe resubscribe")
}

fn read(_: &str, json: Value, out: &mut Output) {
    let event = event(json);
    let state = event.at("status.state").word();
    out.id(event.at("taskId|id|messageId"));
    if !out.memory.is_stream && event.has("id") {
        // From 1.0 on, only the reply to a message has a name around its task.
        let is_reply =
            result(json).has("task|kind") && (mentions(state, ANSWERED) || mentions(state, FAILED));
        (out.memory.is_no_answer, out.memory.may_close) = (!is_reply, !is_reply);
        if !is_reply {
            return;
        }
    }
    for artifact in event.at("artifact|artifacts").items() {
        read_artifact(artifact, event, out);
    }
    let message = if is_from_agent(event) { event } else { event.at("status.message") };
    if is_from_agent(event) || mentions(state, ANSWERED) {
        if !out.has_answered() || (is_from_agent(event) && !is_repeat(message, out)) {
            read_parts(message, Output::plain, out);
        }
        out.done();
    } else if mentions(state, FAILED) {
        out.error();
    } else if mentions(state, "canceled cancelled") {
        out.stopped();
    } else if is_from_agent(message) && !message.has("metadata.adk_error_code") {
        read_status(message, event.get("metadata"), out);
    }
}

/// Without `append`, an artifact replaces the one with its id.
fn read_artifact(artifact: Value, event: Value, out: &mut Output) {
    let appends = event.get("append").is_true();
    if !appends && out.memory.streamed[Answer as usize] && is_repeat(artifact, out) {
        return;
    }
    if out.select_message(&[artifact.get("artifactId")]) && !appends {
        out.open_message();
    }
    read_parts(artifact, if appends { Output::plain } else { Output::replace_text }, out);
    read_adk_data(artifact, artifact.get("metadata"), out);
}

/// A status message tells of progress, unless it is known to be a model's or goes on from the one before.
fn read_status(message: Value, metadata: Value, out: &mut Output) {
    let text = text_of(message, Answer);
    if !out.memory.streamed[Answer as usize] {
        let is_models = metadata.has("adk_author") || !text_of(message, Reasoning).is_empty();
        let goes_on = out.memory.held.last().is_some_and(|(_, last)| {
            last.ends_with(' ') || matches!(text.as_bytes(), [b' ' | b'.' | b',' | b'!' | b'?', ..])
        });
        if !goes_on && (begins_sentence(&text) || is_models || out.memory.held.len() == OPEN_MESSAGES) {
            out.memory.held.clear();
        }
        if !is_models && !goes_on {
            let now = out.now();
            return out.memory.held.extend((!text.is_empty()).then_some((now, text)));
        }
        out.memory.streamed[Answer as usize] = true;
    }
    out.select_message(&[metadata.get("adk_author")]);
    if is_repeat(message, out) {
        out.message().is_open = false;
    } else {
        let follows_stop = matches!(out.message().said[Answer as usize].last, b'.' | b'!' | b'?');
        if !out.message().is_open {
            out.open_message();
        } else if follows_stop && begins_sentence(&text) {
            // It may be the whole of another call's answer.
            out.unseen_work();
        }
        pass_on_held(out);
        read_parts(message, Output::delta, out);
    }
    read_adk_data(message, metadata, out);
}

fn begins_sentence(text: &str) -> bool {
    text.as_bytes().first().is_some_and(u8::is_ascii_uppercase)
}

fn pass_on_held(out: &mut Output) {
    let now = out.now();
    for (at, text) in std::mem::take(&mut out.memory.held) {
        out.emit(Event::Arrival(at));
        out.delta(Answer, &text);
        out.emit(Event::Arrival(now));
    }
}

fn text_of(holder: Value, kind: OutputKind) -> String {
    let mut text = String::new();
    for part in holder.get("parts").items().filter(|part| part.get("text").is_string()) {
        if part.at("metadata.adk_thought").is_true() == (kind == Reasoning) {
            part.get("text").write(&mut text);
        }
    }
    text
}

/// It holds all that the current message has said.
fn is_repeat(holder: Value, out: &mut Output) -> bool {
    let said = out.message().said;
    [Answer, Reasoning].into_iter().any(|kind| said[kind as usize].is_all_of(&text_of(holder, kind)))
}

fn read_parts<'a>(holder: Value, say: fn(&mut Output<'a>, OutputKind, &str), out: &mut Output<'a>) {
    let thought = text_of(holder, Reasoning);
    if !thought.is_empty() {
        // Gemini's thoughts are summaries.
        out.unseen_work();
        say(out, Reasoning, &thought);
        out.unseen_work();
    }
    say(out, Answer, &text_of(holder, Answer));
}

/// The protocol has no tools or usage of its own. Google's kit adds them as data.
fn read_adk_data(holder: Value, metadata: Value, out: &mut Output) {
    for part in holder.get("parts").items() {
        match part.at("metadata.adk_type").word() {
            "function_call" if !part.has("data.partialArgs|data.willContinue") => {
                // The call comes again in the whole message, if it came in a partial one.
                if out.memory.calls.find(part.at("data.id").source()).is_none() {
                    out.begin_call(part.at("data.id"), false);
                    out.arguments(part.at("data.args"));
                }
                out.tool_wait();
            }
            "executable_code" => out.tool_wait(),
            "function_response" | "code_execution_result" => {
                out.memory.calls.end(part.at("data.id").source());
                out.message().is_open = false;
                out.tool_result();
            }
            _ => {}
        }
    }
    out.message_usage(metadata.get("adk_usage_metadata"), &gemini::USAGE);
}
