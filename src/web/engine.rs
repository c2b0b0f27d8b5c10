//! The exports of `engine.wasm`: the session, and nothing else.

use super::to_js;
use crate::json;
use crate::session::{self, AnswerId, Callbacks, ChannelFact, ChannelId, Fact, HouseMessage, Observation};
use crate::units::Millis;
use js_sys::Uint32Array;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    pub type PageCallbacks;
    #[wasm_bindgen(method)]
    fn extract(
        this: &PageCallbacks,
        channel: ChannelId,
        data: &str,
        event: Option<&str>,
        is_incoming: bool,
    ) -> Option<String>;
    #[wasm_bindgen(method)]
    fn describe(this: &PageCallbacks, channel: ChannelId) -> Option<String>;
}

impl Callbacks for PageCallbacks {
    fn extract(
        &self,
        channel: ChannelId,
        data: &str,
        event: Option<&str>,
        is_incoming: bool,
    ) -> Option<HouseMessage> {
        json::from_str(&self.extract(channel, data, event, is_incoming)?)
    }

    fn describe(&self, channel: ChannelId) -> Option<String> {
        self.describe(channel)
    }
}

#[wasm_bindgen]
pub struct Session(session::Session);

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(seed: u64, callbacks: PageCallbacks) -> Self {
        Self(session::Session::with_callbacks(seed, Rc::new(callbacks)))
    }

    /// Says whether the JSON was a fact's. What comes with every token has a plain call instead.
    pub fn fact(&mut self, at: f64, json: &str) -> bool {
        json::from_str(json).map(|fact| self.0.observe(Observation(Millis(at), fact))).is_some()
    }

    pub fn bytes(&mut self, at: f64, channel: ChannelId, bytes: Vec<u8>, is_whole: bool) {
        let fact = if is_whole { ChannelFact::Whole(bytes) } else { ChannelFact::Bytes(bytes) };
        self.0.observe(Observation(Millis(at), Fact::Channel(channel, fact)));
    }

    pub fn message(&mut self, at: f64, channel: ChannelId, data: String, event: String, id: String) {
        self.0
            .observe(Observation(Millis(at), Fact::Channel(channel, ChannelFact::Message(data, event, id))));
    }

    pub fn step(&mut self, now: f64, wants_live: bool) -> JsValue {
        to_js(&self.0.step(Millis(now), wants_live))
    }

    pub fn counted(&mut self, answer: AnswerId, token_ends: Vec<Uint32Array>) {
        self.0.counted(answer, token_ends.iter().map(Uint32Array::to_vec).collect());
    }
}

#[wasm_bindgen(js_name = linearMemory)]
pub fn linear_memory() -> JsValue {
    wasm_bindgen::memory()
}
