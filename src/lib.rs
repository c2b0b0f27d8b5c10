//! Measures streamed LLM answers. Bytes and times go in and a [`Report`] comes out; nothing here reads a
//! clock or does I/O, so a browser, a recording and a test all get their numbers from the same code.

pub mod dialect;
pub mod estimate;
pub mod json;
pub mod limits;
pub mod meter;
pub mod recording;
pub mod report;
pub mod screen;
pub mod sim;
pub mod stats;
pub mod units;
pub mod wire;

#[cfg(feature = "web")]
mod web;

pub use recording::Recording;
pub use report::Report;
