//! Gemini's `streamGenerateContent` with `alt=sse`.

use super::{Details, ERROR_MESSAGE, MODEL, Quoted, Step, Totals, Writer};
use crate::report::OutputKind::{Answer, Reasoning, ToolCall};
use std::fmt::{self, Write};

pub struct Gemini;

pub fn error(status: u16) -> String {
    let name = match status {
        401 => "UNAUTHENTICATED",
        403 => "PERMISSION_DENIED",
        404 => "NOT_FOUND",
        429 => "RESOURCE_EXHAUSTED",
        503 => "UNAVAILABLE",
        500.. => "INTERNAL",
        _ => "INVALID_ARGUMENT",
    };
    format!(r#"{{"error":{{"code":{status},"message":"{ERROR_MESSAGE}","status":"{name}"}}}}"#)
}

fn part(out: &mut String, part: &str, finish: &str, usage: &str) -> fmt::Result {
    let content = format!(r#""content":{{"parts":[{{{part}}}],"role":"model"}}"#);
    write!(
        out,
        r#"data: {{"candidates":[{{{content}{finish},"index":0}}]{usage},"modelVersion":"{MODEL}"}}"#
    )?;
    out.write_str("\r\n\r\n")
}

impl Writer for Gemini {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result {
        let (tool, prompt) = (Quoted(&details.tool), details.prompt_tokens);
        match step {
            Step::Delta(Answer, text) => part(out, &format!(r#""text":{}"#, Quoted(text)), "", ""),
            Step::Delta(Reasoning, text) => {
                part(out, &format!(r#""text":{},"thought":true"#, Quoted(text)), "", "")
            }
            Step::Close(ToolCall, arguments) => {
                part(out, &format!(r#""functionCall":{{"name":{tool},"args":{arguments}}}"#), "", "")
            }
            Step::Finish(Totals { output, reasoning, stop }) => {
                let counts = format!(
                    r#""candidatesTokenCount":{},"thoughtsTokenCount":{reasoning}"#,
                    output - reasoning
                );
                let usage = format!(
                    r#","usageMetadata":{{"promptTokenCount":{prompt},{counts},"totalTokenCount":{}}}"#,
                    prompt + output
                );
                let reason = stop.named(["STOP", "STOP", "MAX_TOKENS"]);
                part(out, r#""text":"""#, &format!(r#","finishReason":"{reason}""#), &usage)
            }
            Step::Error => write!(out, "data: {}\r\n\r\n", error(503)),
            _ => Ok(()),
        }
    }
}
