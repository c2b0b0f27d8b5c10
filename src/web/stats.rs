//! `summarize` and `compare` for JavaScript.

mod field;
mod gate;

use super::to_js;
use crate::stats::{self, CompareOptions, Grouping, Sample, Samples, SavedReport, Selection, SummaryOptions};
use js_sys::{Array, Object, Reflect, TypeError};
use serde::Deserialize;
use serde_wasm_bindgen::Deserializer;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

/// V8 collects all its garbage each time that a large wasm memory grows. So that grows ahead, in large steps.
const SAMPLES_IN_A_STEP: usize = 8192;
const MOST_SAMPLE_BYTES: usize = 1024;

fn refusal(message: impl std::fmt::Display) -> JsValue {
    TypeError::new(&format!("streamgauge: {message}")).into()
}

/// `place` says where the report is, for the error that points at a bad one.
fn read(report: JsValue, place: impl std::fmt::Display) -> Result<Sample, JsValue> {
    match SavedReport::deserialize(Deserializer::from(report.clone())) {
        Ok(report) => Ok(Sample::from(&report)),
        Err(_) => Err(refusal(format_args!("{place}{}", fault_in(report)))),
    }
}

/// `name` is the argument's.
fn read_all(name: &str, reports: &Array) -> Result<Vec<Sample>, JsValue> {
    reports.iter().enumerate().map(|(index, report)| read(report, format_args!("{name}[{index}]"))).collect()
}

fn grouping(name: &str) -> Result<Grouping, JsValue> {
    name.parse().map_err(refusal)
}

fn selection(value: JsValue) -> Result<Selection, JsValue> {
    #[derive(Deserialize)]
    #[serde(expecting = "a selection of reports")]
    struct Given {
        r#where: Option<BTreeMap<String, String>>,
        from: Option<f64>,
        until: Option<f64>,
    }
    let Given { r#where, from, until } = serde_wasm_bindgen::from_value(value).map_err(|_| {
        refusal("where must give each grouping a group's name as text, and from and until must be numbers")
    })?;
    let groups = r#where.into_iter().flatten().map(|(by, name)| Ok((grouping(&by)?, name)));
    Ok(Selection { groups: groups.collect::<Result<_, JsValue>>()?, from, until })
}

/// Reads a bad report once more, this time keeping track of the path, which is too slow to do for all.
fn fault_in(report: JsValue) -> String {
    let Err(error) = serde_path_to_error::deserialize::<_, SavedReport>(Deserializer::from(report)) else {
        return " changed while it was read".to_owned();
    };
    let path = if error.path().iter().len() == 0 { String::new() } else { format!(".{}", error.path()) };
    let cause: js_sys::Error = JsValue::from(error.into_inner()).unchecked_into();
    // Serde's name for null and undefined means nothing in JavaScript.
    format!("{path}: {}", String::from(cause.message()).replace("unit value", "null"))
}

fn summary(samples: Vec<&Sample>, by: Option<String>, include_simulated: bool) -> Result<JsValue, JsValue> {
    let by = by.as_deref().map(grouping).transpose()?;
    let mut summary = stats::summarize(samples, SummaryOptions { by, include_simulated });
    let groups = summary.groups.take();
    let converted = to_js(&summary);
    if let Some(groups) = groups {
        // Assigning keys one by one, as the serializer does, would lose a group called `__proto__`.
        let entries: Array = groups.iter().map(|entry| to_js(&entry)).collect();
        Reflect::set(&converted, &"groups".into(), &Object::from_entries(&entries)?.into())?;
    }
    Ok(converted)
}

#[wasm_bindgen]
pub fn summarize(reports: &Array, by: Option<String>, include_simulated: bool) -> Result<JsValue, JsValue> {
    summary(read_all("reports", reports)?.iter().collect(), by, include_simulated)
}

#[wasm_bindgen]
pub fn compare(
    before: &Array,
    after: &Array,
    seed: u32,
    include_simulated: bool,
) -> Result<JsValue, JsValue> {
    let (before, after) = (read_all("before", before)?, read_all("after", after)?);
    Ok(to_js(&stats::compare(&before, &after, CompareOptions { seed: seed.into(), include_simulated })))
}

#[wasm_bindgen(js_name = groupNames)]
pub fn group_names(reports: &Array, by: &str) -> Result<Vec<String>, JsValue> {
    let by = grouping(by)?;
    Ok(read_all("reports", reports)?.iter().map(|sample| by.key(sample).into_owned()).collect())
}

#[wasm_bindgen]
pub struct Summarizer {
    samples: Samples,
    include_simulated: bool,
}

#[wasm_bindgen]
impl Summarizer {
    #[wasm_bindgen(constructor)]
    pub fn new(include_simulated: bool) -> Self {
        Self { samples: Samples::default(), include_simulated }
    }

    pub fn add(&mut self, report: JsValue, file: Option<String>) -> Result<(), JsValue> {
        self.samples.add(read(report, "report")?, file.as_deref());
        if self.samples.count().is_multiple_of(SAMPLES_IN_A_STEP) {
            drop(std::hint::black_box(Vec::<u8>::with_capacity(SAMPLES_IN_A_STEP * MOST_SAMPLE_BYTES)));
        }
        Ok(())
    }

    pub fn size(&self) -> usize {
        self.samples.count()
    }

    #[wasm_bindgen(js_name = labelNames)]
    pub fn label_names(&self) -> JsValue {
        to_js(&self.samples.label_names())
    }

    #[wasm_bindgen(js_name = forgetBefore)]
    pub fn forget_before(&mut self, time: f64) {
        self.samples.forget_before(time);
    }

    pub fn summarize(&self, selected: JsValue, by: Option<String>) -> Result<JsValue, JsValue> {
        summary(self.samples.select(&selection(selected)?), by, self.include_simulated)
    }

    pub fn groups(&self, selected: JsValue, by: &str) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.samples.groups(&selection(selected)?, &grouping(by)?, self.include_simulated)))
    }

    pub fn compare(&self, before: JsValue, after: JsValue, seed: u32) -> Result<JsValue, JsValue> {
        let [before, after] = [selection(before)?, selection(after)?].map(|side| self.samples.select(&side));
        let options = CompareOptions { seed: seed.into(), include_simulated: self.include_simulated };
        Ok(to_js(&stats::compare(before, after, options)))
    }
}
