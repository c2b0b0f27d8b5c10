//! The AI SDK's UI message stream.

use super::{Details, ERROR_MESSAGE, Quoted, Step, Totals, Writer};
use crate::report::OutputKind::{self, Reasoning, ToolCall};
use std::fmt::{self, Write};

#[derive(Default)]
pub struct AiSdkUi {
    block: u32,
    /// The last block was a tool call, so a wait is for that call.
    has_call: bool,
}

/// `fields` is empty or begins with a comma.
fn event(out: &mut String, name: &str, fields: &str) -> fmt::Result {
    write!(out, "data: {{\"type\":\"{name}\"{fields}}}\n\n")
}

impl AiSdkUi {
    fn text(&self, out: &mut String, kind: OutputKind, stage: &str, fields: &str) -> fmt::Result {
        let part = if kind == Reasoning { "reasoning" } else { "text" };
        event(out, &format!("{part}-{stage}"), &format!(r#","id":"{}"{fields}"#, self.block))
    }

    /// `dynamic`, because the page has no type for this tool.
    fn tool(&self, out: &mut String, id: &str, stage: &str, fields: &str) -> fmt::Result {
        let call = format!(r#","toolCallId":"call_{id}_{}","dynamic":true{fields}"#, self.block);
        event(out, &format!("tool-{stage}"), &call)
    }
}

impl Writer for AiSdkUi {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result {
        let (id, tool) = (&details.id, Quoted(&details.tool));
        match step {
            Step::Begin => event(out, "start", "").and(event(out, "start-step", "")),
            Step::Open(kind) => {
                self.block += 1;
                self.has_call = kind == ToolCall;
                match kind {
                    ToolCall => self.tool(out, id, "input-start", &format!(r#","toolName":{tool}"#)),
                    _ => self.text(out, kind, "start", ""),
                }
            }
            Step::Delta(ToolCall, text) => {
                self.tool(out, id, "input-delta", &format!(r#","inputTextDelta":{}"#, Quoted(text)))
            }
            Step::Delta(kind, text) => {
                self.text(out, kind, "delta", &format!(r#","delta":{}"#, Quoted(text)))
            }
            Step::Close(ToolCall, input) => {
                self.tool(out, id, "input-available", &format!(r#","toolName":{tool},"input":{input}"#))
            }
            Step::Close(kind, _) => self.text(out, kind, "end", ""),
            Step::ToolWait if self.has_call => Ok(()),
            Step::ToolWait => {
                self.block += 1;
                self.tool(
                    out,
                    id,
                    "input-available",
                    &format!(r#","toolName":{tool},"input":{{}},"providerExecuted":true"#),
                )
            }
            Step::ToolResult => {
                self.has_call = false;
                self.tool(out, id, "output-available", r#","output":{}"#)?;
                event(out, "finish-step", "").and(event(out, "start-step", ""))
            }
            Step::Finish(Totals { stop, .. }) => {
                let reason = stop.named(["stop", "tool-calls", "length"]);
                event(out, "finish-step", "")?;
                event(out, "finish", &format!(r#","finishReason":"{reason}""#))?;
                out.write_str("data: [DONE]\n\n")
            }
            Step::Error => event(out, "error", &format!(r#","errorText":"{ERROR_MESSAGE}""#)),
        }
    }
}
