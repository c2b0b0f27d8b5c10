//! Ollama's `/api/chat`: one JSON object a line.

use super::{Details, ERROR_MESSAGE, MODEL, Quoted, Step, Totals, Writer};
use crate::report::OutputKind::{Answer, Reasoning, ToolCall};
use std::fmt::{self, Write};

pub struct Ollama;

pub fn error() -> String {
    format!(r#"{{"error":"{ERROR_MESSAGE}"}}"#)
}

fn line(out: &mut String, message: &str, done: &str) -> fmt::Result {
    write!(out, r#"{{"model":"{MODEL}","created_at":"1970-01-01T00:00:00Z","#)?;
    writeln!(out, r#""message":{{"role":"assistant",{message}}},"done":{done}}}"#)
}

impl Writer for Ollama {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result {
        let (tool, prompt) = (Quoted(&details.tool), details.prompt_tokens);
        match step {
            Step::Delta(Answer, text) => line(out, &format!(r#""content":{}"#, Quoted(text)), "false"),
            Step::Delta(Reasoning, text) => {
                line(out, &format!(r#""content":"","thinking":{}"#, Quoted(text)), "false")
            }
            Step::Close(ToolCall, arguments) => {
                let call = format!(r#"{{"function":{{"name":{tool},"arguments":{arguments}}}}}"#);
                line(out, &format!(r#""content":"","tool_calls":[{call}]"#), "false")
            }
            Step::Finish(Totals { output, stop, .. }) => {
                let reason = stop.named(["stop", "stop", "length"]);
                let done = format!(
                    r#"true,"done_reason":"{reason}","prompt_eval_count":{prompt},"eval_count":{output}"#
                );
                line(out, r#""content":"""#, &done)
            }
            Step::Error => writeln!(out, "{}", error()),
            _ => Ok(()),
        }
    }
}
