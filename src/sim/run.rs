//! One simulated stream: every event with its time and its words, in no format yet.

use super::profile::MAX_TOKENS;
use super::schedule::Due;
use super::source::Source;
use super::text::TokenizedText;
use crate::report::{Outcome, OutputKind, Painted, TraceChunk};
use crate::units::Millis;
use serde::Deserialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Complete,
    /// The format's own error event.
    InStream,
    /// The connection breaks.
    Network,
    /// The connection closes cleanly before the format's end.
    Truncated,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Piece {
    pub at: Millis,
    /// `None` begins a tool wait.
    pub kind: Option<OutputKind>,
    /// Tokens `from..to` of the kind's text.
    pub from: u32,
    pub to: u32,
}

/// What a trace knows beyond its chunks, and a response's bytes cannot say.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Measured {
    pub outcome: Outcome,
    pub simulated: bool,
    /// Empty for an answer of another length than the trace's own.
    pub painted: Vec<Painted>,
    /// As they were counted. The run itself may be a token ahead of them, which would add to every frame's lag.
    pub chunks: Vec<TraceChunk>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub headers_at: Millis,
    pub end_at: Millis,
    pub ending: Ending,
    /// A token limit has cut it short.
    pub(super) is_at_limit: bool,
    pub(super) buffer_bytes: usize,
    pub(super) pieces: Vec<Piece>,
    pub(super) measured: Option<Measured>,
    answer: TokenizedText,
    reasoning: TokenizedText,
    tool_arguments: TokenizedText,
}

impl Run {
    /// Plays all of `answer`. `reasoning` is cut or repeated to the length that the source asks for.
    pub fn new(source: &Source, answer: TokenizedText, reasoning: &TokenizedText) -> Self {
        let (pieces, [_, reasoning_tokens, _]) = cut_into_events(source.schedule(answer.tokens()));
        let mut run = Self {
            headers_at: source.headers_at(),
            end_at: end_of(source, &pieces, answer.tokens()),
            ending: match source {
                Source::Trace(trace) if trace.outcome == Outcome::Error => Ending::InStream,
                Source::Trace(trace) if trace.outcome == Outcome::Truncated => Ending::Truncated,
                _ => Ending::Complete,
            },
            is_at_limit: false,
            buffer_bytes: source.buffer_bytes(),
            measured: match source {
                Source::Profile(_) => None,
                Source::Trace(trace) => Some(Measured {
                    outcome: trace.outcome,
                    simulated: trace.simulated,
                    chunks: trace.chunks.clone(),
                    painted: if source.is_own_length(answer.tokens()) {
                        trace.painted.clone()
                    } else {
                        Vec::new()
                    },
                }),
            },
            answer,
            reasoning: reasoning.fitted(reasoning_tokens),
            tool_arguments: TokenizedText::default(),
            pieces: Vec::new(),
        };
        for call in
            pieces.chunk_by(|a, b| a.kind == b.kind).filter(|b| b[0].kind == Some(OutputKind::ToolCall))
        {
            let tokens = call.iter().map(|piece| piece.to - piece.from).sum();
            run.tool_arguments.append(&TokenizedText::json_object(tokens));
        }
        for piece in pieces {
            let is_wordless = piece.kind.is_some() && run.text_of(&piece).is_empty();
            match run.pieces.last_mut() {
                Some(last) if is_wordless && last.kind == piece.kind => last.to = piece.to,
                _ if is_wordless => {}
                _ => run.pieces.push(piece),
            }
        }
        run.headers_at = run.headers_at.min(run.pieces.first().map_or(run.end_at, |first| first.at));
        run
    }

    /// Ends badly once `after_tokens` have been sent, or half of them, when the next event was due.
    pub fn fail(&mut self, ending: Ending, after_tokens: Option<u32>) {
        let total: u32 = self.pieces.iter().map(|piece| piece.to - piece.from).sum();
        let (limit, mut sent) = (after_tokens.unwrap_or(total / 2), 0);
        let first_lost = self.pieces.iter().position(|piece| {
            sent += piece.to - piece.from;
            sent > limit
        });
        if let Some(index) = first_lost {
            self.end_at = self.pieces[index].at;
            self.pieces.truncate(index);
        }
        self.ending = ending;
    }

