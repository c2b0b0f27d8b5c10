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
const OTHER: &str = "tool argument user human progress title citation source suggest suggestion logprob \
                     stdout stderr error";
const FAILURE: &str = "error err fail failure exception";
const FAILURE_KEYS: &str = "error errors err error_message errorMessage errorText failure exception";
const CANCELLATION: &str = "cancel cancelled abort interrupt stopped";
const END: &str = "done end finish stop complete final last over close eof";
/// The end of one of these is the end of a part, after which more may come.
const PART: &str = "step node block part item text content paragraph section sentence chunk round search \
                    reasoning think thought typing audio";

/// Any feed has these keys, and few but a model's stream have the next.
const TEXT_KEYS: &str = "text content message data value";
const ANSWER_KEYS: &str = "delta token chunk answer response completion output reasoning reasoning_content \
                           thinking thought";
/// Signals lie no deeper in an app's envelopes.
const DEEPEST_SIGNAL: u8 = 6;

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
    let (outer, count) = (names.len(), value.children().count());
    for (index, member) in value.children().enumerate() {
        let (key, word) = (member.key(), member.word());
        let name = match key {
            // A tuple has its name before its content, as in Socket.IO.
            "" if member.is_string() && (index + 1 < count || depth == DEEPEST_SIGNAL && count == 1) => word,
            // tRPC's lines are `[stream, status, value]`, and status 2 is an exception.
            "" if (index, count, member.source()) == (1, 3, "2") => "error",
            _ if member.is_true() && is_one_word(key) => key,
            "success" | "ok" if member.is_bool() => "error",
            "tool" if !word.is_empty() => key,
            _ if (!word.is_empty() || member.has_children()) && is_one_of(key, FAILURE_KEYS) => "error",
            // An app may call its type anything. Where a token only looks like a failure, the text goes on.
            _ if (!word.is_empty() && is_label(key))
                || (is_one_of(word, FAILURE) && promise(key) == Promise::None) =>
            {
                word
            }
            _ => "",
        };
        names.extend((!name.is_empty() && !name.contains(' ')).then_some(name));
    }
    // What lies inside a part's event, such as its status, is the part's. Of a list, the last is the newest.
    if depth > 1 && !names[outer..].iter().any(|name| mentions(name, PART)) {
        let inner = value.children().skip(if value.is_array() { count.saturating_sub(1) } else { 0 });
        inner.filter(|inner| inner.has_children()).for_each(|inner| gather(inner, depth - 1, names));
    }
}

/// `done` and `isError` say how things stand, and `showStop` does not.
fn is_one_word(key: &str) -> bool {
    let word = ["is", "has"].into_iter().find_map(|verb| key.strip_prefix(verb)).unwrap_or(key);
    word.trim_start_matches('_').bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
}
