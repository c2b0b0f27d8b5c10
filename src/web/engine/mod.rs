//! The exports of `engine.wasm`: one class for a stream, and the unwrapping of Socket.IO packets.

mod extracted;
mod screen;
mod surroundings;

use crate::json::to_text;
use crate::limits::Limit;
use crate::meter::{Ending, Interest, Meter, Surroundings, TokenEnds};
use crate::report::{Format, Outcome};
use crate::units::Millis;
use crate::wire::socket_io;
use extracted::{JsExtracted, JsExtractor};
use wasm_bindgen::prelude::*;

// The numbers that stand for these are in js/tap/capture.ts.
const INTERESTS: [Interest; 3] = [Interest::StreamingType, Interest::KnownRoute, Interest::Requested];
const ENDINGS: [Ending; 8] = [
    Ending::Closed,
    Ending::Aborted,
    Ending::TimedOut,
    Ending::Failed,
    Ending::Declared(Outcome::Complete),
    Ending::Declared(Outcome::Aborted),
    Ending::Declared(Outcome::Truncated),
    Ending::Declared(Outcome::Error),
];

/// One request. Times are milliseconds from the moment it was made.
#[wasm_bindgen]
pub struct Stream {
    meter: Meter,
    surroundings: Surroundings,
    token_ends: Vec<TokenEnds>,
}

#[wasm_bindgen]
impl Stream {
    #[wasm_bindgen(constructor)]
    pub fn new(interest: usize, extractor: Option<JsExtractor>) -> Self {
        let interest = INTERESTS.get(interest).copied().unwrap_or(Interest::Requested);
        let meter = Meter::new(interest, extractor.map(JsExtractor::boxed));
        Self { meter, surroundings: Surroundings::default(), token_ends: Vec::new() }
    }

    #[wasm_bindgen(js_name = requestBody)]
    pub fn request_body(&mut self, body: &str) {
        self.meter.request_body(body);
    }

    pub fn headers(&mut self, at: f64, status: u16, content_type: &str) {
        self.meter.headers(Millis(at), status, content_type);
    }

    pub fn bytes(&mut self, at: f64, bytes: &[u8]) {
        self.meter.bytes(Millis(at), bytes);
    }

    pub fn message(&mut self, at: f64, data: &str, event: &str) {
        self.meter.message(Millis(at), data, (event != "message").then_some(event));
    }

    pub fn extracted(&mut self, at: f64, message: &JsExtracted) {
        self.meter.extracted(Millis(at), &message.read());
    }

    pub fn mark(&mut self, at: f64, name: &str) {
        self.meter.mark(Millis(at), name);
    }

    #[wasm_bindgen(js_name = passedReadAhead)]
    pub fn passed_read_ahead(&mut self) {
        self.meter.note_limit(Limit::ReadAhead);
    }

    #[wasm_bindgen(js_name = passedStreams)]
    pub fn passed_streams(&mut self) {
        self.meter.note_limit(Limit::Streams);
    }

    pub fn end(&mut self, at: f64, ending: usize) {
        self.meter.end(Millis(at), ENDINGS.get(ending).copied().unwrap_or(Ending::Closed));
    }

    #[wasm_bindgen(js_name = excuseFailure)]
    pub fn excuse_failure(&mut self) {
        self.meter.excuse_failure();
    }

    pub fn relevance(&self) -> u8 {
        self.meter.relevance() as u8
    }

    #[wasm_bindgen(js_name = isBareText)]
    pub fn is_bare_text(&self) -> bool {
        self.meter.format() == Format::Text
    }

    #[wasm_bindgen(js_name = isBackdated)]
    pub fn is_backdated(&self) -> bool {
        self.meter.is_backdated()
    }

    #[wasm_bindgen(js_name = isOver)]
    pub fn is_over(&self) -> bool {
        self.meter.is_over()
    }

    #[wasm_bindgen(js_name = hasOutput)]
    pub fn has_output(&self) -> bool {
        self.meter.has_output()
    }

    #[wasm_bindgen(js_name = hasAnswer)]
    pub fn has_answer(&self) -> bool {
        self.meter.first_answer_at().is_some()
    }

    #[wasm_bindgen(js_name = answerLength)]
    pub fn answer_length(&self) -> usize {
        self.meter.answer().len()
    }

    #[wasm_bindgen(js_name = textsToCount)]
    pub fn texts_to_count(&self) -> Vec<String> {
        self.meter.texts_to_count().into_iter().map(str::to_owned).collect()
    }

    /// Takes the token ends of the next of `textsToCount`.
    pub fn counted(&mut self, ends: Vec<u32>) {
        self.token_ends.push(ends);
    }

    /// As JSON.
    pub fn live(&self, now: f64) -> String {
        to_text(&self.meter.live(Millis(now), &self.surroundings))
    }

    /// As JSON.
    pub fn report(&self) -> String {
        to_text(&self.meter.report(&self.surroundings, &self.token_ends))
    }
}

/// The event's name and its payload.
#[wasm_bindgen(js_name = unwrapSocketIo)]
pub fn unwrap_socket_io(message: &str) -> Option<Vec<String>> {
    socket_io::unwrap(message).map(|(event, payload)| vec![event, payload.to_owned()])
}

#[wasm_bindgen(js_name = linearMemory, unchecked_return_type = "WebAssembly.Memory")]
pub fn linear_memory() -> JsValue {
    wasm_bindgen::memory()
}
