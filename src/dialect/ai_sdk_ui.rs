//! The UI message stream of Vercel's AI SDK, from version 5 on.

use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect { format: Format::AiSdkUi, recognises, read };

/// The protocol has no usage. This is where the SDK's guide has servers put it.
const USAGE: [&str; 4] = [
    "inputTokens",
    "inputTokenDetails.cacheReadTokens|cachedInputTokens",
    "outputTokens",
    "outputTokenDetails.reasoningTokens|reasoningTokens",
];

/// Its first event, `{"type":"start"}`, could be any feed's.
fn recognises(name: &str, json: Value) -> bool {
    match name {
        "start-step" => true,
        "text-start" | "reasoning-start" => json.has("id"),
        "text-delta" | "reasoning-delta" => json.get("delta").is_string(),
        "tool-input-start" | "tool-input-available" => json.has("toolCallId"),
        "error" => json.has("errorText"),
        _ => false,
    }
}

fn read(name: &str, json: Value, out: &mut Output) {
    match name {
        "text-delta" => out.answer(json.get("delta")),
        "reasoning-delta" => out.reasoning(json.get("delta")),
        _ => read_step(name, json, out),
    }
}

fn read_step(name: &str, json: Value, out: &mut Output) {
    let (id, by_provider) = (json.get("toolCallId"), json.get("providerExecuted").is_true());
    match name {
        "tool-input-start" => out.begin_call(id, by_provider),
        "tool-input-delta" => out.call_arguments(id, json.get("inputTextDelta")),
        "tool-input-available" | "tool-input-error" => {
            out.end_call(id, by_provider, json.get("input"));
            if !by_provider {
                out.tool_wait();
            }
        }
        "abort" => out.memory.aborted = true,
        "finish" if !out.memory.aborted => out.finish_run(json.get("finishReason")),
        _ => {}
    }
    let metadata = json.get("messageMetadata");
    if metadata.exists() {
        out.model(metadata.get("model"));
        out.usage(metadata.at("totalUsage|usage"), &USAGE);
    }
}
