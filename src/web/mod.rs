//! The wasm exports. They convert types and nothing else.

#[cfg(feature = "web-engine")]
mod engine;
#[cfg(feature = "web-sim")]
mod sim;
#[cfg(feature = "web-stats")]
mod stats;

use serde::Serialize;
use wasm_bindgen::prelude::*;

/// Plain JSON values: `null` for `None`, and objects for maps.
pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}
