//! What a format's reader says its findings with. It keeps the promises of [`Event`], so that no format has
//! to: text is unescaped, never empty, and free of repeats, pasted pictures and reasoning tags.

use super::inline_data::InlineData;
use super::messages::Messages;
use super::repeats::{Repeats, beyond};
use super::tags::Tags;
use super::tool_calls::ToolCalls;
use super::usage::Counts;
use super::vocabulary::{CANCELLATIONS, FAILURES, finish_reason, mentions};
use super::{Event, Sink};
use crate::json::{Unescaper, Value};
use crate::limits::{MODEL_NAME_BYTES, RESPONSE_ID_BYTES};
use crate::report::FinishReason;
use crate::report::OutputKind::{self, Answer, Reasoning, ToolCall};
use crate::units::Millis;
use crate::wire::ObjectEnd;

const KINDS: [OutputKind; 3] = [Reasoning, Answer, ToolCall];

/// What is remembered from one frame to the next.
#[derive(Default)]
pub struct Memory {
    pub tags: Tags,
    inline_data: InlineData,
    unescapers: [Unescaper; 3],
    repeats: [Repeats; 3],
    /// Bytes of text so far, by kind.
    sent: [usize; 3],

    model: String,
    pub id: String,
    pub usage: Counts,
    pub called_a_tool: bool,
    pub unanswered_calls: u32,
    has_audio: bool,
    pub messages: Messages,
    pub calls: ToolCalls,
    pub done: bool,
    /// By kind: it has come in deltas, so events that give it whole are repeats.
    pub streamed: [bool; 3],
    /// The stream marks its steps or items.
    pub has_steps: bool,
    /// A part of the answer has begun and not ended.
    pub is_inside_text: bool,
    /// The answer was broken off, so a closing `[DONE]` does not make the answer whole.
    aborted: bool,
    /// The format sends no end here, so a clean close loses nothing.
    pub may_close: bool,
    /// The response is about something else than a question, as far as it has come.
    pub is_no_answer: bool,
    /// Its frames are events, and not one document.
    pub is_stream: bool,
    /// The run has asked the user something.
    pub awaits_user: bool,
    /// Texts that may prove to be the start of the answer.
    pub held: Vec<(Millis, String)>,
    /// A call has begun whose arguments have not yet closed their object.
    pub open_arguments: Option<ObjectEnd>,
}

impl Memory {
    /// Forgets all but the user's tags.
    pub fn restart(&mut self) {
        self.tags.restart();
        *self = Self { tags: std::mem::take(&mut self.tags), ..Self::default() };
    }
}

pub struct Output<'a> {
    pub memory: &'a mut Memory,
    sink: &'a mut dyn Sink,
}

impl<'a> Output<'a> {
    pub fn new(memory: &'a mut Memory, sink: &'a mut dyn Sink) -> Self {
        Self { memory, sink }
    }

    pub fn emit(&mut self, event: Event) {
        self.sink.event(event);
    }

    pub fn now(&self) -> Millis {
        self.sink.now()
    }

    pub fn answer(&mut self, string: Value) {
        self.text(Answer, string);
    }

    pub fn reasoning(&mut self, string: Value) {
        self.text(Reasoning, string);
    }

    /// A summary counts as reasoning, but it is not written at the pace of what it sums up.
    pub fn summary(&mut self, string: Value) {
        if !string.word().is_empty() {
            self.unseen_work();
            self.reasoning(string);
            self.unseen_work();
        }
    }

    /// The whole answer, in place of the draft before it.
    pub fn draft(&mut self, string: Value) {
        if !string.word().is_empty() {
            self.emit(Event::AnswerWasDraft);
            self.memory.tags.restart();
            self.plain(Answer, &string.to_text());
        }
    }

    /// A piece of a call's arguments, or all of them as an object.
    pub fn arguments(&mut self, value: Value) {
        if value.is_string() {
            self.text(ToolCall, value);
        } else if value.exists() {
            self.plain(ToolCall, &value.to_text());
        }
    }

