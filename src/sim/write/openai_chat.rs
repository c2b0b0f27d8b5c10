//! OpenAI's Chat Completions, with reasoning in `reasoning_content` as compatible servers send it.

use super::{Details, ERROR_MESSAGE, MODEL, Quoted, Step, Totals, Writer};
use crate::report::OutputKind::{Answer, Reasoning, ToolCall};
use std::fmt::{self, Arguments, Write};

#[derive(Default)]
pub struct OpenaiChat {
    calls: u32,
}

pub fn error(status: u16) -> String {
    let (kind, code) = match status {
        429 => ("requests", r#""rate_limit_exceeded""#),
        500.. => ("server_error", "null"),
        _ => ("invalid_request_error", "null"),
    };
    format!(r#"{{"error":{{"message":"{ERROR_MESSAGE}","type":"{kind}","param":null,"code":{code}}}}}"#)
}

fn chunk(out: &mut String, id: &str, delta: Arguments, finish: &str, usage: Arguments) -> fmt::Result {
    write!(out, r#"data: {{"id":"chatcmpl-{id}","object":"chat.completion.chunk","created":0,"#)?;
    write!(
        out,
        r#""model":"{MODEL}","choices":[{{"index":0,"delta":{{{delta}}},"finish_reason":{finish}}}]"#
    )?;
    write!(out, "{usage}}}\n\n")
}

impl Writer for OpenaiChat {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result {
        let (index, id, tool) = (self.calls, &details.id, Quoted(&details.tool));
        let delta = |out: &mut String, fields: Arguments| chunk(out, id, fields, "null", format_args!(""));
        match step {
            Step::Begin => delta(out, format_args!(r#""role":"assistant","content":"""#)),
            Step::Delta(Answer, text) => delta(out, format_args!(r#""content":{}"#, Quoted(text))),
            Step::Delta(Reasoning, text) => {
                delta(out, format_args!(r#""reasoning_content":{}"#, Quoted(text)))
            }
            Step::Open(ToolCall) => {
                let function = format!(r#""type":"function","function":{{"name":{tool},"arguments":""}}"#);
                delta(
                    out,
                    format_args!(r#""tool_calls":[{{"index":{index},"id":"call_{id}_{index}",{function}}}]"#),
                )
            }
            Step::Delta(ToolCall, text) => {
                let text = Quoted(text);
                delta(
                    out,
                    format_args!(r#""tool_calls":[{{"index":{index},"function":{{"arguments":{text}}}}}]"#),
                )
            }
            Step::Close(ToolCall, _) => {
                self.calls += 1;
                Ok(())
            }
            Step::Finish(Totals { output, stop, .. }) => {
                let reason = Quoted(stop.named(["stop", "tool_calls", "length"])).to_string();
                let (prompt, total) = (details.prompt_tokens, details.prompt_tokens + output);
                let usage = format!(
                    r#""prompt_tokens":{prompt},"completion_tokens":{output},"total_tokens":{total}"#
                );
                chunk(out, id, format_args!(""), &reason, format_args!(r#","usage":{{{usage}}}"#))?;
                out.write_str("data: [DONE]\n\n")
            }
            Step::Error => write!(out, "data: {}\n\n", error(500)),
            Step::Open(_) | Step::Close(..) | Step::ToolWait | Step::ToolResult => Ok(()),
        }
    }
}
