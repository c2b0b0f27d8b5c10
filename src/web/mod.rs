//! The wasm exports. They convert types and nothing else.

#[cfg(feature = "web-engine")]
mod engine;
#[cfg(feature = "web-sim")]
mod sim;
#[cfg(feature = "web-stats")]
mod stats;

/// A third of the size of the standard allocator.
#[cfg(all(target_family = "wasm", not(feature = "web-engine")))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The engine reads the page's text, so what it lets go of is erased.
#[cfg(all(target_family = "wasm", feature = "web-engine"))]
#[global_allocator]
static ALLOCATOR: zeroizing_alloc::ZeroAlloc<talc::wasm::WasmDynamicTalc> =
    zeroizing_alloc::ZeroAlloc(talc::wasm::new_wasm_dynamic_allocator());

/// Plain JSON values: `null` for `None`, and objects for maps.
pub fn to_js(value: &impl serde::Serialize) -> wasm_bindgen::JsValue {
    use wasm_bindgen::UnwrapThrowExt;
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}
