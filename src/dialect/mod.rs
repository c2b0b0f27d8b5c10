//! Frames to output events, one file a provider format. A new format is a file with a `DIALECT` in it, and a
//! line in `DIALECTS`.

mod ag_ui;
mod ai_sdk_data;
mod ai_sdk_ui;
mod anthropic;
mod bedrock;
mod cohere;
mod custom;
mod decoder;
mod event;
mod gemini;
mod llama_cpp;
mod ollama;
mod openai_chat;
mod openai_completions;
mod openai_responses;
mod output;
mod prompt;
mod reader;
mod replay;
mod sink;
mod stream;
mod think;
mod tool_calls;
mod vocabulary;

pub use decoder::{Decoder, Hints};
pub use event::Event;
pub use prompt::prompt_texts;
pub use sink::{Extracted, Sink};

use crate::json::Value;
use crate::report::Format;
use output::Output;

/// How to know a format and read it. Both functions get a frame's name (its `type` member, or else its
/// event name) and its JSON.
struct Dialect {
    format: Format,
    /// Whether this frame could only be of this format. The first that is settles the stream's format.
    recognises: fn(&str, Value) -> bool,
    read: fn(&str, Value, &mut Output),
}

const DIALECTS: &[Dialect] = &[
    openai_chat::DIALECT,
    openai_completions::DIALECT,
    openai_responses::DIALECT,
    anthropic::DIALECT,
    gemini::DIALECT,
    ollama::DIALECT,
    llama_cpp::DIALECT,
    cohere::DIALECT,
    bedrock::DIALECT,
    ai_sdk_ui::DIALECT,
    ai_sdk_data::DIALECT,
    ag_ui::DIALECT,
];
