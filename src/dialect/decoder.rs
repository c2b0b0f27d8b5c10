//! One response, from its bytes to events.

use super::reader::Reader;
use super::{Extracted, Sink};
use crate::limits::{FEED_BYTES, FEED_FRAMES, UNREAD_BYTES, UNREAD_FRAMES};
use crate::report::Format;
use crate::wire::{Frame, Framer, Framing};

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
            reader: Reader::new(hints, frames),
            bytes_left,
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

    /// An event that the browser has already framed.
    pub fn message(&mut self, data: &str, event: Option<&str>, sink: &mut dyn Sink) {
        self.reader.frame(Frame { framing: Framing::Sse, data, event, id: None }, sink);
        self.spend(data.len());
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
