//! Takes one request's stamps, in order.

mod status;

pub use status::Relevance;

use super::held_reads::HeldReads;
use super::outcome::{Ending, is_failure_status};
use super::transcript::Transcript;
use crate::dialect::{Decoder, Event, Extracted, Hints, RequestBody, Sink, mentions};
use crate::learn::Choice;
use crate::limits::{Limit, PROMPT_BYTES};
use crate::report::Format;
use crate::scan::find;
use crate::units::Millis;
use serde::Deserialize;
use std::collections::BTreeMap;

/// Why a request is being looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum Interest {
    /// Its response is a stream, which may be of anything.
    StreamingType,
    /// Its path is a well-known one.
    KnownRoute,
    /// Its route has streamed a model's output before, so its failures are a model's too.
    ProvenRoute,
    /// The user asked for it.
    Requested,
}

/// The user's reader of a house format: it gets a message's data and event name.
pub type Extractor = Box<dyn FnMut(&str, Option<&str>) -> Option<Extracted>>;

/// Measures one request. Times are counted from the moment it was made.
pub struct Meter {
    pub(super) decoder: Decoder,
    pub(super) transcript: Transcript,
    pub(super) status: Option<u16>,
    pub(super) headers_at: Option<Millis>,
    pub(super) first_byte_at: Option<Millis>,
    pub(super) reads_bytes: bool,
    pub(super) end: Option<(Millis, Ending)>,
    pub(super) marks: BTreeMap<String, Millis>,
    pub(super) prompt: Option<Vec<String>>,
    pub(super) requested_model: Option<String>,
    /// `None` where nobody has read the request's body.
    is_for_a_model: Option<bool>,
    is_no_question: bool,
    reasoning_tags: Vec<(String, String)>,
    interest: Interest,
    keeps_texts: bool,
    /// Each read is a message in itself.
    is_binary: bool,
    extractor: Option<Extractor>,
    held: Option<HeldReads>,
    now: Millis,
}

struct Recorder<'a> {
    at: Millis,
    transcript: &'a mut Transcript,
    extractor: &'a mut Option<Extractor>,
}

impl Sink for Recorder<'_> {
    fn event(&mut self, event: Event<'_>) {
        if let Event::Arrival(at) = event {
            let at = at.max(self.transcript.output.last_at().unwrap_or_default());
            if std::mem::replace(&mut self.at, at) == at {
                return;
            }
        }
        self.transcript.record(self.at, event);
    }

    fn now(&self) -> Millis {
        self.at
    }

    fn extract(&mut self, data: &str, event: Option<&str>) -> Option<Extracted> {
        self.extractor.as_mut()?(data, event)
    }
}

impl Meter {
    pub fn new(interest: Interest, extractor: Option<Extractor>) -> Self {
        Self {
            decoder: Decoder::new(
                "",
                Hints { expected: interest > Interest::StreamingType, extract: extractor.is_some() },
            ),
            keeps_texts: false,
            is_binary: false,
            transcript: Transcript::default(),
            status: None,
            headers_at: None,
            first_byte_at: None,
            reads_bytes: false,
            end: None,
            marks: BTreeMap::new(),
            prompt: None,
            requested_model: None,
            is_for_a_model: (interest == Interest::ProvenRoute).then_some(true),
            is_no_question: false,
            reasoning_tags: Vec::new(),
            interest,
            extractor,
            held: None,
            now: Millis::ZERO,
        }
    }

    /// Reads the prompt from the request's body, to count it and to tell its echo from the answer, and the
    /// model that it asks for.
    pub fn request_body(&mut self, body: &str) {
        if body.len() <= PROMPT_BYTES {
            let body = RequestBody::read(body);
            self.is_for_a_model = Some(body.is_for_a_model || self.is_for_a_model == Some(true));
            self.is_no_question = body.is_no_question;
            (self.prompt, self.requested_model) = (body.prompt, body.model);
        }
    }

    /// Keeps the texts of a stream in no known format, since a screen may show which is the answer. Call it first.
    pub(crate) fn keep_texts(&mut self) {
        self.keeps_texts = true;
        self.set_content_type("");
    }

    /// For a channel whose headers came for another answer.
    pub(crate) fn set_content_type(&mut self, content_type: &str) {
        self.set_decoder(content_type, self.interest);
    }

    /// Adds pairs of tags that open and close a model's reasoning. Call it before the first read.
    pub fn set_reasoning_tags(&mut self, tags: Vec<(String, String)>) {
        self.decoder.set_reasoning_tags(tags.clone());
        self.reasoning_tags = tags;
    }

    pub fn headers(&mut self, at: Millis, status: u16, content_type: &str) {
        self.headers_at = Some(self.advance(at));
        self.status = Some(status);
        // A proxy's "Bad gateway" is not an answer in plain text.
        let is_error_page = self.has_failed() && find(content_type.as_bytes(), b"json").is_none();
        let interest = if is_error_page { Interest::StreamingType } else { self.interest };
        self.set_decoder(content_type, interest);
        // The user's `extract` must see each message once.
        let may_reread = interest > Interest::StreamingType && self.extractor.is_none() && !self.has_failed();
        self.held = may_reread.then(|| HeldReads::new(content_type));
    }

