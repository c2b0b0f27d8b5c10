//! Settles which format a stream's frames are in, and hands each to it.

use super::learned::{self, Learner};
use super::vocabulary::{error_format, is_error, is_one_of, is_providers_error};
use super::{DIALECTS, Dialect, Event, Hints, Output, bedrock};
use crate::json::Value;
use crate::report::{Format, OutputKind::Answer};
use crate::wire::{Frame, Framing};

/// What the frames so far have shown.
pub struct Stream {
    pub hints: Hints,
    pub format: Format,
    dialect: Option<&'static Dialect>,
    learner: Learner,
    /// By the dialect or the learner.
    pub frames_read: usize,
    pub has_providers_error: bool,
    /// An object has come, so bare words are this stream's signals and not its answer.
    structured: bool,
}

impl Stream {
    pub fn new(hints: Hints) -> Self {
        Self {
            hints,
            format: Format::Unknown,
            dialect: None,
            learner: Learner::default(),
            frames_read: 0,
            has_providers_error: false,
            structured: false,
        }
    }

    pub fn json(&mut self, frame: Frame, json: Value, out: &mut Output) {
        let event = frame.event.unwrap_or("");
        let is_prefixed_line = matches!(event.as_bytes(), [_, b':']);
        // Among bare words, `{}` and `[1]` are words too.
        let is_data = match self.format {
            Format::Text => json.is_object() && json.has_children(),
            _ => {
                json.is_object()
                    || json.has_children()
                    || is_prefixed_line
                    || (self.structured && json.is_string())
            }
        };
        if !is_data {
            return self.other(frame, Some(json), out);
        }
        self.structured = true;
        let own_type = json.get("type").word();
        let name = if own_type.is_empty() || is_prefixed_line { event } else { own_type };
        if self.dialect.is_none() {
            self.recognise(name, json, frame.framing, out);
        }
        if self.dialect.is_some() || self.learner.has_learned() {
            self.frames_read = self.frames_read.saturating_add(1);
            out.emit(Event::Frame);
        }
        if let Some(dialect) = self.dialect {
            (dialect.read)(name, json, out);
            if frame.framing == Framing::Aws {
                bedrock::read_invocation_metrics(json, out);
            }
        }
        // An array is nearly always a list of records.
        if frame.framing != Framing::Element {
            self.learn(name, json, out);
        }
        // A Realtime error is about one of the page's own messages. A response that fails says so itself.
        let may_fail = self.is_from_a_model() && !is_prefixed_line && self.format != Format::OpenaiRealtime;
        if may_fail && (event == "error" || is_error(own_type, json)) {
            if self.format == Format::Unknown {
                self.format =
                    if frame.framing == Framing::Aws { Format::Bedrock } else { error_format(json) };
            }
            self.has_providers_error |= is_providers_error(json);
            out.error();
        }
    }

    /// A frame that is no JSON object: a signal, or a piece of bare text sent as an SSE event.
    pub fn other(&mut self, frame: Frame, json: Option<Value>, out: &mut Output) {
        let (data, event) = (frame.data, frame.event.unwrap_or("message"));
        if data.trim_ascii() == "[DONE]" {
            if self.format != Format::Unknown {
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
            let is_text =
                self.format == Format::Text || (self.hints.expected && !self.structured && !is_signal);
            if is_text && self.begin_text(out) {
                match json.filter(|json| json.is_string()) {
                    Some(string) => out.answer(string),
                    None => out.delta(Answer, data),
                }
            }
        }
    }

    /// One read of a body that is bare text.
    pub fn text(&mut self, text: &str, out: &mut Output) {
        if self.begin_text(out) {
            out.plain(Answer, text);
        }
    }

    /// The last chance to find the text of a short answer, or of one that its dialect could not read.
    pub fn finish(&mut self, out: &mut Output) {
        let was_done = out.memory.done;
        if self.dialect.is_none() || !out.has_sent() {
            self.choose(true, out);
        }
        if was_done { out.done() } else { out.flush() }
    }

    fn recognise(&mut self, name: &str, json: Value, framing: Framing, out: &mut Output) {
        self.dialect = DIALECTS.iter().find(|dialect| (dialect.recognises)(name, json));
        if let Some(dialect) = self.dialect {
            self.forget_candidates();
            if self.format != Format::Custom {
                self.format = if framing == Framing::Aws { Format::Bedrock } else { dialect.format };
            }
        } else if name == "start" {
            // The AI SDK gives its id before any event that could only be its own.
            out.id(json.get("messageId"));
        }
    }

    fn learn(&mut self, name: &str, json: Value, out: &mut Output) {
        let is_read_otherwise = matches!(self.format, Format::Custom | Format::Text)
            // What these send besides the answer is progress, or the user's own speech.
            || matches!(self.format, Format::A2a | Format::Chatkit | Format::OpenaiRealtime | Format::GeminiLive)
            || (self.dialect.is_some() && out.has_sent() && !self.learner.has_learned());
        if is_read_otherwise || !self.is_from_a_model() {
            return;
        }
        self.learner.read(name, json, out);
        if self.dialect.is_none() {
            self.choose(false, out);
        }
        if self.dialect.is_none() && self.learner.has_learned() {
            learned::read_signals(name, json, out);
        }
    }

    fn choose(&mut self, is_at_end: bool, out: &mut Output) {
        self.learner.choose(is_at_end, out);
        if self.learner.has_learned() && self.format != Format::Custom {
            self.format = Format::Learned;
        }
    }

    /// Whether the stream is one of bare text.
    fn begin_text(&mut self, out: &mut Output) -> bool {
        if self.format == Format::Unknown {
            self.format = Format::Text;
        }
        if self.format == Format::Text {
            out.emit(Event::Frame);
        }
        self.format == Format::Text
    }

    pub fn forget_candidates(&mut self) {
        self.learner = Learner::default();
    }

    pub fn has_dialect(&self) -> bool {
        self.dialect.is_some() && self.format != Format::Custom
    }

    fn is_from_a_model(&self) -> bool {
        self.hints.expected || self.format != Format::Unknown
    }
}
