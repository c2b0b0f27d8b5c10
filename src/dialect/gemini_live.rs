//! Google's Live API, on a WebSocket. The transcript of a spoken turn is its answer.

use super::{Dialect, Output, gemini};
use crate::json::Value;
use crate::report::{FinishReason, Format};

pub const DIALECT: Dialect = Dialect { format: Format::GeminiLive, recognises, read };

/// The transcript of the user's own speech begins no answer, and neither does the end of the last turn.
fn recognises(_: &str, json: Value) -> bool {
    json.has("serverContent.modelTurn|serverContent.outputTranscription.text|toolCall.functionCalls")
}

fn read(_: &str, json: Value, out: &mut Output) {
    let content = json.get("serverContent");
    if content.has("modelTurn") {
        // The page has answered any call, in a message that is not read here.
        (out.memory.called_a_tool, out.memory.may_close) = (false, false);
    }
    content.at("modelTurn.parts").items().for_each(|part| gemini::read_part(part, out));
    out.answer(content.at("outputTranscription.text"));
    for call in json.at("toolCall.functionCalls").items() {
        out.tool_call();
        out.arguments(call.get("args"));
        out.tool_wait();
    }
    out.message_usage(json.get("usageMetadata"), &gemini::USAGE);
    // The turn lasts until its sound would have been played, but the answer is whole before that.
    out.memory.may_close |= content.get("generationComplete").is_true();
    let is_interrupted = content.get("interrupted").is_true();
    if is_interrupted && !out.memory.may_close {
        out.stopped();
    } else if is_interrupted || content.get("turnComplete").is_true() {
        if out.finish_call(content.get("turnCompleteReason")).is_none() {
            out.finish_with(FinishReason::Stop);
        }
        out.done();
    }
}
