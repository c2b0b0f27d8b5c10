//! A small JSON reader. It copies no text and builds no tree: one pass notes where each value lies, and
//! lookups walk those notes. serde_json would cost more wasm than all the formats together.

#[cfg(any(test, feature = "web-engine"))]
mod deserialize;
mod parse;
mod scalar;
mod value;

#[cfg(feature = "web-engine")]
pub use deserialize::from_str;
pub use parse::{Document, Error, Parser};
pub use scalar::Unescaper;
pub use value::Value;
