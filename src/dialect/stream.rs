//! Settles which format a stream's frames are in, and hands each to it.

use super::envelope::{Envelope, name_of};
use super::learned::{Learned, pass_signal};
use super::vocabulary::{error_format, is_error, is_one_of, is_providers_error};
use super::{DIALECTS, Dialect, Event, Hints, Output, bedrock};
use crate::json::Value;
use crate::learn::{Choice, Learner, Message, Signal, is_html};
use crate::report::{Format, OutputKind::Answer};
use crate::wire::{Frame, Framing};

/// What the frames so far have shown.
pub struct Stream {
    pub hints: Hints,
    /// A screen may show which text is the answer, so the texts of any stream are kept.
    pub keeps_texts: bool,
    pub format: Format,
    dialect: Option<&'static Dialect>,
    envelope: Option<Envelope>,
    /// How many of the events in the envelope could only be of the format.
    pub wrapped_events: usize,
    learned: Learned,
    /// An object has come, so bare words are this stream's signals and not its answer.
    has_json: bool,
    /// By the dialect or the learner.
    pub frames_read: usize,
    pub has_providers_error: bool,
}

impl Stream {
    pub fn new(hints: Hints, keeps_texts: bool) -> Self {
        let (dialect, envelope, wrapped_events, learned, has_json, frames_read, has_providers_error) =
            Default::default();
        let format = Format::Unknown;
        Self {
            hints,
            keeps_texts,
            format,
            dialect,
            envelope,
            wrapped_events,
            learned,
            has_json,
            frames_read,
            has_providers_error,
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
                    || (self.has_json && json.is_string())
            }
        };
        if !is_data {
            return self.other(frame, Some(json), out);
        }
        self.has_json = true;
        let name = if is_prefixed_line { event } else { name_of(json, event) };
        // An app may open with an empty event in one format, and answer in another.
        if (self.dialect.is_none() || (self.envelope.is_some() && !out.has_sent())) && !self.is_learned() {
            self.recognise(name, json, frame.framing, out);
        }
        match (self.dialect, self.envelope.take()) {
            (Some(dialect), Some(envelope)) => {
                self.read_wrapped(dialect, &envelope, name, json, out);
                self.envelope = Some(envelope);
            }
            (Some(dialect), None) => {
                out.emit(Event::Frame);
                (dialect.read)(name, json, out);
                if frame.framing == Framing::Aws {
                    bedrock::read_invocation_metrics(json, out);
                }
            }
            (None, _) => {}
        }
        self.frames_read += usize::from(self.dialect.is_some() || self.is_learned());
        // An array is nearly always a list of records.
        if frame.framing != Framing::Element {
            self.learn(if name == event { event } else { "" }, Message::Json(json), out);
        }
        if !is_prefixed_line && self.is_failure(event, json) {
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
        let string = json.filter(|json| json.is_string());
        let is_signal = matches!(data.trim_ascii_start().as_bytes(), [] | [b'{' | b'[', _, ..])
            || is_one_of(data, "ping keepalive keep-alive heartbeat connected");
        // Markup that a server has rendered would be counted as the model's text.
        let begins_text = self.hints.expected && !self.has_json && !is_signal && !is_html(data);
        let is_text =
            frame.framing == Framing::Sse && is_one_of(event, "message token text delta chunk content");
        if data.trim_ascii() == "[DONE]" {
            self.learn("", Message::Text("[DONE]"), out);
            if self.format != Format::Unknown {
                out.done();
            }
        } else if event == "error" && self.may_fail() {
            out.error();
        } else if is_text && (self.format == Format::Text || begins_text) && self.begin_text(out) {
            match string {
                Some(string) => out.answer(string),
                None => out.delta(Answer, data),
            }
        } else if !is_one_of(data, "ping keepalive keep-alive heartbeat connected") {
            self.learn(event, string.map_or(Message::Text(data), Message::Json), out);
        }
    }

    /// One read of a body that is bare text.
    pub fn text(&mut self, text: &str, out: &mut Output) {
        if self.hints.expected && self.begin_text(out) {
            out.plain(Answer, text);
        } else {
            self.learn("", Message::Text(text), out);
        }
    }

