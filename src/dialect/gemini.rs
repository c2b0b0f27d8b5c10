//! Google's `generateContent`, in the Gemini API and in Vertex AI.

use super::{Dialect, Output};
use crate::json::Value;
use crate::report::OutputKind::ToolCall;
use crate::report::{FinishReason, Format};

pub const DIALECT: Dialect = Dialect { format: Format::Gemini, recognises, read };

pub const USAGE: [&str; 4] = [
    "promptTokenCount|prompt_token_count",
    "cachedContentTokenCount|cached_content_token_count",
    "candidatesTokenCount|responseTokenCount|candidates_token_count",
    "thoughtsTokenCount|thoughts_token_count",
];
const INLINE_TYPE: &str = "inlineData.mimeType|inline_data.mime_type";

fn recognises(_: &str, json: Value) -> bool {
    // The Live API sends the same usage, after its answer.
    let is_live = json.has("serverContent|usageMetadata.responseTokenCount");
    (json.has("usageMetadata.promptTokenCount|promptFeedback.blockReason") && !is_live)
        || json.get("candidates").items().any(|candidate| candidate.has("content.parts|finishReason"))
}

pub fn is_audio(part: Value) -> bool {
    part.at(INLINE_TYPE).word().starts_with("audio/")
}

fn read(_: &str, json: Value, out: &mut Output) {
    out.id(json.get("responseId"));
    out.model(json.get("modelVersion"));
    for candidate in json.get("candidates").items() {
        if out.is_first_choice(candidate) {
            for part in candidate.at("content.parts").items() {
                read_part(part, out);
            }
            read_finish(candidate.get("finishReason"), out);
        }
    }
    out.usage(json.get("usageMetadata"), &USAGE);
    if json.has("promptFeedback.blockReason") {
        out.finish_with(FinishReason::ContentFilter);
    }
}

pub fn read_part(part: Value, out: &mut Output) {
    if is_audio(part) {
        out.audio();
    } else if part.has("inlineData|inline_data") {
        out.unseen_work();
    }
    if part.get("thought").is_true() {
        out.summary(part.get("text"))
    } else {
        out.answer(part.get("text"))
    }
    // Only the first of a streamed call's parts has its name.
    let call = part.at("functionCall|function_call");
    if call.has("name") {
        out.tool_call();
    }
    out.arguments(call.get("args"));
    for argument in call.get("partialArgs").items() {
        let value = argument.at("stringValue|numberValue|boolValue");
        if value.exists() {
            out.plain(ToolCall, &value.to_text());
        }
    }
    if part.has("executableCode|executable_code|toolCall") {
        out.tool_wait();
    } else if part
        .has("codeExecutionResult|code_execution_result|toolResponse|functionResponse|function_response")
    {
        out.tool_result();
    }
}

/// Google's generated clients ask for enums as numbers. From 5 on, the two APIs number them differently.
fn read_finish(reason: Value, out: &mut Output) {
    match reason.number().map(|number| number as u8) {
        None => out.finish(reason),
        Some(0) => {}
        Some(1) => out.finish_with(FinishReason::Stop),
        Some(2) => out.finish_with(FinishReason::Length),
        Some(3 | 4 | 7 | 8) => out.finish_with(FinishReason::ContentFilter),
        Some(_) => out.finish_with(FinishReason::Other),
    }
}