    /// A delta. Anything but a string is ignored.
    pub fn text(&mut self, kind: OutputKind, string: Value) {
        let escaped = string.word();
        if self.memory.unescapers[kind as usize].would_keep(escaped) {
            return self.delta(kind, escaped);
        }
        let mut text = String::with_capacity(escaped.len());
        self.memory.unescapers[kind as usize].push(escaped, &mut text);
        self.delta(kind, &text);
    }

    /// What the server sent as new text, which it may not be.
    pub fn delta(&mut self, kind: OutputKind, text: &str) {
        if !text.is_empty() {
            KINDS.into_iter().filter(|other| *other != kind).for_each(|other| self.flush_repeats(other));
            let new = self.memory.repeats[kind as usize].push(text);
            self.plain(kind, &new);
        }
    }

    /// A string that holds all the text so far.
    pub fn text_so_far(&mut self, kind: OutputKind, string: Value) {
        self.flush_repeats(kind);
        let mut text = String::new();
        Unescaper::default().push(string.word(), &mut text);
        self.plain(kind, self.unsent(kind, &text));
    }

    /// The next text so far begins anew.
    pub fn count_afresh(&mut self, kind: OutputKind) {
        self.memory.sent[kind as usize] = 0;
    }

    pub fn has_sent(&self) -> bool {
        self.memory.sent != [0; 3] || self.memory.called_a_tool || self.memory.has_audio
    }

    pub fn has_answered(&self) -> bool {
        self.memory.sent[Answer as usize] > 0
    }

