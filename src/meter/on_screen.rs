//! Sets when each token of the answer was shown against when it arrived.

use super::late_reads::late_time;
use super::output::{Output, Piece};
use super::scales::{FRAME, SILENCE};
use super::{MainThread, Shown};
use crate::limits::TRACE_ENTRIES;
use crate::report::{Interval, OutputKind, Painted, Screen};
use crate::screen::{Span, Total, figures};
use crate::units::{Millis, TokenCount};

/// A piece of the answer, with the bytes and the tokens before it.
struct Arrival<'a> {
    piece: &'a Piece,
    tokens: u32,
    bytes_before: usize,
    tokens_before: u32,
}

pub struct Arrivals<'a>(Vec<Arrival<'a>>);

impl<'a> Arrivals<'a> {
    /// `tokens` has one count for each of the output's pieces.
    pub fn new(output: &'a Output, tokens: &[TokenCount]) -> Self {
        let (mut bytes_before, mut tokens_before) = (0, 0);
        let answer = output.pieces.iter().zip(tokens).filter(|(piece, _)| piece.kind == OutputKind::Answer);
        let arrivals = answer.map(|(piece, &TokenCount(tokens))| {
            let arrival = Arrival { piece, tokens, bytes_before, tokens_before };
            (bytes_before, tokens_before) = (bytes_before + piece.bytes as usize, tokens_before + tokens);
            arrival
        });
        Self(arrivals.collect())
    }

    /// The tokens in the answer's first bytes, taken as even within each piece.
    fn tokens_in(&self, bytes: usize) -> f64 {
        let begun = self.0.partition_point(|arrival| arrival.bytes_before < bytes);
        self.0[..begun].last().map_or(0.0, |last| {
            let share = (bytes - last.bytes_before) as f64 / f64::from(last.piece.bytes.max(1));
            f64::from(last.tokens_before) + f64::from(last.tokens) * share.min(1.0)
        })
    }

    /// When each token came. A thread that is held reads nothing, so the events that it then finds waiting are
    /// spread evenly over the time in which they came.
    fn times(&self, holds: &[Interval]) -> Vec<Millis> {
        let mut times: Vec<Millis> = self
            .0
            .iter()
            .flat_map(|arrival| std::iter::repeat_n(arrival.piece.at, arrival.tokens as usize))
            .collect();
        for hold in holds {
            let until = |at: Millis| self.0.partition_point(|arrival| arrival.piece.at <= at);
            let late = late_time(*hold);
            let backlog = &self.0[until(late.at_ms)..until(late.end())];
            let (Some(first), Some(last)) = (backlog.first(), backlog.last()) else { continue };
            // A backlog is read at once. An answer may also just begin after the hold.
            let has_begun = first.bytes_before > 0 || first.piece.events > 1;
            if first.piece.at > hold.end() + if has_begun { SILENCE } else { FRAME } {
                continue;
            }
            let took = last.piece.at.max(hold.end()) - hold.at_ms;
            let events = backlog.iter().map(|arrival| f64::from(arrival.piece.events)).sum::<f64>().max(1.0);
            let late = &mut times[first.tokens_before as usize..(last.tokens_before + last.tokens) as usize];
            let count = late.len() as f64;
            for (index, at) in late.iter_mut().enumerate() {
                let event = (index as f64 * events / count).floor() + 1.0;
                *at = at.min(hold.at_ms + Millis(took.0 * event / events));
            }
        }
        times
    }

    pub fn screen(&self, shown: &Shown, thread: &MainThread) -> Screen {
        let times = self.times(if shown.is_work_reported { &thread.blocks } else { &thread.frozen });
        let (mut arrivals, mut updates) = (Vec::<Total>::new(), Vec::<Total>::new());
        let mut next = 0;
        for span in shown.spans.iter().take_while(|span| span.at <= shown.until) {
            // Tokens between two spans are markup, which the page never shows.
            let start = next.max(self.tokens_in(span.start) as usize);
            next = start.max(self.tokens_in(span.end).ceil() as usize);
            for &at in times.get(start..next).unwrap_or_default() {
                arrivals.push((at, TokenCount(arrivals.len() as u32 + 1)));
            }
            updates.pop_if(|last| last.0 == span.at);
            updates.push((span.at, TokenCount(arrivals.len() as u32)));
        }
        Screen {
            flickers: shown.flickers,
            layout_shift: shown.layout_shift,
            offscreen_ms: shown.offscreen,
            input_delay_ms: shown.input_delay,
            ..figures(&arrivals, &updates)
        }
    }

    /// Past the trace's limit, only every so many frames are kept, with the first and the last.
    pub fn painted(&self, shown: &Shown) -> Vec<Painted> {
        let frames: Vec<_> = shown.spans.chunk_by(|a, b| a.at == b.at).filter_map(<[_]>::last).collect();
        let step = frames.len().div_ceil(TRACE_ENTRIES - 1).max(1);
        let kept =
            frames.iter().enumerate().filter(|(index, _)| index % step == 0 || index + 1 == frames.len());
        let painted = |(index, span): (usize, &&Span)| {
            // Markup at the very end, such as a link's address, is as shown as it will ever be.
            let is_whole = index + 1 == frames.len() && shown.last.is_some();
            let bytes = if is_whole { usize::MAX } else { span.end };
            Painted(span.at, TokenCount(self.tokens_in(bytes).ceil() as u32))
        };
        kept.map(painted).collect()
    }
}
