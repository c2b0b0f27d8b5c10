//! OpenAI's Responses. Reasoning comes as a summary, and a tool wait is a web search that the server runs.

use super::{Details, ERROR_MESSAGE, MODEL, Quoted, Step, Stop, Totals, Writer};
use crate::report::OutputKind::{self, Answer, Reasoning, ToolCall};
use std::fmt::{self, Write};

#[derive(Default)]
pub struct OpenaiResponses {
    details: Details,
    sequence: u32,
    /// The id of the item that is being written.
    item_id: String,
    /// The finished items, which the last event repeats.
    items: Vec<String>,
}

/// How a kind's events are named, and where in its item they point.
fn naming(kind: OutputKind) -> (&'static str, Option<&'static str>, &'static str) {
    match kind {
        Answer => ("output_text", Some("content_part"), r#","content_index":0"#),
        Reasoning => ("reasoning_summary_text", Some("reasoning_summary_part"), r#","summary_index":0"#),
        ToolCall => ("function_call_arguments", None, ""),
    }
}

fn part(kind: OutputKind, text: &str) -> String {
    match kind {
        Reasoning => format!(r#"{{"type":"summary_text","text":{}}}"#, Quoted(text)),
        _ => format!(r#"{{"type":"output_text","text":{},"annotations":[]}}"#, Quoted(text)),
    }
}

impl OpenaiResponses {
    /// `fields` begins with a comma.
    fn event(&mut self, out: &mut String, name: &str, fields: &str) -> fmt::Result {
        let sequence = self.sequence;
        self.sequence += 1;
        write!(out, "event: {name}\ndata: {{\"type\":\"{name}\",\"sequence_number\":{sequence}{fields}}}\n\n")
    }

    fn response(&mut self, out: &mut String, name: &str, status: &str, fields: &str) -> fmt::Result {
        let head = format!(
            r#""id":"resp_{}","object":"response","created_at":0,"model":"{MODEL}""#,
            self.details.id
        );
        let output = self.items.join(",");
        let response = format!(r#","response":{{{head},"status":"{status}","output":[{output}]{fields}}}"#);
        self.event(out, &format!("response.{name}"), &response)
    }

    fn in_item(&mut self, out: &mut String, name: &str, stage: &str, fields: &str) -> fmt::Result {
        let index = self.items.len();
        let fields = format!(r#","item_id":"{}","output_index":{index}{fields}"#, self.item_id);
        self.event(out, &format!("response.{name}.{stage}"), &fields)
    }

    /// `kind` is `None` for the search, and `text` is `None` until the item is done.
    fn item(&mut self, out: &mut String, kind: Option<OutputKind>, text: Option<&str>) -> fmt::Result {
        let index = self.items.len();
        let parts = |kind| text.map(|text| part(kind, text)).unwrap_or_default();
        let (id, tool) = (&self.details.id, Quoted(&self.details.tool));
        let (prefix, fields) = match kind {
            Some(Answer) => {
                ("msg", format!(r#""type":"message","role":"assistant","content":[{}]"#, parts(Answer)))
            }
            Some(Reasoning) => ("rs", format!(r#""type":"reasoning","summary":[{}]"#, parts(Reasoning))),
            Some(ToolCall) => {
                let arguments = Quoted(text.unwrap_or_default());
                let call = format!(r#""call_id":"call_{id}_{index}","name":{tool},"arguments":{arguments}"#);
                ("fc", format!(r#""type":"function_call",{call}"#))
            }
            None => ("ws", r#""type":"web_search_call","action":{"type":"search","query":""}"#.into()),
        };
        self.item_id = format!("{prefix}_{id}_{index}");
        let (stage, status) = if text.is_some() { ("done", "completed") } else { ("added", "in_progress") };
        let item = format!(r#"{{"id":"{}",{fields},"status":"{status}"}}"#, self.item_id);
        self.event(
            out,
            &format!("response.output_item.{stage}"),
            &format!(r#","output_index":{index},"item":{item}"#),
        )?;
        self.items.extend(text.map(|_| item));
        Ok(())
    }

    fn part(&mut self, out: &mut String, kind: OutputKind, stage: &str, text: &str) -> fmt::Result {
        let (_, Some(name), place) = naming(kind) else { return Ok(()) };
        self.in_item(out, name, stage, &format!(r#"{place},"part":{}"#, part(kind, text)))
    }

    fn text(
        &mut self,
        out: &mut String,
        kind: OutputKind,
        stage: &str,
        field: &str,
        text: &str,
    ) -> fmt::Result {
        let (name, _, place) = naming(kind);
        self.in_item(out, name, stage, &format!(r#"{place},"{field}":{}"#, Quoted(text)))
    }
}

impl Writer for OpenaiResponses {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result {
        match step {
            Step::Begin => {
                self.details = details.clone();
                self.response(out, "created", "in_progress", "")
            }
            Step::Open(kind) => {
                self.item(out, Some(kind), None)?;
                self.part(out, kind, "added", "")
            }
            Step::Delta(kind, text) => self.text(out, kind, "delta", "delta", text),
            Step::Close(kind, text) => {
                self.text(out, kind, "done", if kind == ToolCall { "arguments" } else { "text" }, text)?;
                self.part(out, kind, "done", text)?;
                self.item(out, Some(kind), Some(text))
            }
            Step::ToolWait => {
                self.item(out, None, None)?;
                self.in_item(out, "web_search_call", "in_progress", "")?;
                self.in_item(out, "web_search_call", "searching", "")
            }
            Step::ToolResult => {
                self.in_item(out, "web_search_call", "completed", "")?;
                self.item(out, None, Some(""))
            }
            Step::Finish(Totals { output, reasoning, stop }) => {
                let (prompt, total) = (details.prompt_tokens, details.prompt_tokens + output);
                let input =
                    format!(r#""input_tokens":{prompt},"input_tokens_details":{{"cached_tokens":0}}"#);
                let details = format!(r#""output_tokens_details":{{"reasoning_tokens":{reasoning}}}"#);
                let usage = format!(
                    r#","usage":{{{input},"output_tokens":{output},{details},"total_tokens":{total}}}"#
                );
                if stop != Stop::TokenLimit {
                    return self.response(out, "completed", "completed", &usage);
                }
                let cause = r#","incomplete_details":{"reason":"max_output_tokens"}"#;
                self.response(out, "incomplete", "incomplete", &(usage + cause))
            }
            Step::Error => {
                let cause = format!(r#""code":"server_error","message":"{ERROR_MESSAGE}""#);
                self.event(
                    out,
                    "error",
                    &format!(r#","error":{{"type":"server_error",{cause},"param":null}}"#),
                )?;
                self.response(out, "failed", "failed", &format!(r#","error":{{{cause}}}"#))
            }
        }
    }
}
