//! Settles which format a stream's frames are in, and hands each to it.

use super::output::{Memory, Output};
use super::replay::Replay;
use super::vocabulary::{error_format, is_error, is_one_of};
use super::{DIALECTS, Dialect, Event, Extracted, Hints, Sink, bedrock};
use crate::json::{self, Parser, Value};
use crate::limits::{EVENT_BYTES, Limit};
use crate::report::{Format, OutputKind::Answer};
use crate::wire::{Frame, Framing};

pub struct Reader {
    parser: Parser,
    replay: Replay,
    memory: Memory,
    stream: Stream,
}

/// What the frames so far have shown.
struct Stream {
    hints: Hints,
    format: Format,
    dialect: Option<&'static Dialect>,
    /// How many more frames may pass before a format must have been recognised.
    frames_left: usize,
    /// Frames that a dialect read, or that came as SSE, up to two.
    events: u8,
    /// An object has come, so bare words are this stream's signals and not its answer.
    structured: bool,
}

impl Reader {
    pub fn new(hints: Hints, frames_left: usize) -> Self {
        let stream = Stream {
            hints,
            format: Format::Unknown,
            dialect: None,
            frames_left,
            events: 0,
            structured: false,
        };
        Self { parser: Parser::default(), replay: Replay::default(), memory: Memory::default(), stream }
    }

    pub fn frame(&mut self, frame: Frame, sink: &mut dyn Sink) {
        if self.is_foreign() {
            return;
        }
        let stream = &mut self.stream;
        stream.frames_left = stream.frames_left.saturating_sub(1);
        if frame.framing == Framing::Sse {
            stream.events = 2;
        }
        if frame.framing == Framing::Oversized
            || (frame.framing == Framing::Sse && frame.data.len() > EVENT_BYTES)
        {
            return sink.event(Event::Cut(Limit::EventSize));
        }
        if frame.id.is_some_and(|id| self.replay.repeats(id, frame.data)) {
            return;
        }
        if stream.hints.extract
            && let Some(message) = sink.extract(frame.data, frame.event)
        {
            return self.extracted(&message, sink);
        }
        let out = &mut Output::new(&mut self.memory, sink);
        if frame.framing == Framing::Text {
            return stream.text(frame.data, None, out);
        }
        match self.parser.parse(without_padding(frame.data)) {
            Ok(document) => {
                let json = document.root();
                // The Responses API numbers its events in their data, and resumes by that number.
                if frame.id.is_none() && matches!(stream.format, Format::OpenaiResponses | Format::Unknown) {
                    let number = json.get("sequence_number").source();
                    if !number.is_empty() && self.replay.repeats(number, frame.data) {
                        return;
                    }
                }
                stream.json(frame, json, out);
            }
            Err(json::Error::TooDeep) => out.emit(Event::Cut(Limit::JsonDepth)),
            Err(json::Error::Syntax) => stream.other(frame, None, out),
        }
    }

    pub fn extracted(&mut self, message: &Extracted, sink: &mut dyn Sink) {
        self.stream.format = Format::Custom;
        super::custom::read(message, &mut Output::new(&mut self.memory, sink));
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        Output::new(&mut self.memory, sink).flush();
    }

    pub fn stop_looking(&mut self) {
        self.stream.frames_left = 0;
        if self.is_foreign() {
            (self.parser, self.replay) = Default::default();
        }
    }

    pub fn format(&self) -> Format {
        self.stream.format
    }

    pub fn needs_end_event(&self) -> bool {
        match self.format() {
            Format::Text | Format::Custom | Format::Unknown => false,
            // Its adapters for other frameworks send text parts alone, with no steps and no end.
            Format::AiSdkData => self.memory.has_steps,
            _ => true,
        }
    }

    pub fn is_foreign(&self) -> bool {
        self.stream.frames_left == 0 && self.format() == Format::Unknown
    }

    pub fn saw_stream(&self) -> bool {
        self.stream.events > 1
    }
}

impl Stream {
    fn json(&mut self, frame: Frame, json: Value, out: &mut Output) {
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
            self.events = self.events.saturating_add(1);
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
    fn other(&mut self, frame: Frame, json: Option<Value>, out: &mut Output) {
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

    fn text(&mut self, bare: &str, quoted: Option<Value>, out: &mut Output) {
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

fn without_padding(data: &str) -> &str {
    let mut bytes = data.as_bytes();
    while let [rest @ .., 0] = bytes {
        bytes = rest;
    }
    data.get(..bytes.len()).unwrap_or(data)
}
