//! The simulator for JavaScript, which has checked every value before it gets here.

use super::to_js;
use crate::report::OutputKind;
use crate::sim::{self, ResponseStart, Run, Shown, SimulatedFormat, Source, TokenizedText};
use crate::units::Millis;
use js_sys::{Array, Float64Array};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// `Words` in js/simulate/words.ts.
    pub type Words;
    #[wasm_bindgen(method, getter)]
    fn answer(this: &Words) -> String;
    #[wasm_bindgen(method, getter, js_name = answerEnds)]
    fn answer_ends(this: &Words) -> Vec<u32>;
    #[wasm_bindgen(method, getter, js_name = answerTokens)]
    fn answer_tokens(this: &Words) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn sample(this: &Words) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn reasoning(this: &Words) -> String;
    #[wasm_bindgen(method, getter, js_name = reasoningEnds)]
    fn reasoning_ends(this: &Words) -> Vec<u32>;
}

fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

fn run(source: JsValue, words: &Words) -> Result<Run, JsValue> {
    let source: Source = from_js(source)?;
    let mut answer = TokenizedText::new(words.answer(), &words.answer_ends());
    let sample = words.sample();
    let recorded = source.answer_tokens().filter(|_| sample.is_some()).map(|tokens| tokens.0);
    if let Some(tokens) = words.answer_tokens().or(recorded) {
        let is_json = sample.as_deref() == Some("json");
        answer = if is_json { answer.fitted_json_list(tokens) } else { answer.fitted(tokens) };
    }
    Ok(Run::new(&source, answer, &TokenizedText::new(words.reasoning(), &words.reasoning_ends())))
}

/// What one call of a simulated `fetch` asks for.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Call {
    id: String,
    tool: Option<String>,
    max_tokens: Option<u32>,
    prompt_tokens: Option<u32>,
}

#[wasm_bindgen]
pub struct Body(sim::Body);

#[wasm_bindgen]
impl Body {
    #[wasm_bindgen(constructor)]
    pub fn new(
        source: JsValue,
        words: &Words,
        format: JsValue,
        call: JsValue,
        failure: JsValue,
        after_tokens: Option<u32>,
    ) -> Result<Self, JsValue> {
        let mut run = run(source, words)?;
        let Call { id, tool, max_tokens, prompt_tokens } = from_js(call)?;
        let mut details =
            sim::Details { id, prompt_tokens: prompt_tokens.unwrap_or(0), ..Default::default() };
        if let Some(tool) = tool {
            details.tool = tool;
            run.call_tool();
        }
        if let Some(tokens) = max_tokens {
            run.limit(tokens);
        }
        if let Some(ending) = from_js(failure)? {
            run.fail(ending, after_tokens);
        }
        Ok(Self(sim::Body::with_details(run, from_js(format)?, details)))
    }

    #[wasm_bindgen(js_name = headersAt)]
    pub fn headers_at(&self) -> f64 {
        self.0.headers_at().0
    }

    #[wasm_bindgen(js_name = nextDue)]
    pub fn next_due(&self) -> Option<f64> {
        self.0.next_due().map(|at| at.0)
    }

    #[wasm_bindgen(js_name = endAt)]
    pub fn end_at(&self) -> f64 {
        self.0.end_at().0
    }

    pub fn breaks(&self) -> bool {
        self.0.breaks()
    }

    pub fn take(&mut self, now: f64) -> Vec<u8> {
        self.0.take(Millis(now)).into_bytes()
    }
}

#[wasm_bindgen]
pub struct Timeline(sim::Timeline);

#[wasm_bindgen]
impl Timeline {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, words: &Words, pacing: JsValue) -> Result<Self, JsValue> {
        Ok(Self(sim::Timeline::paced(run(source, words)?, from_js(pacing)?)))
    }

    pub fn text(&self, kind: JsValue) -> Result<String, JsValue> {
        Ok(self.0.run().text(from_js(kind)?).as_str().to_owned())
    }

    pub fn trace(&self) -> JsValue {
        to_js(&self.0.trace())
    }

    pub fn arrivals(&self, kind: JsValue) -> Result<Float64Array, JsValue> {
        let kind = from_js(kind)?;
        Ok(self.flattened(&self.0.arrivals(kind), kind))
    }

    /// `[steps, figures]`.
    pub fn view(&self, reveal: JsValue) -> Result<Array, JsValue> {
        let view = self.0.view(from_js(reveal)?);
        Ok(Array::of2(&self.flattened(&view.steps, OutputKind::Answer), &to_js(&view.figures)))
    }

    pub fn screen(&self, reveal: JsValue) -> Result<JsValue, JsValue> {
        Ok(to_js(&self.0.screen(from_js(reveal)?)))
    }

    /// As `Steps` in js/simulate/steps.ts reads them.
    fn flattened(&self, steps: &[Shown], kind: OutputKind) -> Float64Array {
        let text = self.0.run().text(kind);
        let (mut values, mut tokens, mut length) = (Vec::with_capacity(3 * steps.len()), 0, 0);
        for step in steps {
            length += text.slice(tokens, step.tokens).encode_utf16().count();
            tokens = step.tokens;
            values.extend([step.at.0, tokens.into(), length as f64]);
        }
        values.as_slice().into()
    }
}

#[wasm_bindgen]
pub struct Throttle(sim::Throttle);

#[wasm_bindgen]
impl Throttle {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue, content_type: &str) -> Result<Self, JsValue> {
        Ok(Self(sim::Throttle::new(&from_js(source)?, content_type)))
    }

    pub fn push(&mut self, bytes: &[u8], now: f64) {
        self.0.push(bytes, Millis(now));
    }

    pub fn finish(&mut self, now: f64) {
        self.0.finish(Millis(now));
    }

    #[wasm_bindgen(js_name = scheduledBytes)]
    pub fn scheduled_bytes(&self) -> usize {
        self.0.scheduled_bytes()
    }

    #[wasm_bindgen(js_name = nextDue)]
    pub fn next_due(&self) -> Option<f64> {
        self.0.next_due().map(|at| at.0)
    }

    pub fn take(&mut self, now: f64) -> Vec<u8> {
        self.0.take(Millis(now))
    }
}

#[wasm_bindgen(js_name = shouldSlow)]
pub fn should_slow(response: JsValue, bytes: &[u8]) -> Result<Option<bool>, JsValue> {
    Ok(from_js::<ResponseStart>(response)?.should_slow(bytes))
}

#[wasm_bindgen(js_name = contentType)]
pub fn content_type(format: JsValue) -> Result<String, JsValue> {
    Ok(from_js::<SimulatedFormat>(format)?.content_type().to_owned())
}

#[wasm_bindgen(js_name = errorBody)]
pub fn error_body(format: JsValue, status: u16) -> Result<String, JsValue> {
    Ok(from_js::<SimulatedFormat>(format)?.error_body(status))
}

#[wasm_bindgen(js_name = whatIf)]
pub fn what_if(trace: JsValue, change: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&sim::what_if(&from_js(trace)?, from_js(change)?)))
}

#[wasm_bindgen]
pub fn estimate(profile: JsValue, answer_tokens: u32) -> Result<JsValue, JsValue> {
    Ok(to_js(&sim::estimate(&from_js(profile)?, answer_tokens)))
}

#[wasm_bindgen]
pub fn plan(workload: JsValue, service: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&sim::plan(&from_js(workload)?, &from_js(service)?)))
}

#[wasm_bindgen]
pub fn crossover(a: JsValue, b: JsValue) -> Result<JsValue, JsValue> {
    Ok(to_js(&sim::crossover(&from_js(a)?, &from_js(b)?)))
}
