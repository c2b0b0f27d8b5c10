//! The messages of an agent's run. Parallel nodes interleave theirs, and many protocols send each again whole,
//! so each message remembers what it has said.

use super::repeats::roll;
use super::usage::Counts;
use super::{Event, Output};
use crate::json::Value;
use crate::limits::OPEN_MESSAGES;
use crate::report::FinishReason;
use crate::report::OutputKind::{self, Answer};
use crate::scan::digest;

/// A message's text of one kind. White space is not compared, since a server may trim the whole.
#[derive(Default, Clone, Copy)]
pub struct Said {
    letters: usize,
    digest: u64,
    /// The white space since the last letter.
    blanks: usize,
    pub last: u8,
}

impl Said {
    pub fn push(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.push_byte(byte));
    }

    fn push_byte(&mut self, byte: u8) {
        self.last = byte;
        if byte.is_ascii_whitespace() {
            self.blanks += 1;
        } else {
            (self.letters, self.digest, self.blanks) = (self.letters + 1, roll(self.digest, &[byte]), 0);
        }
    }

    pub fn is_empty(self) -> bool {
        self.letters == 0
    }

    /// What `whole` adds. `None` if it does not begin with what was said.
    fn rest(self, whole: &str) -> Option<&str> {
        let (mut again, mut bytes) = (Self::default(), whole.bytes());
        while again.letters < self.letters {
            again.push_byte(bytes.next()?);
        }
        let blanks = bytes.clone().take(self.blanks).take_while(u8::is_ascii_whitespace).count();
        whole.get(whole.len() - bytes.len() + blanks..).filter(|_| again.digest == self.digest)
    }

    pub fn is_all_of(self, whole: &str) -> bool {
        !self.is_empty() && self.rest(whole).is_some_and(|rest| rest.trim_ascii().is_empty())
    }
}

#[derive(Default)]
pub struct Message {
    key: u64,
    pub said: [Said; 3],
    pub is_open: bool,
    /// It is the user's or a tool's.
    pub is_relayed: bool,
    /// The usage that it has added to the run's.
    pub counted: Counts,
}

/// The latest messages, with the current one last.
#[derive(Default)]
pub struct Messages(Vec<Message>);

impl Messages {
    pub fn current(&mut self) -> Option<&mut Message> {
        self.0.last_mut()
    }

    pub fn any_is_open(&self) -> bool {
        self.0.iter().any(|message| message.is_open)
    }
}

impl Output<'_> {
    pub fn message(&mut self) -> &mut Message {
        let messages = &mut self.memory.messages.0;
        if messages.is_empty() {
            messages.push(Message::default());
        }
        let last = messages.len() - 1;
        &mut messages[last]
    }

    /// What follows belongs to the message that these values name. Returns whether it is a new one.
    pub fn select_message(&mut self, names: &[Value]) -> bool {
        let key = names.iter().fold(1, |key, name| digest(key, name.source().as_bytes()));
        let messages = &mut self.memory.messages.0;
        let known = messages.iter().rposition(|message| message.key == key);
        if known.is_none() && messages.len() == OPEN_MESSAGES {
            messages.remove(0);
        }
        let message = known.map_or(Message { key, ..Message::default() }, |index| messages.remove(index));
        messages.push(message);
        known.is_none()
    }

    /// Another call to a model begins to write the current message.
    pub fn open_message(&mut self) {
        self.round();
        let message = self.message();
        (message.said, message.is_open) = (Default::default(), true);
    }

    /// Ends the current message in a protocol with no end of its own. The run is whole if nothing else goes on.
    pub fn close_message(&mut self, reason: Value) {
        self.message().is_open = false;
        let has_called = self.memory.called_a_tool;
        if self.finish_call(reason) == Some(FinishReason::ToolCalls) || has_called {
            self.tool_wait();
        } else if self.memory.unanswered_calls == 0 && !self.memory.messages.any_is_open() {
            self.done();
        }
    }

    /// All of the current message's text so far. Text that it does not go on from was a draft.
    pub fn replace_text(&mut self, kind: OutputKind, whole: &str) {
        if whole.is_empty() {
            return;
        }
        let said = &mut self.message().said[kind as usize];
        let rest = said.rest(whole);
        if rest.is_none() {
            *said = Said::default();
            if kind == Answer {
                self.emit(Event::AnswerWasDraft);
            }
        }
        self.plain(kind, rest.unwrap_or(whole));
    }
}
