//! A whole run as it reaches the page, for a player that can pause and scrub.

use super::plan::READER_TOKENS_PER_SECOND;
use super::reveal::{Reveal, Shown};
use super::run::{Ending, Run};
use super::write::through_proxy;
use crate::meter::reader_wait;
use crate::report::{Interval, Outcome, OutputKind, SCHEMA, Trace, TraceChunk};
use crate::units::{Millis, TokenCount};
use serde::Serialize;

pub struct Timeline(Run);

/// What one way of showing the answer costs its reader.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "sim.ts", rename = "RevealFigures"))]
pub struct Figures {
    #[cfg_attr(test, ts(type = "number | null"))]
    pub first_visible_ms: Option<Millis>,
    /// Until the stream has closed and all of it is on show.
    #[cfg_attr(test, ts(type = "number"))]
    pub total_ms: Millis,
    #[cfg_attr(test, ts(type = "number | null"))]
    pub reader_wait_ms: Option<Millis>,
}

impl Timeline {
    pub fn new(run: Run) -> Self {
        Self(through_proxy(run))
    }

    pub fn run(&self) -> &Run {
        &self.0
    }

    pub fn arrivals(&self, kind: OutputKind) -> Vec<Shown> {
        let mut arrivals: Vec<Shown> = Vec::new();
        for piece in self.0.pieces.iter().filter(|piece| piece.kind == Some(kind)) {
            arrivals.pop_if(|last| last.at == piece.at);
            arrivals.push(Shown { at: piece.at, tokens: piece.to });
        }
        arrivals
    }

    pub fn steps(&self, reveal: Reveal) -> Vec<Shown> {
        reveal.steps(&self.arrivals(OutputKind::Answer), self.0.passage(OutputKind::Answer), self.0.end_at)
    }

    pub fn figures(&self, steps: &[Shown]) -> Figures {
        let answer = self.0.passage(OutputKind::Answer);
        let first_word = (0..answer.tokens()).find(|&n| !answer.slice(n, n + 1).trim().is_empty());
        let visible = &steps[steps.partition_point(|step| first_word.is_none_or(|n| step.tokens <= n))..];
        let mut shown = 0;
        let added = visible.iter().map(|step| {
            let before = std::mem::replace(&mut shown, step.tokens);
            (step.at, TokenCount(step.tokens) - TokenCount(before))
        });
        Figures {
            first_visible_ms: visible.first().map(|step| step.at),
            total_ms: steps.last().map_or(self.0.end_at, |last| last.at.max(self.0.end_at)),
            reader_wait_ms: (!visible.is_empty())
                .then(|| reader_wait(added, READER_TOKENS_PER_SECOND).rounded()),
        }
    }

    pub fn trace(&self) -> Trace {
        let (mut chunks, mut tool_waits) = (Vec::<TraceChunk>::new(), Vec::new());
        let mut waiting_since = None;
        for piece in &self.0.pieces {
            let Some(kind) = piece.kind else {
                waiting_since.get_or_insert(piece.at);
                continue;
            };
            let since = waiting_since.take().filter(|&since| since < piece.at);
            tool_waits.extend(since.map(|since| Interval::between(since, piece.at)));
            let same_read = chunks.pop_if(|last| last.0 == piece.at && last.1 == kind);
            let (tokens, events) = same_read.map_or((TokenCount(0), 0), |last| (last.2, last.3));
            chunks.push(TraceChunk(piece.at, kind, tokens + TokenCount(piece.to - piece.from), events + 1));
        }
        Trace {
            schema: SCHEMA,
            headers_ms: Some(self.0.headers_at),
            end_ms: Some(self.0.end_at),
            outcome: match self.0.ending {
                Ending::Complete => Outcome::Complete,
                Ending::Truncated | Ending::Network => Outcome::Truncated,
                Ending::InStream => Outcome::Error,
            },
            chunks,
            tool_waits,
            painted: Vec::new(),
        }
    }
}
