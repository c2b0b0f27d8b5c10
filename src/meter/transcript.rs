//! Everything that a stream's events have said so far.

use super::output::{KINDS, Output};
use super::read_steps;
use crate::dialect::Event;
use crate::limits::Limit;
use crate::report::{FinishReason, Outcome, OutputKind, ProviderTokens, ServerTimingEntry, ServerTimings};
use crate::units::Millis;

#[derive(Default)]
pub struct Transcript {
    pub output: Output,
    pub first_event_at: Option<Millis>,
    pub tool_calls: u32,
    pub model: Option<String>,
    pub response_id: Option<String>,
    pub usage: Option<ProviderTokens>,
    pub server: Option<ServerTimings>,
    pub backend_steps: Vec<ServerTimingEntry>,
    pub finish_reason: Option<FinishReason>,
    pub is_done: bool,
    /// `Aborted` or `Truncated`, where the stream itself says so.
    pub broken_off: Option<Outcome>,
    pub has_error: bool,
    pub first_audio_at: Option<Millis>,
    pub more_choices: bool,
    /// The model did work that is billed and not streamed.
    pub has_unseen_work: bool,
    /// The response holds several calls to the model, so its usage may be of any of them.
    pub has_rounds: bool,
    pub is_speculative: bool,
    calls_before_round: u32,
    outputs_since_finish: u32,
    is_between_rounds: bool,
    pub limits: Vec<Limit>,
}

impl Transcript {
    pub fn record(&mut self, at: Millis, event: Event<'_>) {
        match event {
            Event::Frame => {
                self.first_event_at.get_or_insert(at);
                self.output.begin_frame();
            }
            Event::Output(kind, text) => self.record_output(at, kind, text),
            Event::AnswerWasReasoning => self.output.turn_answer_into_reasoning(),
            Event::Arrival(_) => self.output.begin_read(),
            Event::AnswerWasDraft => self.output.drop_draft(OutputKind::Answer),
            Event::RoundWasDraft => {
                // The provider bills what was taken back.
                (self.tool_calls, self.has_rounds) = (self.calls_before_round, true);
                KINDS.into_iter().for_each(|kind| self.output.drop_draft(kind));
            }
            Event::Audio => {
                self.first_audio_at.get_or_insert(at);
                self.output.hear(at);
            }
            Event::OutputWasPreamble if self.output.channel(OutputKind::Answer).first_at.is_some() => {
                self.output.pause_from_start();
            }
            Event::OutputWasPreamble => self.output = Output::default(),
            Event::Restart => self.forget_events(),
            Event::Reread => {
                let Self { model, response_id, usage, server, backend_steps, limits, .. } =
                    std::mem::take(self);
                *self = Self { model, response_id, usage, server, backend_steps, limits, ..Self::default() };
            }
            Event::ToolCall => {
                self.tool_calls = self.tool_calls.saturating_add(1);
                self.output.begin_tool_call(at);
            }
            Event::ToolWait => {
                self.has_unseen_work = true;
                self.end_round();
                self.output.waits.begin(at);
            }
            Event::ToolResult => {
                self.end_round();
                self.output.waits.result(at, self.output.last_at());
            }
            Event::UnseenWork => {
                self.has_unseen_work = true;
                self.output.pause();
            }
            Event::Round if self.output.pieces.is_empty() && self.tool_calls == 0 => self.is_done = false,
            Event::Round => {
                (self.is_done, self.calls_before_round) = (false, self.tool_calls);
                self.output.begin_round();
                self.end_round();
            }
            Event::Model(name) => _ = self.model.get_or_insert_with(|| name.into()),
            Event::Id(id) => _ = self.response_id.get_or_insert_with(|| id.into()),
            Event::Usage(new) => self.usage = Some(new.or(self.usage.unwrap_or_default())),
            Event::ServerTimings(timings) => self.server = Some(timings),
            // A step that is named once the answer has begun, such as saving it, was no part of the wait.
            Event::BackendSteps(_) if self.output.channel(OutputKind::Answer).first_at.is_some() => {}
            Event::BackendSteps(list) => read_steps(list, &mut self.backend_steps),
            Event::Speculative => self.is_speculative = true,
            Event::Finish(reason) => self.finish(at, reason),
            Event::Done => self.is_done = true,
            Event::Stopped => self.broken_off = Some(Outcome::Aborted),
            Event::CutShort => _ = self.broken_off.get_or_insert(Outcome::Truncated),
            Event::Error => self.has_error = true,
            Event::MoreChoices => self.more_choices = true,
            Event::Cut(limit) => self.note_limit(limit),
        }
    }

    pub fn forget_events(&mut self) {
        *self = Self { limits: std::mem::take(&mut self.limits), ..Self::default() };
    }

    pub fn note_limit(&mut self, limit: Limit) {
        if !self.limits.contains(&limit) {
            self.limits.push(limit);
        }
    }

    fn record_output(&mut self, at: Millis, kind: OutputKind, text: &str) {
        // Some servers chain completions in one response, or send a finish reason with every event.
        self.is_done = false;
        self.outputs_since_finish = self.outputs_since_finish.saturating_add(1);
        self.has_rounds |= self.is_between_rounds;
        self.output.push(at, kind, text);
        if self.output.is_cut {
            self.note_limit(Limit::Text);
        }
    }

    /// A backend may run the tools itself, and relay the next round in the same response.
    fn finish(&mut self, at: Millis, reason: FinishReason) {
        self.finish_reason = Some(reason);
        let has_called = reason == FinishReason::ToolCalls;
        if has_called {
            self.output.waits.begin(at);
        }
        // A reason that comes with every event ends nothing.
        if std::mem::take(&mut self.outputs_since_finish) > 1 || has_called {
            self.end_round();
        }
    }

    fn end_round(&mut self) {
        self.is_between_rounds = true;
        self.output.pause();
    }
}
