//! Gathers the lines of Server-Sent Events into events, and passes other lines on as they are.

use super::held::Held;
use super::{Emit, Framing, send};

/// Names and ids are short. A longer one is ignored.
const LONGEST_FIELD: usize = 1024;

#[derive(Default)]
pub struct Event {
    data: Held,
    has_data: bool,
    name: Vec<u8>,
    id: Vec<u8>,
    /// This server puts no blank line between events, so each `data` line is one.
    unseparated: bool,
    seen: bool,
}

impl Event {
    pub fn was_seen(&self) -> bool {
        self.seen
    }

    /// Takes a line that is not blank.
    pub fn line(&mut self, line: &[u8], emit: Emit) {
        match line {
            [b'd', b'a', b't', b'a', b':', rest @ ..] => self.data(value(rest), emit),
            b"data" => self.data(b"", emit),
            [b'e', b'v', b'e', b'n', b't', b':', rest @ ..] => set(&mut self.name, rest),
            [b'i', b'd', b':', rest @ ..] => set(&mut self.id, rest),
            [b':', comment @ ..] => {
                if let Some(steps) = value(comment).strip_prefix(b"server-timing:") {
                    send(Framing::Sse, steps, b"server-timing", b"", emit);
                }
            }
            [b'r', b'e', b't', b'r', b'y', b':', ..] => {}
            [_, b':', rest @ ..] => {
                self.seen = true;
                send(Framing::Bare, rest, &line[..2], b"", emit);
            }
            _ => send(Framing::Bare, line, b"", b"", emit),
        }
    }

    fn data(&mut self, value: &[u8], emit: Emit) {
        self.seen = true;
        // No JSON text has a `{` straight after a `}`.
        if let (Some([b'{', .., b'}']), [b'{', ..] | b"[DONE]") = (self.data.bytes(), value) {
            self.unseparated = true;
            self.dispatch(emit);
        }
        if self.has_data {
            self.data.push(b"\n", emit);
        }
        self.has_data = true;
        self.data.push(value, emit);
        if self.unseparated {
            self.dispatch(emit);
        }
    }

    /// One of the event's lines was too long to keep.
    pub fn discard(&mut self) {
        self.data.discard();
    }

    pub fn dispatch(&mut self, emit: Emit) {
        if let (true, Some(data)) = (self.has_data, self.data.bytes()) {
            send(Framing::Sse, data, &self.name, &self.id, emit);
        }
        self.has_data = false;
        self.data.clear();
        self.name.clear();
        self.id.clear();
    }
}

fn value(after_colon: &[u8]) -> &[u8] {
    if let [b' ', rest @ ..] = after_colon { rest } else { after_colon }
}

fn set(field: &mut Vec<u8>, after_colon: &[u8]) {
    field.clear();
    if after_colon.len() <= LONGEST_FIELD {
        field.extend_from_slice(value(after_colon));
    }
}
