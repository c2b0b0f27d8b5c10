//! One response, from its bytes to events.

use super::reader::Reader;
use super::{Extracted, Sink};
use crate::learn::{Choice, Learner, Message, json_start};
use crate::limits::{FEED_BYTES, FEED_FRAMES, UNREAD_BYTES, UNREAD_FRAMES};
use crate::report::Format;
use crate::screen::letters::contains;
use crate::wire::{Frame, Framer, Framing};

/// A binary message has a tag or a length that is no letter this early.
const BINARY_HEAD: usize = 16;

/// Whether it is a stream of events that came all at once.
fn is_framed(text: &str) -> bool {
    text.starts_with("data:") || text.starts_with("event:") || contains(text.as_bytes(), b"}\n{")
}

/// What is known of a response before its bytes.
#[derive(Debug, Default, Clone, Copy)]
pub struct Hints {
    /// It answers a well-known path or the user's `match`. Only then is bare text or a bare error a model's.
    pub expected: bool,
    /// The user gave an `extract`.
    pub extract: bool,
}

pub struct Decoder {
    framer: Framer,
    reader: Reader,
    /// How many more bytes may pass before a format must have been recognised.
    bytes_left: usize,
}

impl Decoder {
    pub fn new(content_type: &str, hints: Hints) -> Self {
        let (frames, bytes_left) =
            if hints.expected { (UNREAD_FRAMES, UNREAD_BYTES) } else { (FEED_FRAMES, FEED_BYTES) };
        Self {
            framer: Framer::new(content_type, hints.expected),
            reader: Reader::new(hints, false, frames),
            bytes_left,
        }
    }

    /// For a stream whose answer a screen may show. It is looked at for as long as its owner goes on feeding it.
    pub(crate) fn keeping_texts(content_type: &str, hints: Hints) -> Self {
        Self {
            framer: Framer::new(content_type, true),
            reader: Reader::new(hints, true, usize::MAX),
            bytes_left: usize::MAX,
        }
    }

    /// Takes the body for bare text, however it begins. Call it before the first read.
    pub fn assume_text(&mut self) {
        self.framer.assume_text();
    }

    /// Adds pairs of tags that open and close reasoning. A pair with an empty tag is ignored.
    pub fn set_reasoning_tags(&mut self, mut tags: Vec<(String, String)>) {
        tags.retain(|(open, close)| !open.is_empty() && !close.is_empty());
        self.reader.set_reasoning_tags(tags);
    }

    /// One read of the body.
    pub fn push(&mut self, mut bytes: &[u8], sink: &mut dyn Sink) {
        while !bytes.is_empty() && !self.is_foreign() {
            // Stopping at the bound makes the verdict the same however the body is cut into reads.
            let allowed = if self.format() == Format::Unknown { self.bytes_left } else { usize::MAX };
            let (now, later) = bytes.split_at(bytes.len().min(allowed));
            self.framer.push(now, &mut |frame| self.reader.frame(frame, sink));
            self.spend(now.len());
            bytes = later;
        }
    }

    /// An event that the browser has already framed. Socket.IO's polls and SignalR put several in one.
    pub fn message(&mut self, data: &str, event: Option<&str>, sink: &mut dyn Sink) {
        for data in data.strip_suffix('\x1e').unwrap_or(data).split('\x1e') {
            self.reader.frame(Frame { framing: Framing::Sse, data, event, id: None }, sink);
        }
        self.spend(data.len());
    }

    /// A binary message, or all of a response that did not stream. Such a document may hold a stored answer in any
    /// format, so it is read only as the page shows it.
    pub(crate) fn whole(&mut self, bytes: &[u8], is_document: bool, sink: &mut dyn Sink) {
        let is_text = |text: &&str| {
            !text.bytes().take(BINARY_HEAD).any(|byte| byte < b'\t' || (b'\x0e'..b'\x1e').contains(&byte))
        };
        match str::from_utf8(bytes).ok().filter(is_text).map(|text| (text, json_start(text))) {
            Some((text, Some(start))) if start > 0 || !is_document => self.message(text, None, sink),
            Some((text, _)) if is_document && is_framed(text) => self.push(bytes, sink),
            Some((text, _)) if is_document => self.reader.learn(Message::Text(text), sink),
            _ => self.reader.learn(Message::Binary(bytes), sink),
        }
    }

    /// Text that a page drew.
    pub(crate) fn drawn(&mut self, text: &str, sink: &mut dyn Sink) {
        self.reader.frame(Frame { framing: Framing::Text, data: text, event: None, id: None }, sink);
    }

    pub(crate) fn learner(&self) -> Option<&Learner> {
        self.reader.learner()
    }

    /// Reads these of the learner's texts as the output, from their start. Says whether that is news.
    pub(crate) fn choose(&mut self, choice: Option<Choice>, has_ended: bool, sink: &mut dyn Sink) -> bool {
        self.reader.choose(choice, has_ended, sink)
    }

    pub(crate) fn is_stored_answer(&self) -> bool {
        self.reader.is_stored_answer()
    }

    /// A message that the user's code has already read.
    pub fn extracted(&mut self, message: &Extracted, sink: &mut dyn Sink) {
        self.reader.extracted(message, sink);
    }

    /// The body ended: flushes what is held.
    pub fn finish(&mut self, sink: &mut dyn Sink) {
        self.framer.finish(&mut |frame| self.reader.frame(frame, sink));
        self.reader.finish(sink);
    }

    fn spend(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
        if self.bytes_left == 0 || self.is_foreign() {
            self.reader.stop_looking();
        }
        if self.is_foreign() {
            self.framer.close();
        }
    }

    /// `Unknown` until a frame is recognised.
    pub fn format(&self) -> Format {
        self.reader.format()
    }

    /// Whether a clean close without `Event::Done` means that the answer was cut short.
    pub fn needs_end_event(&self) -> bool {
        self.reader.needs_end_event()
    }

    /// The format is known, and so far the response is about something else than a question.
    pub fn is_no_answer(&self) -> bool {
        self.reader.is_no_answer()
    }

    /// The stream showed nothing of a model's within the bounds. Nothing further is parsed or kept.
    pub fn is_foreign(&self) -> bool {
        self.reader.is_foreign()
    }

    /// An error came in the envelope that providers share.
    pub fn has_providers_error(&self) -> bool {
        self.reader.has_providers_error()
    }

    /// The last read ended in the middle of an event.
    pub fn is_inside_frame(&self) -> bool {
        self.framer.is_inside_frame()
    }

    /// The body itself is text, with no framing around it.
    pub fn is_unframed(&self) -> bool {
        self.framer.is_text()
    }

    /// The body was one document, not a stream of events.
    pub fn is_whole_document(&self) -> bool {
        self.framer.is_one_document() && !self.reader.saw_stream()
    }
}
