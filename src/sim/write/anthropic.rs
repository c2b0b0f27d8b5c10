//! Anthropic's Messages. A tool wait is a web search that the server runs.

use super::{Details, ERROR_MESSAGE, MODEL, Quoted, Step, Totals, Writer};
use crate::report::OutputKind::{Answer, Reasoning, ToolCall};
use std::fmt::{self, Write};

#[derive(Default)]
pub struct Anthropic {
    block: u32,
}

pub fn error(status: u16) -> String {
    let kind = match status {
        401 => "authentication_error",
        403 => "permission_error",
        404 => "not_found_error",
        429 => "rate_limit_error",
        529 => "overloaded_error",
        500.. => "api_error",
        _ => "invalid_request_error",
    };
    format!(r#"{{"type":"error","error":{{"type":"{kind}","message":"{ERROR_MESSAGE}"}}}}"#)
}

/// `fields` is empty or begins with a comma.
fn event(out: &mut String, name: &str, fields: &str) -> fmt::Result {
    write!(out, "event: {name}\ndata: {{\"type\":\"{name}\"{fields}}}\n\n")
}

impl Anthropic {
    fn start(&self, out: &mut String, block: &str) -> fmt::Result {
        event(out, "content_block_start", &format!(r#","index":{},"content_block":{{{block}}}"#, self.block))
    }

    fn delta(&self, out: &mut String, kind: &str, field: &str, text: &str) -> fmt::Result {
        let delta = format!(r#"{{"type":"{kind}_delta","{field}":{}}}"#, Quoted(text));
        event(out, "content_block_delta", &format!(r#","index":{},"delta":{delta}"#, self.block))
    }

    fn stop(&mut self, out: &mut String) -> fmt::Result {
        self.block += 1;
        event(out, "content_block_stop", &format!(r#","index":{}"#, self.block - 1))
    }
}

impl Writer for Anthropic {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result {
        let (block, id, tool) = (self.block, &details.id, Quoted(&details.tool));
        match step {
            Step::Begin => {
                let head =
                    format!(r#""id":"msg_{id}","type":"message","role":"assistant","model":"{MODEL}""#);
                let state = r#""content":[],"stop_reason":null,"stop_sequence":null"#;
                let usage =
                    format!(r#""usage":{{"input_tokens":{},"output_tokens":0}}"#, details.prompt_tokens);
                event(out, "message_start", &format!(r#","message":{{{head},{state},{usage}}}"#))
            }
            Step::Open(Answer) => self.start(out, r#""type":"text","text":"""#),
            Step::Open(Reasoning) => self.start(out, r#""type":"thinking","thinking":"","signature":"""#),
            Step::Open(ToolCall) => self.start(
                out,
                &format!(r#""type":"tool_use","id":"toolu_{id}_{block}","name":{tool},"input":{{}}"#),
            ),
            Step::Delta(Answer, text) => self.delta(out, "text", "text", text),
            Step::Delta(Reasoning, text) => self.delta(out, "thinking", "thinking", text),
            Step::Delta(ToolCall, text) => self.delta(out, "input_json", "partial_json", text),
            Step::Close(kind, _) => {
                if kind == Reasoning {
                    self.delta(out, "signature", "signature", "simulated")?;
                }
                self.stop(out)
            }
            Step::ToolWait => {
                let call = format!(r#""id":"srvtoolu_{id}_{block}","name":"web_search","input":{{}}"#);
                self.start(out, &format!(r#""type":"server_tool_use",{call}"#))?;
                self.stop(out)
            }
            Step::ToolResult => {
                let result =
                    format!(r#""tool_use_id":"srvtoolu_{id}_{}","content":[]"#, block.saturating_sub(1));
                self.start(out, &format!(r#""type":"web_search_tool_result",{result}"#))?;
                self.stop(out)
            }
            Step::Finish(Totals { output, stop, .. }) => {
                let reason = stop.named(["end_turn", "tool_use", "max_tokens"]);
                let delta = format!(r#"{{"stop_reason":"{reason}","stop_sequence":null}}"#);
                event(
                    out,
                    "message_delta",
                    &format!(r#","delta":{delta},"usage":{{"output_tokens":{output}}}"#),
                )?;
                event(out, "message_stop", "")
            }
            Step::Error => write!(out, "event: error\ndata: {}\n\n", error(529)),
        }
    }
}
