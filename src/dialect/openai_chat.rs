//! OpenAI's Chat Completions, as its many vendors speak it.

use super::vocabulary::{Clock, FAILURES, mentions};
use super::{Dialect, Event, Output, llama_cpp};
use crate::json::Value;
use crate::report::Format;
use crate::report::OutputKind::{self, Answer, Reasoning};

pub const DIALECT: Dialect = Dialect { format: Format::OpenaiChat, recognises, read };

const USAGE: [&str; 4] = [
    "prompt_tokens",
    "prompt_tokens_details.cached_tokens|prompt_cache_hit_tokens|cached_tokens|cache_read_input_tokens",
    "completion_tokens",
    "completion_tokens_details.reasoning_tokens|reasoning_tokens",
];
/// What is billed as output and is not text.
const UNSEEN_TOKENS: [&str; 3] = ["audio_tokens", "image_tokens", "rejected_prediction_tokens"];
/// Groq's, inside `usage`, and Cerebras's, in `time_info`.
const CLOCK: Clock =
    Clock { units_per_second: 1.0, durations: ["queue_time", "-", "prompt_time", "completion_time"] };

fn recognises(_: &str, json: Value) -> bool {
    let choices = json.get("choices");
    let speaks =
        |choice: Value| choice.get("delta").is_object() || choice.has("message.role|message.content");
    choices.is_array()
        && (json.get("object").word().starts_with("chat.completion") || choices.items().any(speaks))
}

fn read(name: &str, json: Value, out: &mut Output) {
    if !json.has("choices") {
        out.tool_event(name);
    }
    read_opening(json, out);
    if json.at("diffusion_meta.diffusion_content").is_true() {
        return read_choices(json, out, |choice, out| out.draft(choice.at("delta.content")));
    }
    read_choices(json, out, |choice, out| {
        // Some vendors send `message` or `text` beside `delta`, with the same text or all of it so far.
        let delta = choice.get("delta");
        if delta.exists() { read_delta(delta, out) } else { read_message(choice.get("message"), out) }
    });
}

/// Reads what chat and plain completions share, and gives `read_choice` the first choice.
pub fn read_choices(json: Value, out: &mut Output, read_choice: fn(Value, &mut Output)) {
    out.id(json.get("id"));
    out.model(json.get("model"));
    for choice in json.get("choices").items() {
        if out.is_first_choice(choice) {
            read_choice(choice, out);
            out.finish(choice.get("finish_reason"));
            // OpenRouter says "stop" for some of the failures of the provider behind it.
            if choice.get("error").has_children()
                || mentions(choice.get("native_finish_reason").word(), FAILURES)
            {
                out.error();
            }
        }
    }
    llama_cpp::read_timings(json, out);
    let usage = json.at("usage|x_groq.usage");
    if usage.exists() {
        out.usage(usage, &USAGE);
        if UNSEEN_TOKENS
            .iter()
            .any(|name| usage.get("completion_tokens_details").get(name).number() > Some(0.0))
        {
            out.unseen_work();
        }
        let timings = if json.has("time_info") { json.get("time_info") } else { usage };
        CLOCK.read(timings, usage.get("completion_tokens"), None, out);
    }
}

/// A role under a new id begins another call to the model. What came before the first id is a gateway's own.
fn read_opening(json: Value, out: &mut Output) {
    let had_id = !out.memory.id.is_empty();
    if !out.id(json.get("id")) || !out.has_sent() {
        return;
    }
    let Some(choice) = json.get("choices").items().next() else { return };
    if !choice.has("delta.role") || choice.has("finish_reason") {
        return;
    }
    if !had_id {
        out.flush();
        out.emit(Event::OutputWasPreamble);
        out.memory.restart();
        out.id(json.get("id"));
    } else if choice.get("delta").children().all(|field| field.key() == "role" || is_empty(field)) {
        // Some servers give every event a role and an id of its own, so only an empty one counts.
        out.round();
    }
}

fn is_empty(value: Value) -> bool {
    value.word().is_empty() && !value.has_children()
}

fn read_delta(delta: Value, out: &mut Output) {
    // A tool's result, in a backend's relay of the whole exchange.
    if delta.get("role").word() == "tool" {
        return out.tool_result();
    }
    // Groq announces each tool that it runs, and then sends it again with its output.
    for tool in delta.get("executed_tools").items() {
        if tool.has("output") { out.tool_result() } else { out.tool_wait() }
    }
    if delta.get("images").has_children() {
        out.unseen_work();
    }
    if delta.has("audio.data") {
        out.audio();
    }
    read_reasoning(delta, out);
    read_content(delta.get("content"), &mut |kind, text| out.text(kind, text));
    out.answer(delta.at("refusal|audio.transcript"));
    read_tool_calls(delta, out);
}

/// An unstreamed answer, or a stream's repeat of all that it has said.
fn read_message(message: Value, out: &mut Output) {
    if message.exists() && !out.has_sent() {
        read_delta(message, out);
        return out.done();
    }
    out.text_so_far(Reasoning, message.at("reasoning_content|reasoning"));
    out.text_so_far(Answer, message.get("content"));
}

/// Gateways send the same reasoning in two or three fields.
fn read_reasoning(delta: Value, out: &mut Output) {
    let details = delta.get("reasoning_details");
    if details.items().any(|detail| detail.has("summary")) {
        return details.items().for_each(|detail| out.summary(detail.at("text|summary")));
    }
    if details.items().any(|detail| detail.has("data")) {
        out.unseen_work();
    }
    for field in
        ["reasoning_content", "reasoning", "reasoning_text", "thinking", "thinking_content", "thought"]
    {
        let value = delta.get(field);
        let text = if value.is_object() { value.at("content|text") } else { value };
        if !text.word().is_empty() {
            return out.reasoning(text);
        }
    }
    for detail in delta.at("reasoning_details|thinking_blocks").items() {
        out.reasoning(detail.at("text|thinking"));
    }
}

/// A string, or parts: Mistral nests reasoning in `thinking`, Databricks in `summary`, LangChain in `reasoning`.
pub fn read_content(content: Value, say: &mut dyn FnMut(OutputKind, Value)) {
    if content.is_string() {
        return say(Answer, content);
    }
    for part in content.items() {
        for thought in part.at("thinking|summary|reasoning").items() {
            say(Reasoning, if thought.is_string() { thought } else { thought.get("text") });
        }
        say(if part.get("type").word() == "reasoning" { Reasoning } else { Answer }, part.get("text"));
    }
}

fn read_tool_calls(delta: Value, out: &mut Output) {
    for call in delta.at("tool_calls|function_call").items() {
        let function = if call.has("function|custom") { call.at("function|custom") } else { call };
        let arguments = function.at("arguments|input");
        if !function.get("name").word().is_empty() {
            // Vendors leave out the index or the id, give every call the same ones, or repeat them and the
            // name with each piece. Where they tell nothing, a second object of arguments does.
            let key = String::from(call.get("id").word()) + call.get("index").source();
            let starts_again = out.memory.open_arguments.is_none() && arguments.word().starts_with('{');
            if key.is_empty() || starts_again || out.memory.calls.find(&key).is_none() {
                out.memory.calls.begin(&key, false);
                out.tool_call();
            }
        }
        out.arguments(arguments);
    }
}