    /// Sends the answer's text as the arguments of one tool call, which only reasoning comes before.
    pub fn call_tool(&mut self) {
        let mut has_begun = false;
        self.pieces.retain_mut(|piece| match piece.kind {
            Some(OutputKind::Answer) => {
                (piece.kind, has_begun) = (Some(OutputKind::ToolCall), true);
                true
            }
            kind => kind == Some(OutputKind::Reasoning) && !has_begun,
        });
        self.tool_arguments = std::mem::take(&mut self.answer);
        self.drop_unsent_text();
    }

    /// Stops after `tokens` of output. Reasoning that would use them all is left out, so that a title has words.
    pub fn limit(&mut self, tokens: u32) {
        if self.reasoning.tokens() >= tokens {
            self.pieces.retain(|piece| piece.kind != Some(OutputKind::Reasoning));
        }
        let mut left = tokens;
        let first_over = self
            .pieces
            .iter()
            .position(|piece| left.checked_sub(piece.to - piece.from).map(|rest| left = rest).is_none());
        if let Some(index) = first_over {
            let cut = &mut self.pieces[index];
            (cut.to, self.end_at, self.is_at_limit) = (cut.from + left, cut.at, true);
            self.pieces.truncate(index + 1);
            // Half of a call's arguments are no JSON, which most formats cannot carry.
            let is_unfinished =
                |last: &mut Piece| last.from == last.to || last.kind == Some(OutputKind::ToolCall);
            while self.pieces.pop_if(is_unfinished).is_some() {}
        }
        self.drop_unsent_text();
    }

    fn drop_unsent_text(&mut self) {
        for (kind, text) in [
            (OutputKind::Answer, &mut self.answer),
            (OutputKind::Reasoning, &mut self.reasoning),
            (OutputKind::ToolCall, &mut self.tool_arguments),
        ] {
            *text = text
                .fitted(self.pieces.iter().rfind(|piece| piece.kind == Some(kind)).map_or(0, |last| last.to));
        }
    }

    pub fn text(&self, kind: OutputKind) -> &TokenizedText {
        match kind {
            OutputKind::Answer => &self.answer,
            OutputKind::Reasoning => &self.reasoning,
            OutputKind::ToolCall => &self.tool_arguments,
        }
    }

    pub(super) fn text_of(&self, piece: &Piece) -> &str {
        piece.kind.map_or("", |kind| self.text(kind).slice(piece.from, piece.to))
    }
}

/// The events, in order of time, and the tokens of each kind.
fn cut_into_events(schedule: impl Iterator<Item = Due>) -> (Vec<Piece>, [u32; 3]) {
    let (mut pieces, mut sent, mut clock) = (Vec::new(), [0; 3], Millis::ZERO);
    for due in schedule {
        let (Due::ToolWait { at } | Due::Output { at, .. }) = due;
        clock = clock.max(at);
        let Due::Output { kind, tokens, events, .. } = due else {
            pieces.push(Piece { at: clock, kind: None, from: 0, to: 0 });
            continue;
        };
        let start = sent[kind as usize];
        let tokens = tokens.min(MAX_TOKENS - start);
        let events = events.max(1).min(tokens);
        let cut = |event: u32| start + (u64::from(tokens) * u64::from(event) / u64::from(events)) as u32;
        pieces.extend((0..events).map(|n| Piece {
            at: clock,
            kind: Some(kind),
            from: cut(n),
            to: cut(n + 1),
        }));
        sent[kind as usize] += tokens;
    }
    (pieces, sent)
}

fn end_of(source: &Source, pieces: &[Piece], answer_tokens: u32) -> Millis {
    let last = pieces.last().map(|piece| piece.at);
    let end = match source {
        Source::Profile(profile) => profile.total_time(answer_tokens),
        Source::Trace(trace) => {
            let recorded = trace.chunks.last().map(|chunk| chunk.0);
            let end = trace.end_ms.or(recorded).unwrap_or_default();
            match (last, recorded) {
                (Some(last), Some(recorded)) if !source.is_own_length(answer_tokens) => {
                    last + (end - recorded)
                }
                _ => end,
            }
        }
    };
    end.rounded().max(last.unwrap_or_default())
}
