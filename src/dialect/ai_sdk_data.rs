//! The data stream of Vercel's AI SDK up to version 4: lines such as `0:"text"`.

use super::{Dialect, Output};
use crate::json::Value;
use crate::report::Format;

pub const DIALECT: Dialect = Dialect { format: Format::AiSdkData, recognises, read };

const USAGE: [&str; 4] = ["promptTokens", "-", "completionTokens", "-"];

fn recognises(name: &str, json: Value) -> bool {
    match name.as_bytes() {
        [b'0' | b'3' | b'g', b':'] => json.is_string(),
        [b'9' | b'b' | b'd' | b'f', b':'] => json.has("toolCallId|finishReason|messageId"),
        _ => false,
    }
}

fn read(name: &str, json: Value, out: &mut Output) {
    let &[part, b':'] = name.as_bytes() else { return };
    let id = json.get("toolCallId");
    match part {
        b'0' => out.answer(json),
        b'g' => out.reasoning(json),
        b'3' => out.error(),
        b'b' => out.begin_call(id, false),
        b'c' => out.call_arguments(id, json.get("argsTextDelta")),
        b'9' => {
            out.end_call(id, false, json.get("args"));
            out.tool_wait();
        }
        b'a' => out.tool_result(),
        b'i' | b'k' => out.unseen_work(),
        b'f' => {
            out.memory.has_steps = true;
            out.id(json.get("messageId"));
            out.round();
        }
        b'e' => out.memory.has_steps = true,
        b'd' => {
            out.usage(json.get("usage"), &USAGE);
            out.finish_run(json.get("finishReason"));
        }
        _ => {}
    }
    // Its adapters for other frameworks send text parts alone, with no steps and no end.
    out.memory.may_close = !out.memory.has_steps;
}
