//! Ollama's `/api/chat`: one JSON object a line.

use super::{ERROR_MESSAGE, MODEL, Quoted, Step, TOOL, Totals, Writer};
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
    fn write(&mut self, step: Step, out: &mut String) -> fmt::Result {
        match step {
            Step::Delta(Answer, text) => line(out, &format!(r#""content":{}"#, Quoted(text)), "false"),
            Step::Delta(Reasoning, text) => {
                line(out, &format!(r#""content":"","thinking":{}"#, Quoted(text)), "false")
            }
            Step::Close(ToolCall, arguments) => {
                let call = format!(r#"{{"function":{{"name":"{TOOL}","arguments":{arguments}}}}}"#);
                line(out, &format!(r#""content":"","tool_calls":[{call}]"#), "false")
            }
            Step::Finish(Totals { output, .. }) => {
                let done =
                    format!(r#"true,"done_reason":"stop","prompt_eval_count":0,"eval_count":{output}"#);
                line(out, r#""content":"""#, &done)
            }
            Step::Error => writeln!(out, "{}", error()),
            _ => Ok(()),
        }
    }
}
