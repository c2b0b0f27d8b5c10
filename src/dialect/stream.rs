//! Settles which format a stream's frames are in, and hands each to it.

use super::vocabulary::{error_format, is_error, is_one_of};
use super::{DIALECTS, Dialect, Event, Hints, Output, bedrock};
use crate::json::Value;
use crate::report::{Format, OutputKind::Answer};
use crate::wire::{Frame, Framing};

/// What the frames so far have shown.
pub struct Stream {
    pub hints: Hints,
    pub format: Format,
    dialect: Option<&'static Dialect>,
    /// By the dialect.
    pub frames_read: usize,
    /// An object has come, so bare words are this stream's signals and not its answer.
    structured: bool,
}

impl Stream {
    pub fn new(hints: Hints) -> Self {
        Self { hints, format: Format::Unknown, dialect: None, frames_read: 0, structured: false }
    }

    pub fn json(&mut self, frame: Frame, json: Value, out: &mut Output) {
        let event = frame.event.unwrap_or("");
        let is_prefixed_line = matches!(event.as_bytes(), [_, b':']);
        if !json.is_object() && !is_prefixed_line {
            return self.other(frame, Some(json), out);
        }
        if self.format == Format::Text && !json.has_children() {
            return self.other(frame, None, out);
        }
        self.structured = true;
        let own_type = json.get("type").word();
        let name = if own_type.is_empty() || is_prefixed_line { event } else { own_type };
        if self.dialect.is_none() {
            self.dialect = DIALECTS.iter().find(|dialect| (dialect.recognises)(name, json));
            if let Some(dialect) = self.dialect.filter(|_| self.format != Format::Custom) {
                self.format = if frame.framing == Framing::Aws { Format::Bedrock } else { dialect.format };
            }
        }
        if let Some(dialect) = self.dialect {
            self.frames_read = self.frames_read.saturating_add(1);
            out.emit(Event::Frame);
            (dialect.read)(name, json, out);
            if frame.framing == Framing::Aws {
                bedrock::read_invocation_metrics(json, out);
            }
        }
        if self.is_from_a_model() && !is_prefixed_line && (event == "error" || is_error(own_type, json)) {
            if self.format == Format::Unknown {
                self.format =
                    if frame.framing == Framing::Aws { Format::Bedrock } else { error_format(json) };
            }
            out.error();
        }
    }

    /// A frame that is no JSON object: a signal, or a piece of bare text sent as an SSE event.
    pub fn other(&mut self, frame: Frame, json: Option<Value>, out: &mut Output) {
        let (data, event) = (frame.data, frame.event.unwrap_or("message"));
        if data.trim_ascii() == "[DONE]" {
            if self.format != Format::Unknown && !out.memory.aborted {
                out.done();
            }
        } else if event == "error" {
            if self.is_from_a_model() {
                out.error();
            }
        } else if frame.framing == Framing::Sse && is_one_of(event, "message token text delta chunk content")
        {
            let is_signal = matches!(data.trim_ascii_start().as_bytes(), [] | [b'{' | b'[', _, ..])
                || is_one_of(data, "ping keepalive keep-alive heartbeat connected");
            if self.format == Format::Text || (self.hints.expected && !self.structured && !is_signal) {
                self.text(data, json.filter(|json| json.is_string()), out);
            }
        }
    }

    pub fn text(&mut self, bare: &str, quoted: Option<Value>, out: &mut Output) {
        if self.format == Format::Unknown {
            self.format = Format::Text;
        }
        if self.format == Format::Text {
            out.emit(Event::Frame);
            match quoted {
                Some(string) => out.answer(string),
                None => out.plain(Answer, bare),
            }
        }
    }

    fn is_from_a_model(&self) -> bool {
        self.hints.expected || self.format != Format::Unknown
    }
}