    /// Takes a message that no dialect is to read, or that none has made anything of.
    pub fn learn(&mut self, name: &str, message: Message, out: &mut Output) {
        let is_read_otherwise = matches!(self.format, Format::Custom | Format::Text)
            // What these send besides the answer is progress, or the user's own speech.
            || matches!(self.format, Format::A2a | Format::Chatkit | Format::OpenaiRealtime | Format::GeminiLive)
            || (self.dialect.is_some() && out.has_sent());
        if is_read_otherwise {
            self.learned = Learned::default();
        } else if self.keeps_texts || self.is_from_a_model() {
            self.learned.read(name, message, out);
            if self.dialect.is_none() {
                self.pass_on(false, out);
            }
            if let (None, Message::Json(json)) = (self.dialect, message) {
                self.learned.read_details(json, out);
            }
        }
    }

    /// The texts among which the screen may choose. There are none where a format says which is the answer.
    pub fn learner(&self) -> Option<&Learner> {
        let is_open = self.dialect.is_none() || self.envelope.is_some();
        (is_open && !matches!(self.format, Format::Custom | Format::Text)).then_some(&self.learned.learner)
    }

    /// Says whether the choice is news.
    pub fn choose(&mut self, choice: Option<Choice>, out: &mut Output) -> bool {
        let is_news = self.learned.set_shown(choice);
        if is_news {
            self.pass_on(false, out);
        }
        is_news
    }

    /// The last chance to find the text of a short answer, or of one that its dialect could not read.
    pub fn finish(&mut self, out: &mut Output) {
        let was_done = out.memory.done;
        if self.is_learned() || !out.has_sent() {
            self.pass_on(true, out);
        }
        if was_done && !self.is_learned() { out.done() } else { out.flush() }
    }

    fn recognise(&mut self, name: &str, json: Value, framing: Framing, out: &mut Output) {
        let bare = DIALECTS.iter().find(|dialect| (dialect.recognises)(name, json));
        let found = bare.map(|dialect| (None, dialect));
        let wrapped = || Envelope::find(json).map(|(envelope, dialect)| (Some(envelope), dialect));
        if let Some((envelope, dialect)) = found.or_else(wrapped) {
            (self.dialect, self.envelope) = (Some(dialect), envelope);
            if self.format != Format::Custom {
                self.format = if framing == Framing::Aws { Format::Bedrock } else { dialect.format };
            }
        } else if name == "start" {
            // The AI SDK gives its id before any event that could only be its own.
            out.id(json.get("messageId"));
        }
    }

    /// An app that wraps a format may leave out its end, and have an end or an error of its own.
    fn read_wrapped(
        &mut self,
        dialect: &Dialect,
        envelope: &Envelope,
        name: &str,
        json: Value,
        out: &mut Output,
    ) {
        let before = self.wrapped_events;
        envelope.open(json, &mut |name, event| {
            if event.word() == "[DONE]" {
                out.done();
            } else if event.has_children() {
                self.wrapped_events += usize::from((dialect.recognises)(name, event));
                out.emit(Event::Frame);
                (dialect.read)(name, event, out);
                if self.is_failure("", event) {
                    out.error();
                }
            }
        });
        let signal = (self.wrapped_events == before).then(|| Signal::of(name, Message::Json(json))).flatten();
        if let Some(signal) =
            signal.filter(|signal| *signal == Signal::Failed || (*signal == Signal::Done && out.has_sent()))
        {
            pass_signal(&signal, out);
        }
    }

    fn pass_on(&mut self, is_at_end: bool, out: &mut Output) {
        if self.hints.expected || self.has_dialect() {
            self.learned.choose_plain(is_at_end);
        }
        self.learned.pass_on(out);
        if self.learned.has_output() {
            (self.format, self.dialect, self.envelope) = (Format::Learned, None, None);
        } else if self.is_learned() {
            self.format = Format::Unknown;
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

    pub fn forget_texts(&mut self) {
        self.learned = Learned::default();
    }

    pub fn has_dialect(&self) -> bool {
        self.dialect.is_some() && self.format != Format::Custom
    }

    pub fn is_wrapped(&self) -> bool {
        self.envelope.is_some()
    }

    fn is_learned(&self) -> bool {
        self.format == Format::Learned
    }

    fn is_from_a_model(&self) -> bool {
        self.hints.expected || self.format != Format::Unknown
    }

    fn is_failure(&self, event: &str, json: Value) -> bool {
        self.may_fail() && (event == "error" || is_error(json.get("type").word(), json))
    }

    /// The learner reads its own errors. A Realtime error is about one of the page's messages, and a response that
    /// fails says so itself.
    fn may_fail(&self) -> bool {
        self.is_from_a_model() && !matches!(self.format, Format::Learned | Format::OpenaiRealtime)
    }
}
