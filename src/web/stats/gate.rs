//! The statistics of `streamgauge audit`, which works on plain lists of one figure's values.

use crate::stats::{self, Distribution};
use crate::web::to_js;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn distribution(values: Vec<f64>) -> JsValue {
    to_js(&Distribution::of(values))
}

#[wasm_bindgen]
pub fn gate(baseline: Vec<f64>, present: Vec<f64>, scale: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&stats::gate(baseline, present, serde_wasm_bindgen::from_value(scale)?)))
}

#[wasm_bindgen]
pub fn percentile(values: Vec<f64>, percent: usize) -> Option<f64> {
    stats::percentile_of(values, percent)
}

#[wasm_bindgen(js_name = isFarShorter)]
pub fn is_far_shorter(baseline: Vec<f64>, present: Vec<f64>) -> bool {
    stats::is_far_shorter(baseline, present)
}
