//! Writes a run in a provider's format, one file a format.

mod ai_sdk_ui;
mod anthropic;
mod body;
mod gemini;
mod ollama;
mod openai_chat;
mod openai_responses;

pub use body::Body;
pub(super) use body::through_proxy;

use crate::report::OutputKind;
use serde::Deserialize;
use std::fmt::{self, Display, Write};

const MODEL: &str = "simulated";
const ERROR_MESSAGE: &str = "A simulated failure.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SimulatedFormat {
    OpenaiChat,
    OpenaiResponses,
    Anthropic,
    Gemini,
    Ollama,
    AiSdkUi,
    Text,
}

/// What one response says besides its output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Details {
    /// Letters and digits. Every id in the response holds it, because apps key their messages by those.
    pub id: String,
    /// The name that its tool calls have.
    pub tool: String,
    pub prompt_tokens: u32,
}

impl Default for Details {
    fn default() -> Self {
        Self { id: "simulated".into(), tool: "simulated_tool".into(), prompt_tokens: 0 }
    }
}

impl SimulatedFormat {
    pub fn content_type(self) -> &'static str {
        match self {
            Self::Ollama => "application/x-ndjson",
            Self::Text => "text/plain; charset=utf-8",
            _ => "text/event-stream; charset=utf-8",
        }
    }

    /// The JSON that comes with an HTTP error.
    pub fn error_body(self, status: u16) -> String {
        match self {
            Self::Anthropic => anthropic::error(status),
            Self::Gemini => gemini::error(status),
            Self::OpenaiChat | Self::OpenaiResponses => openai_chat::error(status),
            Self::Ollama | Self::AiSdkUi | Self::Text => ollama::error(),
        }
    }

    fn writer(self) -> Box<dyn Writer> {
        match self {
            Self::OpenaiChat => Box::<openai_chat::OpenaiChat>::default(),
            Self::OpenaiResponses => Box::<openai_responses::OpenaiResponses>::default(),
            Self::Anthropic => Box::<anthropic::Anthropic>::default(),
            Self::Gemini => Box::new(gemini::Gemini),
            Self::Ollama => Box::new(ollama::Ollama),
            Self::AiSdkUi => Box::<ai_sdk_ui::AiSdkUi>::default(),
            Self::Text => Box::new(PlainText),
        }
    }
}

/// What a format may have to say. A block is an unbroken run of one kind of output.
#[derive(Debug, Clone, Copy)]
enum Step<'a> {
    Begin,
    Open(OutputKind),
    Delta(OutputKind, &'a str),
    /// With the block's whole text.
    Close(OutputKind, &'a str),
    ToolWait,
    ToolResult,
    Finish(Totals),
    Error,
}

#[derive(Debug, Clone, Copy)]
struct Totals {
    output: u32,
    reasoning: u32,
    stop: Stop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Stop {
    End,
    /// On a call that the client must run.
    ToolCall,
    TokenLimit,
}

impl Stop {
    fn named(self, [end, tool_call, token_limit]: [&'static str; 3]) -> &'static str {
        match self {
            Self::End => end,
            Self::ToolCall => tool_call,
            Self::TokenLimit => token_limit,
        }
    }
}

trait Writer {
    fn write(&mut self, step: Step, details: &Details, out: &mut String) -> fmt::Result;
}

/// Plain text has room for the answer alone.
struct PlainText;

impl Writer for PlainText {
    fn write(&mut self, step: Step, _: &Details, out: &mut String) -> fmt::Result {
        if let Step::Delta(OutputKind::Answer, text) = step {
            out.push_str(text);
        }
        Ok(())
    }
}

/// Displays as a JSON string.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_char('"')?;
        for character in self.0.chars() {
            match character {
                '"' | '\\' => write!(out, "\\{character}")?,
                '\n' => out.write_str("\\n")?,
                // Some clients split lines at the Unicode separators too.
                '\0'..'\u{20}' | '\u{85}' | '\u{2028}' | '\u{2029}' => {
                    write!(out, "\\u{:04x}", character as u32)?
                }
                _ => out.write_char(character)?,
            }
        }
        out.write_char('"')
    }
}
