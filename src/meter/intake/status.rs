//! What a meter can say of its request before the report.

use super::{Interest, Meter};
use crate::learn::Learner;
use crate::meter::counting::texts_to_count;
use crate::meter::outcome::{Ending, Evidence, is_failure_status, outcome};
use crate::report::{ErrorKind, FinishReason, Format, Outcome, OutputKind};
use crate::units::Millis;

/// Whether a request gets a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relevance {
    Undecided,
    Reported,
    Ignored,
}

impl Meter {
    pub fn format(&self) -> Format {
        self.decoder.format()
    }

    pub fn relevance(&self) -> Relevance {
        let is_expected = self.interest > Interest::StreamingType;
        match self.end {
            _ if self.is_no_question => Relevance::Ignored,
            None if self.decoder.is_no_answer() => Relevance::Undecided,
            Some(_) if self.decoder.is_no_answer() => Relevance::Ignored,
            _ if self.format() != Format::Unknown || self.interest == Interest::Requested => {
                Relevance::Reported
            }
            None if !is_expected && self.decoder.is_foreign() => Relevance::Ignored,
            None => Relevance::Undecided,
            Some((_, ending)) if is_expected && self.is_surely_a_models(ending) => Relevance::Reported,
            Some(_) => Relevance::Ignored,
        }
    }

    /// Bytes came, and no known format is in them.
    pub fn is_unreadable(&self) -> bool {
        self.format() == Format::Unknown && self.first_byte_at.is_some() && !self.has_failed()
    }

    /// The format's own end, a cancellation or an error has come.
    pub fn is_over(&self) -> bool {
        self.transcript.is_done || self.transcript.has_error || self.transcript.broken_off.is_some()
    }

    /// A tool has been announced, or the format has ended on a call, so on a channel that stays open the answer is still to come.
    pub fn awaits_tool(&self) -> bool {
        let transcript = &self.transcript;
        let has_called = transcript.finish_reason == Some(FinishReason::ToolCalls);
        let has_announced = !self.is_over() && self.learner().is_some_and(|learner| learner.activity().1);
        has_announced
            || (has_called && transcript.is_done && !transcript.has_error && transcript.broken_off.is_none())
    }

    /// Some of the answer came as sound.
    pub fn has_audio(&self) -> bool {
        self.transcript.first_audio_at.is_some()
    }

    /// How many reads have completed some output.
    pub fn chunks(&self) -> usize {
        self.transcript.output.pieces.iter().filter(|piece| piece.opens_chunk).count()
    }

    pub fn has_tool_calls(&self) -> bool {
        self.transcript.tool_calls > 0
    }

    pub fn has_output(&self) -> bool {
        !self.transcript.output.pieces.is_empty()
    }

    pub fn text(&self, kind: OutputKind) -> &str {
        &self.transcript.output.channel(kind).text
    }

    pub fn answer(&self) -> &str {
        self.text(OutputKind::Answer)
    }

    pub fn first_answer_at(&self) -> Option<Millis> {
        self.transcript.output.channel(OutputKind::Answer).first_at
    }

    /// The texts whose token ends [`Meter::report`] takes, in order. None where the counts cannot be exact.
    pub fn texts_to_count(&self) -> Vec<&str> {
        if self.transcript.output.is_cut {
            return Vec::new();
        }
        texts_to_count(&self.transcript.output, self.prompt.as_deref().unwrap_or_default())
    }

    /// A path such as `/responses` may be any form's, so a request that got no answer needs more to show.
    fn is_surely_a_models(&self, ending: Ending) -> bool {
        let is_stream = self.status.is_some() && !self.decoder.is_whole_document();
        if self.is_unreadable() {
            return is_stream;
        }
        let has_http_error = self.status.is_some_and(is_failure_status);
        // A user who gives up is worth knowing of, even where the request's body could not be read.
        let gave_up = ending == Ending::Aborted && !has_http_error;
        self.is_for_a_model.unwrap_or(gave_up)
            || (gave_up && self.prompt.is_some())
            || self.decoder.has_providers_error()
            || (is_stream && !has_http_error)
    }

    /// The texts among which a screen may choose the answer.
    pub(crate) fn learner(&self) -> Option<&Learner> {
        self.decoder.learner()
    }

    /// It changes whenever the answer moves on.
    pub(crate) fn progress(&self) -> impl PartialEq + use<> {
        let output = &self.transcript.output;
        (output.pieces.len(), output.last_at(), self.is_over(), self.awaits_tool(), self.has_audio())
    }

    pub(crate) fn needs_end_event(&self) -> bool {
        self.decoder.needs_end_event()
    }

    /// In a format that marks no end, another message has come after the last of the text.
    pub(crate) fn has_trailing_message(&self) -> bool {
        self.learner().is_some_and(|learner| learner.activity().0.is_some() && !learner.ends_with_prose())
    }

    pub(crate) fn is_stored_answer(&self) -> bool {
        self.decoder.is_stored_answer()
    }

    /// All of it came at once, for a request that asked no model, as a form's "Created" does.
    pub(crate) fn is_one_unasked_read(&self) -> bool {
        self.chunks() < 2 && self.is_for_a_model == Some(false)
    }

    /// A message in no known format names an error, and there was no output.
    pub(crate) fn has_only_failed(&self) -> bool {
        !self.has_output() && self.learner().is_some_and(Learner::has_failed)
    }

    /// The request was one for a model, and the service failed, or the user gave up, before any text.
    pub(crate) fn has_failed_to_answer(&self) -> bool {
        let has_failed = match (self.status, self.end) {
            (_, None) => false,
            (Some(status), _) if is_failure_status(status) => matches!(status, 408 | 429 | 500..),
            (_, Some((_, ending))) => ending != Ending::Closed || self.has_only_failed(),
        };
        has_failed
            && self.is_for_a_model == Some(true)
            && self.learner().is_none_or(|learner| learner.activity().0.is_none())
    }

    pub(crate) fn outcome(&self) -> Outcome {
        self.outcome_and_error().0
    }

    pub(crate) fn outcome_and_error(&self) -> (Outcome, Option<ErrorKind>) {
        outcome(&Evidence {
            ending: self.end.map_or(Ending::Aborted, |(_, ending)| ending),
            status: self.status,
            has_bytes: self.first_byte_at.is_some(),
            needs_end_event: self.needs_end_event(),
            transcript: &self.transcript,
        })
    }
}
