//! What a message looks like: a known format, a wrapped one, or the app's own.

use super::models::Event::{self, *};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    AiSdk,
    OpenAi,
    WrappedAgUi,
    Deltas,
    TypedDeltas,
    /// A number says what each message is.
    Coded,
    Snapshots,
    /// Only an id tells the reasoning from the answer, and each one's first piece comes in its announcement.
    Announced,
    /// Patches in tuples, with an id for each event.
    Patches,
}

pub const FORMATS: &[Format] = &[
    Format::AiSdk,
    Format::OpenAi,
    Format::WrappedAgUi,
    Format::Deltas,
    Format::TypedDeltas,
    Format::Coded,
    Format::Snapshots,
    Format::Announced,
    Format::Patches,
];

/// What has been sent of an answer.
#[derive(Default)]
pub struct Sent {
    answer: String,
    thought: String,
    count: usize,
}

impl Format {
    pub fn is_own(self) -> bool {
        !matches!(self, Self::AiSdk | Self::OpenAi | Self::WrappedAgUi)
    }

    pub fn path(self) -> &'static str {
        if self == Self::OpenAi { "/v1/chat/completions" } else { "/assistant/ask" }
    }

    pub fn write(self, event: &Event, sent: &mut Sent) -> Option<Value> {
        sent.count += 1;
        let so_far = if matches!(event, Say(_)) { &mut sent.answer } else { &mut sent.thought };
        let is_first = so_far.is_empty();
        if let Say(text) | Think(text) = event {
            *so_far += text;
        }
        let chunk = |delta, reason: Option<&str>| json!({ "id": "c1", "choices": [{ "index": 0, "delta": delta, "finish_reason": reason }] });
        let wrapped = |payload| json!({ "topic": "room:4", "payload": payload });
        let tool = |has_ended: bool| if has_ended { "tool_end" } else { "tool_start" };
        let id = if matches!(event, Say(_)) { "m-2" } else { "m-1" };
        Some(match (self, event) {
            (Self::AiSdk, Start) => json!({ "type": "start-step" }),
            (Self::AiSdk, Think(text)) => json!({ "type": "reasoning-delta", "id": "r", "delta": text }),
            (Self::AiSdk, Status(text)) => json!({ "type": "data-status", "data": text }),
            (Self::AiSdk, Tool(false)) => {
                json!({ "type": "tool-input-available", "toolCallId": "t", "toolName": "find", "providerExecuted": true })
            }
            (Self::AiSdk, Tool(true)) => {
                json!({ "type": "tool-output-available", "toolCallId": "t", "output": 1 })
            }
            (Self::AiSdk, Say(text)) => json!({ "type": "text-delta", "id": "t", "delta": text }),
            (Self::AiSdk, Fail) => json!({ "type": "error", "errorText": "Overloaded." }),
            (Self::AiSdk, End) => json!({ "type": "finish" }),

            (Self::OpenAi, Start) => chunk(json!({ "role": "assistant", "content": "" }), None),
            (Self::OpenAi, Think(text)) => chunk(json!({ "reasoning_content": text }), None),
            (Self::OpenAi, Say(text)) => chunk(json!({ "content": text }), None),
            (Self::OpenAi, Fail) => json!({ "error": { "type": "server_error", "message": "Overloaded." } }),
            (Self::OpenAi, End) => chunk(json!({}), Some("stop")),

            (Self::WrappedAgUi, Start) => {
                wrapped(json!({ "type": "RUN_STARTED", "threadId": "t", "runId": "r" }))
            }
            (Self::WrappedAgUi, Think(text)) => {
                wrapped(json!({ "type": "REASONING_MESSAGE_CONTENT", "messageId": id, "delta": text }))
            }
            (Self::WrappedAgUi, Status(text)) => wrapped(json!({ "type": "STEP_STARTED", "stepName": text })),
            (Self::WrappedAgUi, Tool(false)) => {
                wrapped(json!({ "type": "TOOL_CALL_END", "toolCallId": "t" }))
            }
            (Self::WrappedAgUi, Tool(true)) => {
                wrapped(json!({ "type": "TOOL_CALL_RESULT", "toolCallId": "t", "content": "1" }))
            }
            (Self::WrappedAgUi, Say(text)) => {
                wrapped(json!({ "type": "TEXT_MESSAGE_CONTENT", "messageId": id, "delta": text }))
            }
            (Self::WrappedAgUi, Fail) => wrapped(json!({ "type": "RUN_ERROR", "message": "Overloaded." })),
            (Self::WrappedAgUi, End) => {
                wrapped(json!({ "type": "RUN_FINISHED", "threadId": "t", "runId": "r" }))
            }

            (_, Start) => return None,
            (_, Tool(has_ended)) => json!({ "type": tool(*has_ended), "tool": "find" }),
            (_, Status(text)) => json!({ "step": text }),
            (Self::Deltas, Think(text)) => json!({ "thought": text }),
            (Self::Deltas, Say(text)) => json!({ "piece": text }),
            (Self::Deltas, Fail) => json!({ "error": "Overloaded." }),
            (Self::Deltas, End) => json!({ "over": true }),

            (Self::TypedDeltas, Think(text)) => json!({ "k": "r", "v": text }),
            (Self::TypedDeltas, Say(text)) => json!({ "k": "a", "v": text }),

            (Self::Coded, Think(text)) => json!({ "t": 2, "d": text }),
            (Self::Coded, Say(text)) => json!({ "t": 1, "d": text }),

            (Self::Snapshots, Think(_)) => json!({ "kind": "aside", "reasoning": sent.thought }),
            (Self::Snapshots, Say(_)) => {
                json!({ "kind": "message", "body": format!("{}▌", sent.answer), "isPending": true })
            }
            (Self::Snapshots, End) => json!({ "kind": "message", "body": sent.answer, "isPending": false }),

            (Self::Announced, Think(text) | Say(text)) if is_first => {
                json!(["stream_start", { "id": id, "output": text }])
            }
            (Self::Announced, Think(text) | Say(text)) => {
                json!(["stream_token", { "id": id, "token": text }])
            }

            (Self::Patches, Think(text) | Say(text)) => {
                let path = json!([usize::from(matches!(event, Say(_))), "text"]);
                json!({ "seq": sent.count, "patch": [["append", path, text]] })
            }

            (_, Fail) => json!({ "type": "failed" }),
            (_, End) => json!({ "type": "done" }),
        })
    }
}
