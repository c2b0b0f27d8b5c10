//! A whole run as it reaches the page, for a player that can pause and scrub.

use super::reveal::{Pacing, Reveal, Shown, last_of_each_moment};
use super::run::{Ending, Piece, Run};
use super::write::through_proxy;
use crate::meter::reader_wait;
use crate::report::{Interval, Outcome, OutputKind, Painted, SCHEMA, Screen, Trace, TraceChunk};
use crate::screen;
use crate::units::{Millis, TokenCount};
use serde::Serialize;

pub(super) const READER_TOKENS_PER_SECOND: f64 = 5.0;
/// A simulated page draws 60 frames a second.
const FRAME_MS: f64 = 1000.0 / 60.0;

pub struct Timeline {
    run: Run,
    pacing: Pacing,
}

/// One way of showing the answer.
pub struct View {
    pub steps: Vec<Shown>,
    pub figures: Figures,
}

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
    /// How long text waits before any is shown, where that is long enough to be a freeze, and otherwise 0. A
    /// report's `screen` begins only after this wait, and a measured page's is left to its report.
    #[cfg_attr(test, ts(type = "number"))]
    pub first_freeze_ms: Millis,
}

impl Timeline {
    pub fn new(run: Run) -> Self {
        Self::paced(run, Pacing::default())
    }

    pub fn paced(run: Run, pacing: Pacing) -> Self {
        Self { run: through_proxy(run), pacing }
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn arrivals(&self, kind: OutputKind) -> Vec<Shown> {
        let pieces = self.run.pieces.iter().filter(|piece| piece.kind == Some(kind));
        last_of_each_moment(pieces.map(|piece| Shown { at: piece.at, tokens: piece.to }))
    }

    pub fn steps(&self, reveal: Reveal) -> Vec<Shown> {
        let answer = self.run.text(OutputKind::Answer);
        let painted = self.recorded_frames(reveal);
        if painted.is_empty() {
            return reveal.steps(self.pacing, &self.arrivals(OutputKind::Answer), answer, self.run.end_at);
        }
        let mut last = Shown { at: Millis::ZERO, tokens: 0 };
        last_of_each_moment(painted.iter().filter_map(|&Painted(at, tokens)| {
            let step = Shown { at: at.max(last.at), tokens: tokens.0.min(answer.tokens()) };
            (step.tokens > last.tokens).then_some(step).inspect(|&step| last = step)
        }))
    }

    fn recorded_frames(&self, reveal: Reveal) -> &[Painted] {
        let measured = self.run.measured.as_ref().filter(|_| reveal == Reveal::AsPainted);
        measured.map_or(&[], |measured| &measured.painted)
    }

    /// A report's `screen` for a page that shows the answer in this way; `None` where it shows nothing.
    pub fn screen(&self, reveal: Reveal) -> Option<Screen> {
        let (mut arrivals, mut updates) = (self.arrivals(OutputKind::Answer), self.steps(reveal));
        if let Some(measured) =
            self.run.measured.as_ref().filter(|_| !self.recorded_frames(reveal).is_empty())
        {
            let mut tokens = 0;
            let answer = measured.chunks.iter().filter(|chunk| chunk.1 == OutputKind::Answer);
            arrivals = last_of_each_moment(answer.map(|chunk| {
                tokens += chunk.2.0;
                Shown { at: chunk.0, tokens }
            }));
        } else {
            let next_frame = |at: Millis| Millis((at.0 / FRAME_MS).ceil() * FRAME_MS).rounded().max(at);
            updates =
                last_of_each_moment(updates.iter().map(|&step| Shown { at: next_frame(step.at), ..step }));
        }
        let totals = |steps: &[Shown]| -> Vec<_> {
            steps.iter().map(|step| (step.at, TokenCount(step.tokens))).collect()
        };
        (!updates.is_empty()).then(|| screen::figures(&totals(&arrivals), &totals(&updates)))
    }

    pub fn view(&self, reveal: Reveal) -> View {
        let steps = self.steps(reveal);
        View { figures: self.figures(&steps, reveal), steps }
    }

    fn figures(&self, steps: &[Shown], reveal: Reveal) -> Figures {
        let fade = if reveal == Reveal::FadeIn { self.pacing.fade_ms } else { Millis::ZERO };
        let answer = self.run.text(OutputKind::Answer);
        let first_word = (0..answer.tokens()).find(|&n| !answer.slice(n, n + 1).trim().is_empty());
        let visible = &steps[steps.partition_point(|step| first_word.is_none_or(|n| step.tokens <= n))..];
        let mut shown = 0;
        let added = visible.iter().map(|step| {
            let before = std::mem::replace(&mut shown, step.tokens);
            (step.at, TokenCount(step.tokens) - TokenCount(before))
        });
        let is_word = |piece: &&Piece| piece.kind == Some(OutputKind::Answer) && Some(piece.to) > first_word;
        let first_wait = self.run.pieces.iter().find(is_word).zip(visible.first());
        Figures {
            first_freeze_ms: first_wait
                .filter(|_| self.recorded_frames(reveal).is_empty())
                .map_or(Millis::ZERO, |(arrived, shown)| freeze(arrived.at, shown.at)),
            first_visible_ms: visible.first().map(|step| step.at),
            total_ms: steps.last().map_or(self.run.end_at, |last| (last.at + fade).max(self.run.end_at)),
            reader_wait_ms: (!visible.is_empty())
                .then(|| reader_wait(added, READER_TOKENS_PER_SECOND).rounded()),
        }
    }

    pub fn trace(&self) -> Trace {
        let (mut chunks, mut tool_waits) = (Vec::<TraceChunk>::new(), Vec::new());
        let mut waiting_since = None;
        for piece in &self.run.pieces {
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
        let measured = self.run.measured.as_ref();
        Trace {
            schema: SCHEMA,
            headers_ms: Some(self.run.headers_at),
            end_ms: Some(self.run.end_at),
            outcome: match self.run.ending {
                Ending::Complete => measured.map_or(Outcome::Complete, |measured| measured.outcome),
                Ending::Truncated | Ending::Network => Outcome::Truncated,
                Ending::InStream => Outcome::Error,
            },
            chunks,
            tool_waits,
            painted: measured.map(|measured| measured.painted.clone()).unwrap_or_default(),
            simulated: measured.is_none_or(|measured| measured.simulated),
        }
    }
}

/// The wait of one token, if a report would call it a freeze.
fn freeze(arrived: Millis, shown: Millis) -> Millis {
    let one = TokenCount(1);
    screen::figures(&[(arrived, one)], &[(Millis::ZERO, TokenCount(0)), (shown, one)]).longest_freeze_ms
}
