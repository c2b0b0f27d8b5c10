//! What the user's `extract` returns, as js/engine/extract.ts has checked it.

use crate::dialect::Extracted;
use crate::meter::Extractor;
use crate::units::TokenCount;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "{ read(data: string, event?: string): object | undefined }")]
    pub type JsExtractor;
    #[wasm_bindgen(method)]
    fn read(this: &JsExtractor, data: &str, event: Option<&str>) -> Option<JsExtracted>;

    #[wasm_bindgen(typescript_type = "object")]
    pub type JsExtracted;
    #[wasm_bindgen(method, getter)]
    fn answer(this: &JsExtracted) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn reasoning(this: &JsExtracted) -> Option<String>;
    #[wasm_bindgen(method, getter = toolCall)]
    fn tool_call(this: &JsExtracted) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn cumulative(this: &JsExtracted) -> bool;
    #[wasm_bindgen(method, getter = inputTokens)]
    fn input_tokens(this: &JsExtracted) -> Option<u32>;
    #[wasm_bindgen(method, getter = outputTokens)]
    fn output_tokens(this: &JsExtracted) -> Option<u32>;
    #[wasm_bindgen(method, getter)]
    fn error(this: &JsExtracted) -> bool;
    #[wasm_bindgen(method, getter)]
    fn done(this: &JsExtracted) -> bool;
}

impl JsExtractor {
    pub fn boxed(self) -> Extractor {
        Box::new(move |data, event| self.read(data, event).map(|message| message.read()))
    }
}

impl JsExtracted {
    pub fn read(&self) -> Extracted {
        Extracted {
            answer: self.answer(),
            reasoning: self.reasoning(),
            tool_call: self.tool_call(),
            cumulative: self.cumulative(),
            input_tokens: self.input_tokens().map(TokenCount),
            output_tokens: self.output_tokens().map(TokenCount),
            error: self.error(),
            done: self.done(),
        }
    }
}
