//! The messages and the model of a request, whichever API it is for.

use crate::json::{Parser, Value};
use crate::limits::MODEL_NAME_BYTES;

const SYSTEM: &str = "system|instructions|systemInstruction|system_instruction|system_prompt|preamble";
/// A whole conversation.
const MESSAGES: &str = "messages|contents|input.messages";
/// Earlier messages, beside a field for the new one.
const HISTORY: &str = "chat_history|history";
const LATEST: [&str; 9] =
    ["prompt", "input", "message", "query", "question", "inputText", "inputs", "text", "content"];

/// Where a message or a part keeps what it says. The AI SDK sends `content` again beside `parts`.
const SAID: &str = "parts|content|text|message|thinking|function|functionCall|functionResponse|\
                    toolUse|toolResult|toolInvocation";
/// What goes to and comes from a tool, which the model reads as JSON if it is not text.
const TOOL_DATA: [&str; 2] = ["arguments|args|input", "output|result|response|json"];

/// Beside some text, these make a request a model's. A bare `text` or `content` could be any form's.
const FOR_A_MODEL: &str = "model|history|chat_history|prompt|inputs|inputText|\
                           stream|max_tokens|temperature|response_mode";
/// So do these, unless the message is from or to somebody.
const ASKING: &str = "message|question|input";
const PEOPLE: &str = "email|name|phone|subject|to|recipient|channel|room";

/// What a request's body says. It is empty where the body is not JSON.
#[derive(Debug, Default)]
pub struct RequestBody {
    /// The text of each message, system prompt first, without images and files. `None` if it holds no such text.
    pub prompt: Option<Vec<String>>,
    pub model: Option<String>,
    pub is_for_a_model: bool,
    /// It is a protocol's own housekeeping, whose response may look like an answer.
    pub is_no_question: bool,
}

impl RequestBody {
    pub fn read(body: &str) -> Self {
        let mut parser = Parser::default();
        let Ok(document) = parser.parse(body) else { return Self::default() };
        let request = document.root();
        let mut texts = Vec::new();
        add_messages(request.at(SYSTEM), &mut texts);
        if !add_messages(request.at(MESSAGES), &mut texts) {
            add_messages(request.at(HISTORY), &mut texts);
            LATEST.iter().any(|field| add_messages(request.get(field), &mut texts));
        }
        let model = request.at("model|modelId|model_id");
        let is_asking = request.has(FOR_A_MODEL) || (request.has(ASKING) && !request.has(PEOPLE));
        Self {
            is_for_a_model: request.has(MESSAGES) || (!texts.is_empty() && is_asking),
            is_no_question: super::a2a::is_about_a_task(request),
            model: (1..=MODEL_NAME_BYTES).contains(&model.word().len()).then(|| model.to_text()),
            prompt: (!texts.is_empty()).then_some(texts),
        }
    }
}

/// The [`RequestBody::prompt`] of a request's body.
pub fn prompt_texts(request_body: &str) -> Option<Vec<String>> {
    RequestBody::read(request_body).prompt
}

/// Whether any had text.
fn add_messages(messages: Value, texts: &mut Vec<String>) -> bool {
    let before = texts.len();
    for message in messages.items() {
        let mut text = String::new();
        gather(message, &mut text);
        if !text.is_empty() {
            texts.push(text);
        }
    }
    texts.len() > before
}

/// Recurses no deeper than the parser allows.
fn gather(value: Value, text: &mut String) {
    if value.is_string() {
        append(value, text);
    } else if value.is_array() {
        value.items().for_each(|item| gather(item, text));
    } else if value.is_object() {
        gather(value.at(SAID), text);
        gather(value.get("tool_calls"), text);
        for paths in TOOL_DATA {
            let data = value.at(paths);
            // A tool's output may be a list of parts, with images among them.
            if data.is_array() && data.items().any(|part| part.has("type")) {
                gather(data, text);
            } else if data.exists() {
                append(data, text);
            }
        }
    }
}

fn append(value: Value, text: &mut String) {
    if !text.is_empty() && value.source() != "\"\"" {
        text.push('\n');
    }
    value.write(text);
}
