//! Frames to output events, one file a provider format.

mod event;

pub use event::Event;
