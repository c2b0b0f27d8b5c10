//! Cuts a socket that the page's own `extract` reads into its answers.

use super::answer::{Answer, Carrier};
use super::{AnswerId, HouseMessage};
use crate::dialect::Extracted;
use crate::units::Millis;

const REMEMBERED_IDS: usize = 256;

#[derive(Default)]
pub struct HouseSocket {
    /// Messages may trail an answer's end, and must not begin another.
    finished_ids: Vec<String>,
    /// The latest message that the page sent and that has had no answer.
    asked_at: Option<Millis>,
}

/// Where a message goes.
pub enum Destination {
    Answer(AnswerId),
    /// It starts an answer's clock, and perhaps breaks off one that had the same id.
    Start {
        replaces: Option<AnswerId>,
    },
    /// It begins an answer whose question went out earlier, perhaps on this socket.
    Unannounced {
        asked_at: Option<Millis>,
    },
    Nowhere,
}

impl HouseSocket {
    pub fn note_sent(&mut self, at: Millis) {
        self.asked_at = Some(at);
    }

    pub fn note_finished(&mut self, id: &str) {
        if self.finished_ids.len() == REMEMBERED_IDS {
            self.finished_ids.remove(0);
        }
        self.finished_ids.push(id.to_owned());
    }

    /// `open` are the socket's answers that have not ended.
    pub fn route(&mut self, message: &HouseMessage, is_incoming: bool, open: &[&Answer]) -> Destination {
        let is_finished = message.id.as_ref().is_some_and(|id| self.finished_ids.contains(id));
        let with_id = |id: &Option<String>| {
            open.iter().find(|answer| matches!(answer.carrier(), Carrier::House(own) if own == id))
        };
        // A request often has no id until the server answers it.
        let found = with_id(&message.id).or_else(|| match message.id {
            None => open.last(),
            Some(_) => with_id(&None).filter(|_| !is_finished),
        });
        // The server's own start, for a question that is waiting, is not a second answer.
        let is_waiting = found.is_some_and(|answer| !answer.meter().has_output());
        match found {
            _ if message.start && !(is_waiting && (is_incoming || message.id.is_some())) => {
                self.asked_at = None;
                Destination::Start {
                    replaces: with_id(&message.id).filter(|_| !is_waiting).map(|answer| answer.id),
                }
            }
            Some(answer) => Destination::Answer(answer.id),
            None if (message.has_output() || message.error) && !is_finished => {
                Destination::Unannounced { asked_at: self.asked_at.take() }
            }
            None => Destination::Nowhere,
        }
    }
}

impl HouseMessage {
    pub(super) fn has_output(&self) -> bool {
        [&self.answer, &self.reasoning, &self.tool_call].into_iter().flatten().any(|text| !text.is_empty())
    }

    pub(super) fn content(&self) -> Extracted {
        Extracted {
            answer: self.answer.clone(),
            reasoning: self.reasoning.clone(),
            tool_call: self.tool_call.clone(),
            cumulative: self.cumulative,
            input_tokens: self.input_tokens,
            output_tokens: self.output_tokens,
            error: self.error,
            done: self.done,
        }
    }
}
