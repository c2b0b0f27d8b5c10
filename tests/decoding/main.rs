//! Bytes to events: framing, formats and their limits.

mod cases;
mod heard;
