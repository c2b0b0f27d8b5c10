//! Splits answer text at `<think>` and `</think>`, wherever events cut them.

use super::{Event, Sink};
use crate::report::OutputKind;
use crate::wire::scan::find_either;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";

#[derive(Default, Clone, Copy, PartialEq)]
enum Place {
    /// No tag yet. A chat template may have opened one in the prompt, so a closing tag counts too.
    #[default]
    Start,
    Inside,
    Outside,
    /// The server sends reasoning in a field of its own, so a tag in the answer is the answer's own text.
    Separated,
}

#[derive(Default)]
pub struct ThinkTags {
    place: Place,
    /// The start of what may be a tag.
    held: &'static str,
    /// A tag straight after a backtick is being talked about.
    after_backtick: bool,
}

impl ThinkTags {
    pub fn push(&mut self, text: &str, sink: &mut dyn Sink) {
        if self.place == Place::Separated {
            return self.send(text, sink);
        }
        let joined;
        let text = if self.held.is_empty() {
            text
        } else {
            joined = String::from(std::mem::take(&mut self.held)) + text;
            &joined
        };
        let bytes = text.as_bytes();
        let (mut sent, mut at) = (0, 0);
        loop {
            at = find_either(bytes, at, b'<', b'<');
            let Some(rest @ [_, ..]) = bytes.get(at..) else { break };
            let quoted = if at > 0 { bytes[at - 1] == b'`' } else { self.after_backtick };
            let tag = match self.place {
                Place::Inside => CLOSE,
                Place::Start if rest.get(1) == Some(&b'/') => CLOSE,
                _ => OPEN,
            };
            let length = rest.len().min(tag.len());
            if rest[..length] != tag.as_bytes()[..length] || (quoted && self.place != Place::Inside) {
                at += 1;
                continue;
            }
            self.send(text.get(sent..at).unwrap_or(""), sink);
            self.after_backtick = false;
            if length < tag.len() {
                return self.held = tag.get(..length).unwrap_or("");
            }
            if self.place == Place::Start && tag == CLOSE {
                sink.event(Event::AnswerWasReasoning);
            }
            self.place = if tag == OPEN { Place::Inside } else { Place::Outside };
            at += length;
            sent = at;
        }
        self.send(text.get(sent..).unwrap_or(""), sink);
    }

    /// Reasoning came in a field of its own.
    pub fn separated(&mut self, sink: &mut dyn Sink) {
        if self.place == Place::Start {
            self.flush(sink);
            self.place = Place::Separated;
        }
    }

    /// What is held was no tag.
    pub fn flush(&mut self, sink: &mut dyn Sink) {
        let held = std::mem::take(&mut self.held);
        self.send(held, sink);
    }

    fn send(&mut self, text: &str, sink: &mut dyn Sink) {
        if let [.., last] = text.as_bytes() {
            self.after_backtick = *last == b'`';
            let kind = if self.place == Place::Inside { OutputKind::Reasoning } else { OutputKind::Answer };
            sink.event(Event::Output(kind, text));
        }
    }
}