    /// The part of all the text so far that lies beyond what was sent.
    pub fn unsent<'t>(&self, kind: OutputKind, so_far: &'t str) -> &'t str {
        beyond(so_far, self.memory.sent[kind as usize])
    }

    /// Text that is known to be new.
    pub fn plain(&mut self, kind: OutputKind, mut text: &str) {
        if text.is_empty() {
            return;
        }
        let sent = &mut self.memory.sent[kind as usize];
        *sent = sent.saturating_add(text.len());
        self.memory.done = false;
        if let Some(message) = self.memory.messages.current() {
            message.said[kind as usize].push(text);
        }
        match kind {
            Answer => {
                while !text.is_empty() {
                    let before = text.len();
                    let kept = self.memory.inline_data.take(&mut text);
                    if kept.len() + text.len() < before {
                        self.unseen_work();
                    }
                    self.memory.tags.push(kept, self.sink);
                }
                return;
            }
            Reasoning => self.memory.tags.separated(self.sink),
            ToolCall => {
                self.memory.open_arguments.take_if(|object| object.find(text.as_bytes()).is_some());
            }
        }
        self.emit(Event::Output(kind, text));
    }

    pub fn tool_call(&mut self) {
        self.end_message();
        self.memory.called_a_tool = true;
        self.memory.unanswered_calls = self.memory.unanswered_calls.saturating_add(1);
        self.memory.open_arguments = Some(ObjectEnd::default());
        self.emit(Event::ToolCall);
    }

    pub fn tool_wait(&mut self) {
        self.end_message();
        self.emit(Event::ToolWait);
    }

    /// The call has been answered, so it is not what the response ends with.
    pub fn tool_result(&mut self) {
        self.memory.called_a_tool = false;
        self.memory.unanswered_calls = self.memory.unanswered_calls.saturating_sub(1);
        self.emit(Event::ToolResult);
    }

    pub fn unseen_work(&mut self) {
        self.emit(Event::UnseenWork);
    }

    pub fn audio(&mut self) {
        self.memory.has_audio = true;
        self.emit(Event::Audio);
    }

    pub fn take_round_back(&mut self) {
        self.end_message();
        self.memory.tags.restart();
        (self.memory.called_a_tool, self.memory.is_inside_text) = (false, false);
        self.emit(Event::RoundWasDraft);
    }

    pub fn round(&mut self) {
        self.end_message();
        self.memory.done = false;
        self.emit(Event::Round);
    }

    pub fn model(&mut self, name: Value) {
        let written = name.word();
        if (1..=MODEL_NAME_BYTES).contains(&written.len()) && written != self.memory.model {
            self.memory.model = written.into();
            self.emit(Event::Model(&name.to_text()));
        }
    }

    /// Whether it is another id than the last. One with spaces in it may be text, and is left out.
    pub fn id(&mut self, id: Value) -> bool {
        let written = id.word();
        let is_new = written != self.memory.id
            && (1..=RESPONSE_ID_BYTES).contains(&written.len())
            && written.bytes().all(|byte| byte.is_ascii_graphic());
        if is_new {
            self.memory.id = written.into();
            self.emit(Event::Id(&id.to_text()));
        }
        is_new
    }

    /// Only the first of several choices is measured.
    pub fn is_first_choice(&mut self, choice: Value) -> bool {
        let index = choice.get("index").source().as_bytes();
        let is_first = matches!(index, [] | [b'0'] | [b'n', ..] | [b'"', b'0', b'"']);
        if !is_first {
            self.emit(Event::MoreChoices);
        }
        is_first
    }

    /// If there is a reason, the answer is whole, unless the reason is that it broke off.
    pub fn finish(&mut self, reason: Value) {
        if self.finish_call(reason).is_some() {
            self.done();
        }
    }

    /// Ends one call to a model, if there is a reason. The run may go on.
    pub fn finish_call(&mut self, reason: Value) -> Option<FinishReason> {
        let word = reason.word();
        let reason = self.note_finish(finish_reason(word)?);
        if reason == FinishReason::Other && mentions(word, CANCELLATIONS) {
            self.cut_short();
        } else if reason == FinishReason::Other && mentions(word, FAILURES) {
            self.error();
        }
        Some(reason)
    }

    pub fn finish_with(&mut self, reason: FinishReason) {
        self.note_finish(reason);
        self.done();
    }

    /// Several providers say "stop" even after a tool call.
    fn note_finish(&mut self, reason: FinishReason) -> FinishReason {
        self.flush();
        let has_called = std::mem::take(&mut self.memory.called_a_tool);
        let reason =
            if has_called && reason == FinishReason::Stop { FinishReason::ToolCalls } else { reason };
        self.emit(Event::Finish(reason));
        reason
    }

    /// Ends a run of several steps, whose reason already speaks of the last one.
    pub fn finish_run(&mut self, reason: Value) {
        self.memory.called_a_tool = false;
        self.finish(reason);
        self.done();
    }

    pub fn done(&mut self) {
        self.flush();
        if !self.memory.aborted && !std::mem::replace(&mut self.memory.done, true) {
            self.emit(Event::Done);
        }
    }

    pub fn stopped(&mut self) {
        self.break_off(Event::Stopped);
    }

    pub fn cut_short(&mut self) {
        self.break_off(Event::CutShort);
    }

    fn break_off(&mut self, event: Event) {
        self.flush();
        self.memory.aborted = true;
        self.emit(event);
    }

    pub fn error(&mut self) {
        self.flush();
        self.emit(Event::Error);
    }

    /// Sends what was held back in case more of it came.
    pub fn flush(&mut self) {
        for kind in KINDS {
            self.flush_repeats(kind);
            let mut text = String::new();
            self.memory.unescapers[kind as usize].finish(&mut text);
            self.plain(kind, &text);
        }
        self.memory.tags.flush(self.sink);
    }

    fn flush_repeats(&mut self, kind: OutputKind) {
        let held = self.memory.repeats[kind as usize].flush();
        self.plain(kind, &held);
    }

    fn end_message(&mut self) {
        self.flush();
        self.memory.tags.next_message();
        self.memory.repeats.iter_mut().for_each(Repeats::next_message);
        self.memory.repeats[ToolCall as usize] = Repeats::default();
    }
}
