//! What the keys and labels of a message say, by their whole words.

use super::strings::Message;
use crate::dialect::{is_one_of, mentions};
use crate::json::Value;
use crate::report::OutputKind::{self, Reasoning};

/// The keys that tell one type of object from another.
pub const TYPE: &str = "type|event|event_type|kind";
/// Those, and the others whose values name what a message is.
const LABELS: &str = "type event event_type kind role channel phase path msg status state finish_reason finishReason stop_reason";

const REASONING: &str = "reasoning think thought";
/// Text under these names is not what the model says to the user.
const OTHER: &str = "tool argument user human prompt progress title citation source suggest suggestion logprob \
                     stdout stderr error";
const FAILURE: &str = "error fail failure exception";
const CANCELLATION: &str = "cancel cancelled abort interrupt stopped";
const END: &str = "done end finish stop complete final last over close";
/// The end of one of these is the end of a part, after which more may come.
const PART: &str = "step node block part item text content paragraph section sentence chunk round search \
                    reasoning think thought typing audio";

/// Any feed has these keys, and few but a model's stream have the next.
const TEXT_KEYS: &str = "text content message data value";
const ANSWER_KEYS: &str = "delta token chunk answer response completion output reasoning reasoning_content \
                           thinking thought";
/// Signals lie no deeper in an app's envelopes. What does is content, such as the chat's history.
const DEEPEST_SIGNAL: u8 = 3;

/// How much a string's key suggests a model's text.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Promise {
    None,
    Text,
    Answer,
}

pub fn promise(key: &str) -> Promise {
    match key {
        _ if is_one_of(key, ANSWER_KEYS) => Promise::Answer,
        _ if key.is_empty() || is_one_of(key, TEXT_KEYS) => Promise::Text,
        _ => Promise::None,
    }
}

pub fn is_label(key: &str) -> bool {
    is_one_of(key, LABELS)
}

/// The kind of the text under a name, inside text of the kind `outer`. `None` where it is not the model's.
pub fn kind_under(name: &str, outer: OutputKind) -> Option<OutputKind> {
    if name.is_empty() {
        return Some(outer);
    }
    (!mentions(name, OTHER)).then(|| if mentions(name, REASONING) { Reasoning } else { outer })
}

/// What a message says besides its text.
#[derive(Debug, Clone, PartialEq)]
pub enum Signal {
    /// An event of a tool that the backend runs, with its name.
    Tool(String),
    Failed,
    Cancelled,
    Done,
}

impl Signal {
    /// `name` is the message's own, as an event has. Of several signals, the gravest counts.
    pub fn of(name: &str, message: Message) -> Option<Self> {
        let mut names = vec![name];
        match message {
            Message::Json(json) => gather(json, DEEPEST_SIGNAL, &mut names),
            Message::Text("[DONE]") => names.push("done"),
            _ => {}
        }
        let says = |words| names.iter().any(|name| mentions(name, words) && !mentions(name, PART));
        if let Some(name) = names.iter().find(|name| mentions(name, "tool")) {
            return Some(Self::Tool(names.iter().fold((*name).to_owned(), |all, name| all + " " + name)));
        }
        let signals = [(FAILURE, Self::Failed), (CANCELLATION, Self::Cancelled), (END, Self::Done)];
        signals.into_iter().find(|(words, _)| says(words)).map(|(_, signal)| signal)
    }
}

/// The labels of a message, and the keys of its flags that are set.
fn gather<'a>(value: Value<'a>, depth: u8, names: &mut Vec<&'a str>) {
    if value.is_array() {
        // Socket.IO's events are `[name, …]`. tRPC's are `[stream, status, …]`, and status 2 is an exception.
        let mut items = value.children();
        let (name, status) = (items.next(), items.next());
        names.extend(
            name.map(Value::word).filter(|name| status.is_some_and(Value::is_object) && !name.contains(' ')),
        );
        names.extend(status.filter(|status| status.source() == "2").map(|_| "error"));
    }
    let outer = names.len();
    for member in value.children() {
        match (member.key(), member.word()) {
            (key, word) if is_label(key) && !word.is_empty() => {
                names.extend((!word.contains(' ')).then_some(word))
            }
            ("error", word) if !word.is_empty() || member.has_children() => names.push("error"),
            ("tool", word) if !word.is_empty() => names.push("tool"),
            ("success" | "ok", _) if member.is_bool() && !member.is_true() => names.push("error"),
            (key, _) if member.is_true() => names.push(key),
            _ => {}
        }
    }
    // What lies inside a part's event, such as its status, is the part's.
    if depth > 1 && !names[outer..].iter().any(|name| mentions(name, PART)) {
        let inner = value.children().filter(|inner| inner.is_object() || inner.key() == "json");
        inner.for_each(|inner| gather(inner, depth - 1, names));
    }
}
