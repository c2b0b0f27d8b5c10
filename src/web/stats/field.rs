//! What the collector and the Field view ask beyond summaries.

use super::{Summarizer, grouping, read, refusal, selection};
use crate::stats::{self, CountedFigures, SearchOptions};
use crate::web::to_js;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = countedFigures)]
pub fn counted_figures(report: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&CountedFigures::from(&read(report, "report")?)))
}

#[wasm_bindgen]
impl Summarizer {
    #[wasm_bindgen(js_name = findChanges)]
    pub fn find_changes(
        &self,
        selected: JsValue,
        along: JsValue,
        between: JsValue,
    ) -> Result<JsValue, JsValue> {
        let along: Vec<String> = serde_wasm_bindgen::from_value(along)
            .map_err(|_| refusal("along must be a list of groupings"))?;
        let options = SearchOptions {
            along: along.iter().map(|by| grouping(by)).collect::<Result<_, _>>()?,
            between: serde_wasm_bindgen::from_value(between)
                .map_err(|_| refusal("between must be the names of two groups"))?,
            include_simulated: self.include_simulated,
        };
        Ok(to_js(&stats::find_changes(self.samples.select(&selection(selected)?), &options)))
    }
}
