//! Frames to output events, one file a provider format. A new format is a file with a `DIALECT` in it, and a
//! line in `DIALECTS`.

mod a2a;
mod ag_ui;
mod ai_sdk_data;
mod ai_sdk_ui;
mod anthropic;
mod bedrock;
mod chatkit;
mod cohere;
mod custom;
mod decoder;
mod envelope;
mod event;
mod gemini;
mod gemini_interactions;
mod gemini_live;
mod google_adk;
mod harmony;
mod inline_data;
mod langgraph;
mod langgraph_events;
mod learned;
mod llama_cpp;
mod messages;
mod ollama;
mod openai_assistants;
mod openai_chat;
mod openai_completions;
mod openai_responses;
mod output;
mod prompt;
mod quoting;
mod reader;
mod repeats;
mod replay;
mod sink;
mod stream;
mod tags;
mod tool_calls;
mod usage;
mod vocabulary;
mod voice;

pub use decoder::{Decoder, Hints};
pub use event::Event;
pub use prompt::{RequestBody, prompt_texts};
pub(crate) use repeats::without_cursor;
pub(crate) use replay::Replay;
pub use sink::{Extracted, Sink};
pub(crate) use vocabulary::{is_one_of, mentions};
pub use voice::is_end_of_speech;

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
    openai_responses::REALTIME,
    openai_responses::DIALECT,
    openai_assistants::DIALECT,
    chatkit::DIALECT,
    anthropic::DIALECT,
    // Its events hold Gemini's usage, so it comes first.
    google_adk::DIALECT,
    gemini_interactions::DIALECT,
    gemini_live::DIALECT,
    gemini::DIALECT,
    ollama::DIALECT,
    llama_cpp::DIALECT,
    cohere::DIALECT,
    bedrock::DIALECT,
    ai_sdk_ui::DIALECT,
    ai_sdk_data::DIALECT,
    ag_ui::DIALECT,
    a2a::DIALECT,
    langgraph::DIALECT,
    langgraph_events::DIALECT,
];
