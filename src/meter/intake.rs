//! Takes one request's stamps, in order.

use super::counting::texts_to_count;
use super::held_reads::HeldReads;
use super::outcome::{Ending, is_failure_status};
use super::transcript::Transcript;
use crate::dialect::{Decoder, Event, Extracted, Hints, RequestBody, Sink};
use crate::limits::{Limit, PROMPT_BYTES};
use crate::report::{FinishReason, Format, OutputKind};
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

/// Whether a request gets a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relevance {
    Undecided,
    Reported,
    Ignored,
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
    pub(super) end: Option<(Millis, Ending)>,
    pub(super) marks: BTreeMap<String, Millis>,
    pub(super) prompt: Option<Vec<String>>,
    pub(super) requested_model: Option<String>,
    /// `None` where nobody has read the request's body.
    is_for_a_model: Option<bool>,
    is_no_question: bool,
    reasoning_tags: Vec<(String, String)>,
    interest: Interest,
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

fn decoder(content_type: &str, interest: Interest, extract: bool) -> Decoder {
    Decoder::new(content_type, Hints { expected: interest > Interest::StreamingType, extract })
}

impl Meter {
    pub fn new(interest: Interest, extractor: Option<Extractor>) -> Self {
        Self {
            decoder: decoder("", interest, extractor.is_some()),
            transcript: Transcript::default(),
            status: None,
            headers_at: None,
            first_byte_at: None,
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

    /// Takes what another meter knows of the same request, for a response that is read again in another way.
    pub fn take_request_from(&mut self, other: Self) {
        (self.prompt, self.requested_model, self.marks) = (other.prompt, other.requested_model, other.marks);
        self.is_no_question = other.is_no_question;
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
        self.set_decoder(decoder(content_type, interest, self.extractor.is_some()));
        // The user's `extract` must see each message once.
        let may_reread = interest > Interest::StreamingType && self.extractor.is_none() && !self.has_failed();
        self.held = may_reread.then(|| HeldReads::new(content_type));
    }

    /// One read of the body.
    pub fn bytes(&mut self, at: Millis, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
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

    /// A browser breaks a page's connections when the user leaves it, which is no failure of the service.
    pub fn excuse_failure(&mut self) {
        if let Some((_, ending @ Ending::Failed)) = &mut self.end {
            *ending = Ending::Aborted;
        }
    }

    pub fn format(&self) -> Format {
        self.decoder.format()
    }

    pub fn relevance(&self) -> Relevance {
        let is_expected = self.interest > Interest::StreamingType;
        match self.end {
            _ if self.is_no_question => Relevance::Ignored,
            None if self.decoder.is_no_answer() => Relevance::Undecided,
            Some(_) if self.decoder.is_no_answer() => Relevance::Ignored,
            _ if self.format() != Format::Unknown || self.interest == Interest::Requested => {
                Relevance::Reported
            }
            None if !is_expected && self.decoder.is_foreign() => Relevance::Ignored,
            None => Relevance::Undecided,
            Some((_, ending)) if is_expected && self.is_surely_a_models(ending) => Relevance::Reported,
            Some(_) => Relevance::Ignored,
        }
    }

    /// Bytes came, and no known format is in them.
    pub fn is_unreadable(&self) -> bool {
        self.format() == Format::Unknown && self.first_byte_at.is_some() && !self.has_failed()
    }

    /// The format's own end, a cancellation or an error has come.
    pub fn is_over(&self) -> bool {
        self.transcript.is_done || self.transcript.has_error || self.transcript.broken_off.is_some()
    }

    /// The format has ended on a tool call, so on a channel that stays open the answer is still to come.
    pub fn awaits_tool(&self) -> bool {
        let transcript = &self.transcript;
        let has_called = transcript.finish_reason == Some(FinishReason::ToolCalls);
        has_called && transcript.is_done && !transcript.has_error && transcript.broken_off.is_none()
    }

    /// Some of the answer came as sound.
    pub fn has_audio(&self) -> bool {
        self.transcript.first_audio_at.is_some()
    }

    /// How many reads have completed some output.
    pub fn chunks(&self) -> usize {
        self.transcript.output.pieces.iter().filter(|piece| piece.opens_chunk).count()
    }

    pub fn has_tool_calls(&self) -> bool {
        self.transcript.tool_calls > 0
    }

    pub fn has_output(&self) -> bool {
        !self.transcript.output.pieces.is_empty()
    }

    pub fn text(&self, kind: OutputKind) -> &str {
        &self.transcript.output.channel(kind).text
    }

    pub fn answer(&self) -> &str {
        self.text(OutputKind::Answer)
    }

    pub fn first_answer_at(&self) -> Option<Millis> {
        self.transcript.output.channel(OutputKind::Answer).first_at
    }

    /// The texts whose token ends [`Meter::report`] takes, in order. None where the counts cannot be exact.
    pub fn texts_to_count(&self) -> Vec<&str> {
        if self.transcript.output.is_cut {
            return Vec::new();
        }
        texts_to_count(&self.transcript.output, self.prompt.as_deref().unwrap_or_default())
    }

    /// A path such as `/responses` may be any form's, so a request that got no answer needs more to show.
    fn is_surely_a_models(&self, ending: Ending) -> bool {
        let is_stream = self.status.is_some() && !self.decoder.is_whole_document();
        if self.is_unreadable() {
            return is_stream;
        }
        let has_http_error = self.status.is_some_and(is_failure_status);
        // A user who gives up is worth knowing of, even where the request's body could not be read.
        let gave_up = ending == Ending::Aborted && !has_http_error;
        self.is_for_a_model.unwrap_or(gave_up)
            || (gave_up && self.prompt.is_some())
            || self.decoder.has_providers_error()
            || (is_stream && !has_http_error)
    }

    fn set_decoder(&mut self, decoder: Decoder) {
        self.decoder = decoder;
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
        self.set_decoder(decoder(&held.content_type, self.interest, false));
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
