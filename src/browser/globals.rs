//! What a window and a Worker both have, which web-sys offers only on each one's own type.

use crate::units::Millis;
use js_sys::{Function, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Request, RequestInit};

#[wasm_bindgen]
extern "C" {
    pub fn fetch(request: &Request, init: &RequestInit) -> Promise;

    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;

    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, delay: f64);
}

pub fn now() -> Millis {
    Millis(performance_now())
}

/// Waits until the callback that `register` is given has been called.
pub async fn called_back(mut register: impl FnMut(&Function)) {
    _ = JsFuture::from(Promise::new(&mut |resolve, _| register(&resolve))).await;
}

pub async fn sleep_until(at: Millis) {
    called_back(|callback| set_timeout(callback, (at - now()).0.ceil())).await;
}

/// The value at the end of a path of properties, if there is one.
pub fn value_at(object: &JsValue, path: &[&str]) -> Option<JsValue> {
    path.iter().try_fold(object.clone(), |object, &name| Reflect::get(&object, &name.into())).ok()
}

pub fn text_at(object: &JsValue, path: &[&str]) -> Option<String> {
    value_at(object, path)?.as_string()
}
