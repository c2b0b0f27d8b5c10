//! Finds a published format inside an app's own JSON. An envelope is only a path: all that comes there is the format's.

use super::{DIALECTS, Dialect};
use crate::json::{Parser, Value};

/// The objects and lists of one message that are looked at. An envelope has few, and a page's data has many.
const MOST_LOOKS: usize = 32;

/// The keys that lead to the format's events. An empty one stands for each item of a list.
#[derive(Default, Clone)]
pub struct Envelope(Vec<String>);

/// An event's name is its own type, or else the one that it came under.
pub fn name_of<'a>(json: Value<'a>, outer: &'a str) -> &'a str {
    Some(json.get("type").word()).filter(|own| !own.is_empty()).unwrap_or(outer)
}

/// The name that a wrapper gives to what it holds: `{"event": name, …}` or `[name, …]`.
fn name_given_by(wrapper: Value<'_>) -> &str {
    if wrapper.is_array() {
        wrapper.children().next().map_or("", Value::word)
    } else {
        wrapper.get("event").word()
    }
}

/// Calls `read` with the value, or with the JSON that it holds as a string.
fn unquoted<T>(value: Value, read: impl FnOnce(Value) -> T) -> T {
    if !value.word().starts_with('{') {
        return read(value);
    }
    let (text, mut parser) = (value.to_text(), Parser::default());
    match parser.parse(&text) {
        Ok(document) => read(document.root()),
        Err(_) => read(value),
    }
}

impl Envelope {
    pub fn find(message: Value) -> Option<(Self, &'static Dialect)> {
        let mut envelope = Self::default();
        let dialect = envelope.search(message, &mut { MOST_LOOKS })?;
        envelope.0.reverse();
        Some((envelope, dialect))
    }

    fn search(&mut self, wrapper: Value, looks_left: &mut usize) -> Option<&'static Dialect> {
        wrapper.children().find_map(|member| {
            let dialect = unquoted(member, |inner| {
                *looks_left = looks_left.checked_sub(1).filter(|_| inner.has_children())?;
                let name = name_of(inner, name_given_by(wrapper));
                let found = DIALECTS.iter().find(|dialect| (dialect.recognises)(name, inner));
                found.or_else(|| self.search(inner, looks_left))
            })?;
            self.0.push(member.key().to_owned());
            Some(dialect)
        })
    }

    /// Calls `read` with each event in a message, and its name.
    pub fn open(&self, message: Value, read: &mut dyn FnMut(&str, Value)) {
        open(&self.0, message, read);
    }
}

fn open(path: &[String], wrapper: Value, read: &mut dyn FnMut(&str, Value)) {
    let [key, rest @ ..] = path else { return };
    for member in wrapper.children().filter(|member| member.key() == key) {
        unquoted(member, |inner| match rest {
            [] => read(name_of(inner, name_given_by(wrapper)), inner),
            _ => open(rest, inner, read),
        });
    }
}
