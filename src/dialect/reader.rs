//! The steps that every frame takes: the limits, the check for replays, the user's `extract`, and parsing.

use super::output::{Memory, Output};
use super::replay::Replay;
use super::stream::Stream;
use super::{Event, Extracted, Hints, Sink};
use crate::json::{self, Parser};
use crate::learn::{Choice, Learner, Message, json_start};
use crate::limits::{EVENT_BYTES, Limit};
use crate::report::Format;
use crate::wire::{Frame, Framing};

pub struct Reader {
    parser: Parser,
    replay: Replay,
    memory: Memory,
    stream: Stream,
    /// How many more frames may pass before a format must have been recognised.
    frames_left: usize,
}

impl Reader {
    pub fn new(hints: Hints, keeps_texts: bool, frames_left: usize) -> Self {
        Self {
            parser: Parser::default(),
            replay: Replay::default(),
            memory: Memory::default(),
            stream: Stream::new(hints, keeps_texts),
            frames_left,
        }
    }

    pub fn frame(&mut self, frame: Frame, sink: &mut dyn Sink) {
        if self.is_foreign() {
            return;
        }
        let stream = &mut self.stream;
        if frame.framing == Framing::Restart {
            *stream = Stream::new(stream.hints, stream.keeps_texts);
            self.memory.restart();
            return sink.event(Event::Restart);
        }
        self.frames_left = self.frames_left.saturating_sub(1);
        self.memory.is_stream |= frame.framing == Framing::Sse;
        if frame.framing == Framing::Oversized
            || (frame.framing == Framing::Sse && frame.data.len() > EVENT_BYTES)
        {
            return sink.event(Event::Cut(Limit::EventSize));
        }
        if frame.id.is_some_and(|id| self.replay.repeats(id, frame.data)) {
            return;
        }
        if frame.event == Some("server-timing") {
            return sink.event(Event::BackendSteps(frame.data));
        }
        if stream.hints.extract
            && let Some(message) = sink.extract(frame.data, frame.event)
        {
            return self.extracted(&message, sink);
        }
        let out = &mut Output::new(&mut self.memory, sink);
        if frame.framing == Framing::Text {
            return stream.text(frame.data, out);
        }
        // A packet's type or a row's id may stand before its JSON.
        let start = json_start(frame.data).filter(|_| stream.format != Format::Text).unwrap_or(0);
        match self.parser.parse(without_padding(&frame.data[start..])) {
            Ok(document) => {
                let json = document.root();
                // The AI SDK's streams have no comments, and carry an app's own data in parts like this.
                if json.get("type").word() == "data-server-timing" {
                    return out.emit(Event::BackendSteps(&json.get("data").to_text()));
                }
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

    /// A message that no dialect is to read.
    pub fn learn(&mut self, message: Message, sink: &mut dyn Sink) {
        let out = &mut Output::new(&mut self.memory, sink);
        match message {
            Message::Text(text) if json_start(text) == Some(0) => match self.parser.parse(text) {
                Ok(document) => self.stream.learn("", Message::Json(document.root()), out),
                Err(_) => self.stream.learn("", message, out),
            },
            _ => self.stream.learn("", message, out),
        }
    }

    pub fn learner(&self) -> Option<&Learner> {
        self.stream.learner()
    }

    pub fn choose(&mut self, choice: Option<Choice>, has_ended: bool, sink: &mut dyn Sink) -> bool {
        let out = &mut Output::new(&mut self.memory, sink);
        let is_news = self.stream.choose(choice, out);
        if is_news && has_ended {
            out.flush();
        }
        is_news
    }

    /// A lone event in an app's envelope is a stored answer that the app is loading.
    pub fn is_stored_answer(&self) -> bool {
        self.stream.is_wrapped() && self.stream.wrapped_events < 2
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) {
        self.stream.finish(&mut Output::new(&mut self.memory, sink));
    }

    pub fn set_reasoning_tags(&mut self, tags: Vec<(String, String)>) {
        self.memory.tags.own = tags;
    }

    pub fn has_providers_error(&self) -> bool {
        self.stream.has_providers_error
    }

    pub fn stop_looking(&mut self) {
        self.frames_left = 0;
        if self.is_foreign() {
            (self.parser, self.replay) = Default::default();
            self.stream.forget_texts();
        }
    }

    pub fn format(&self) -> Format {
        self.stream.format
    }

    pub fn needs_end_event(&self) -> bool {
        self.stream.has_dialect() && !self.memory.may_close
    }

    pub fn is_no_answer(&self) -> bool {
        self.memory.is_no_answer
    }

    pub fn is_foreign(&self) -> bool {
        self.frames_left == 0 && self.format() == Format::Unknown
    }

    pub fn saw_stream(&self) -> bool {
        self.memory.is_stream || self.stream.frames_read > 1
    }
}

fn without_padding(data: &str) -> &str {
    let mut bytes = data.as_bytes();
    while let [rest @ .., 0] = bytes {
        bytes = rest;
    }
    data.get(..bytes.len()).unwrap_or(data)
}
