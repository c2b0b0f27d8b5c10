//! Passes on the texts that the learner has gathered, once it is known which are the model's. Where that changes,
//! they are read again from the start, each piece at its own time.

use super::vocabulary::COMMON_USAGE;
use super::{Event, Output};
use crate::json::Value;
use crate::learn::{Choice, Learner, Message, Part, Said, Signal};
use crate::limits::Limit;
use crate::report::OutputKind::{Answer, Reasoning};

#[derive(Default)]
pub struct Learned {
    pub learner: Learner,
    /// The answer by the screen's word, and by the shape of the texts alone.
    shown: Option<Choice>,
    plain: Option<Part>,
    /// The chosen texts have been passed on up to the piece or signal with this number.
    passed: u32,
    has_answer: bool,
    has_broken_off: bool,
    /// A failure before this piece was something else's, since the text went on.
    went_on_at: u32,
}

impl Learned {
    pub fn has_output(&self) -> bool {
        self.learner.has_choice()
    }

    pub fn read(&mut self, name: &str, message: Message, out: &mut Output) {
        self.learner.read(out.now(), name, message);
        if self.learner.is_full() && self.has_output() {
            out.emit(Event::Cut(Limit::Text));
        }
    }

    /// Reads what such streams commonly say of their answer.
    pub fn read_details(&self, json: Value, out: &mut Output) {
        out.model(json.get("model"));
        out.id(json.at("message_id|messageId|response_id|responseId"));
        out.usage(json.at("usage|metadata.usage|data.usage"), &COMMON_USAGE);
        if self.has_answer {
            out.finish(json.at("finish_reason|finishReason|stop_reason|details.finish_reason"));
        }
    }

    /// Says whether that is news.
    pub fn set_shown(&mut self, choice: Option<Choice>) -> bool {
        std::mem::replace(&mut self.shown, choice) != self.shown
    }

    /// Lets the texts' own shape choose, for a stream that is known to be a model's.
    pub fn choose_plain(&mut self, is_at_end: bool) {
        if self.plain.is_none() {
            self.plain = self.learner.plain_answer(is_at_end).map(|text| Part::whole(text, Answer));
        }
    }

    pub fn pass_on(&mut self, out: &mut Output) {
        let mut choice = self.shown.clone().unwrap_or_else(|| self.plain.into_iter().collect());
        let has_answer = !choice.is_empty();
        choice.extend(self.learner.reasoning(has_answer).map(|text| Part::whole(text, Reasoning)));
        if self.learner.choose(choice) {
            self.start_again(out);
        }
        let now = out.now();
        while let Some((at, order, said)) = self.learner.next(self.passed).filter(|_| self.has_output()) {
            if matches!(said, Said::Piece(..)) && self.has_broken_off {
                self.went_on_at = order;
                self.start_again(out);
                continue;
            }
            self.passed = order;
            out.emit(Event::Arrival(at));
            out.emit(Event::Frame);
            match said {
                Said::Piece(kind, text) => {
                    self.has_answer |= kind == Answer;
                    out.plain(kind, text);
                }
                Said::Signal(Signal::Done) if !self.has_answer => {}
                Said::Signal(Signal::Failed | Signal::Cancelled) if order < self.went_on_at => {}
                Said::Signal(signal) => {
                    self.has_broken_off |= matches!(signal, Signal::Failed | Signal::Cancelled);
                    pass_signal(signal, out);
                }
            }
        }
        out.emit(Event::Arrival(now));
    }

    fn start_again(&mut self, out: &mut Output) {
        if std::mem::take(&mut self.passed) > 0 {
            out.memory.restart();
            out.emit(Event::Reread);
        }
        (self.has_answer, self.has_broken_off) = (false, false);
    }
}

pub fn pass_signal(signal: &Signal, out: &mut Output) {
    match signal {
        Signal::Tool(name) => out.tool_event(name),
        Signal::Failed => out.error(),
        Signal::Cancelled => out.emit(Event::Stopped),
        Signal::Done => out.done(),
    }
}
