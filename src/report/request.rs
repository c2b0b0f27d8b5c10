//! What was asked for, and how it ended.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Request {
    pub transport: Transport,
    /// Origin and path.
    pub url: Option<String>,
    pub status: Option<u16>,
    pub format: Format,
    /// The model that the stream names, or else the one that the request asked for.
    pub model: Option<String>,
    /// The model that the request's body asked for, which may be an alias of the one that answered.
    pub requested_model: Option<String>,
    /// The stream's own id for the answer, to tie the report to a message or to a server's log.
    pub response_id: Option<String>,
    /// The response held several choices, and only the first was measured.
    pub more_choices: bool,
}

/// All that one Send set off.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Turn {
    pub id: String,
    /// This request's place in the turn, from 0.
    pub index: u32,
    /// `null` where it cannot be told.
    #[serde(default)]
    pub role: Option<Role>,
}

/// What an answer was to the user who asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Role {
    /// The answer in the conversation, which the user waited for.
    Reply,
    /// It led to the reply, as a round of tool calls does.
    Step,
    /// It stands beside the reply, as a title for the chat does.
    Aside,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Transport {
    Fetch,
    Xhr,
    Eventsource,
    Websocket,
    Manual,
    Recording,
    /// No bytes could be read, so the screen alone was measured.
    Screen,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Format {
    OpenaiChat,
    OpenaiCompletions,
    OpenaiResponses,
    OpenaiRealtime,
    Anthropic,
    Gemini,
    Ollama,
    Cohere,
    Bedrock,
    LlamaCpp,
    AiSdkUi,
    AiSdkData,
    AgUi,
    A2a,
    Chatkit,
    GeminiInteractions,
    GeminiLive,
    GoogleAdk,
    Langgraph,
    OpenaiAssistants,
    Text,
    Custom,
    /// No published format: the answer was found by the shape of the stream, or by the text on the screen.
    Learned,
    /// No bytes could be read, so the screen alone was measured.
    Screen,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Outcome {
    Complete,
    Aborted,
    Truncated,
    Error,
    /// It ended, and nothing says how. This is no failure.
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum ErrorKind {
    Network,
    Http,
    InStream,
    Timeout,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum FinishReason {
    Stop,
    Length,
    ToolCalls,
    ContentFilter,
    Other,
}