    /// One read of the body.
    pub fn bytes(&mut self, at: Millis, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        if self.is_binary {
            return self.whole(at, bytes, false);
        }
        self.reads_bytes = true;
        self.arrive(at, &mut |decoder, sink| decoder.push(bytes, sink));
        let is_text = self.decoder.is_unframed();
        let held = self.held.take().filter(|_| is_text || self.format() == Format::Unknown);
        match held.and_then(|held| held.with(self.now, bytes)) {
            Some(held) if is_text => self.reread_as_text(&held),
            held => self.held = held,
        }
    }

    /// A message that the browser has already framed.
    pub fn message(&mut self, at: Millis, data: &str, event: Option<&str>) {
        self.arrive(at, &mut |decoder, sink| decoder.message(data, event, sink));
    }

    /// A binary message, or with `is_document` all of a response that did not stream.
    pub(crate) fn whole(&mut self, at: Millis, bytes: &[u8], is_document: bool) {
        if is_document && self.interest > Interest::StreamingType {
            return self.bytes(at, bytes);
        }
        self.arrive(at, &mut |decoder, sink| decoder.whole(bytes, is_document, sink));
    }

    /// Text that a page drew, where no bytes can be read.
    pub(crate) fn drawn(&mut self, at: Millis, text: &str) {
        self.arrive(at, &mut |decoder, sink| decoder.drawn(text, sink));
    }

    /// Takes these of the learner's texts for the output. Says whether that is news.
    pub(crate) fn choose(&mut self, choice: Option<Choice>) -> bool {
        let (has_ended, mut is_news, mut choice) = (self.end.is_some(), false, Some(choice));
        self.decode(&mut |decoder, sink| is_news = decoder.choose(choice.take().flatten(), has_ended, sink));
        if has_ended {
            self.transcript.output.waits.close();
        }
        is_news
    }

    /// A message that the user's code has already read.
    pub fn extracted(&mut self, at: Millis, message: &Extracted) {
        self.arrive(at, &mut |decoder, sink| decoder.extracted(message, sink));
    }

    pub fn mark(&mut self, at: Millis, name: &str) {
        self.marks.entry(name.to_owned()).or_insert(at.rounded());
    }

    pub fn note_limit(&mut self, limit: Limit) {
        self.transcript.note_limit(limit);
    }

    /// Only the first ending counts.
    pub fn end(&mut self, at: Millis, ending: Ending) {
        if self.end.is_none() {
            // A model's structured output: a JSON document in no provider's shape, which came bit by bit.
            if let Some(held) = self.held.take().filter(HeldReads::is_json_sent_as_text)
                && self.is_unreadable()
                && self.decoder.is_whole_document()
            {
                self.reread_as_text(&held);
            }
            // What the decoder still holds came with the last read, not with the close.
            self.decode(&mut |decoder, sink| decoder.finish(sink));
            self.transcript.output.waits.close();
            self.end = Some((self.advance(at), ending));
        }
    }

    /// Ends an answer that fell silent at `at`. What its channel has carried since was something else's.
    pub(crate) fn end_in_silence(&mut self, at: Millis) {
        self.end(at, Ending::Closed);
        let last_output = self.transcript.output.pieces.last().map(|piece| piece.at);
        self.end =
            self.end.map(|(end, ending)| (last_output.map_or(end, |last| last.max(at.rounded())), ending));
    }

    /// For what the page has since shown of how the request ended.
    pub(crate) fn correct_ending(&mut self, ending: Ending) {
        self.end = self.end.map(|(at, _)| (at, ending));
    }

    fn set_decoder(&mut self, content_type: &str, interest: Interest) {
        let hints = Hints { expected: interest > Interest::StreamingType, extract: self.extractor.is_some() };
        let new = if self.keeps_texts && !self.has_failed() { Decoder::keeping_texts } else { Decoder::new };
        self.decoder = new(content_type, hints);
        self.is_binary = mentions(content_type, "proto protobuf grpc msgpack");
        self.decoder.set_reasoning_tags(self.reasoning_tags.clone());
    }

    fn has_failed(&self) -> bool {
        self.status.is_some_and(is_failure_status) || self.transcript.has_error
    }

    /// Time never runs backwards, whatever a recording says.
    fn advance(&mut self, at: Millis) -> Millis {
        self.now = self.now.max(at.rounded());
        self.now
    }

    fn arrive(&mut self, at: Millis, feed: &mut dyn FnMut(&mut Decoder, &mut dyn Sink)) {
        if self.end.is_none() {
            let at = self.advance(at);
            self.first_byte_at.get_or_insert(at);
            self.transcript.output.begin_read();
            self.decode(feed);
            self.transcript.output.end_read(self.decoder.is_inside_frame());
        }
    }

    fn reread_as_text(&mut self, held: &HeldReads) {
        if !held.came_over_time() {
            return;
        }
        self.set_decoder(&held.content_type, self.interest);
        self.decoder.assume_text();
        self.transcript.forget_events();
        for (at, bytes) in held.reads() {
            self.now = at;
            self.bytes(at, bytes);
        }
    }

    fn decode(&mut self, feed: &mut dyn FnMut(&mut Decoder, &mut dyn Sink)) {
        let mut recorder =
            Recorder { at: self.now, transcript: &mut self.transcript, extractor: &mut self.extractor };
        feed(&mut self.decoder, &mut recorder);
    }
}
