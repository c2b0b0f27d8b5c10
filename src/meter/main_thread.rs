//! When the page was too busy to read.

use super::findings::LARGE_PART;
use crate::report::{Interval, Painted, Report, TraceChunk};
use crate::units::Millis;
use serde::Deserialize;

/// Less work than this in a frame holds nothing up, and browsers do not report it.
pub const LONG_WORK: Millis = Millis(50.0);

/// A place in the page's code. What is not known is empty.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts", optional_fields))]
pub struct Script {
    pub url: String,
    pub function: String,
    /// In characters from the start of the file, as a long frame gives it.
    pub position: Option<f64>,
    /// From 1, as a stack gives it.
    pub line: Option<f64>,
    pub column: Option<f64>,
}

/// Work that was done in a long frame.
#[derive(Debug, Clone, Default)]
pub struct Culprit {
    pub at: Millis,
    pub duration: Millis,
    pub script: Script,
    /// It began with a read of a stream, and went on into the code that was waiting for it.
    pub is_read: bool,
}

impl Culprit {
    fn time_between(&self, start: Millis, end: Millis) -> Millis {
        Interval { at_ms: self.at, duration_ms: self.duration }.overlap(start, end)
    }
}

/// The default is a thread that was watched throughout and never blocked, as for a recording.
#[derive(Debug, Clone, Default)]
pub struct MainThread {
    /// Nothing is known of the time before this.
    pub watched_from: Millis,
    /// In order, and not overlapping.
    pub blocks: Vec<Interval>,
    /// When the page was frozen or the device slept, which is nobody's fault. In order, and not overlapping.
    pub frozen: Vec<Interval>,
    /// In order.
    pub scripts: Vec<Culprit>,
    /// The cheapest of the visit's earlier replies had at most this [`Self::cost_of_first_updates`].
    pub cheapest_first_updates: Option<Millis>,
}

impl MainThread {
    /// The total and the longest time blocked between two moments.
    pub fn blocked(&self, start: Millis, end: Millis) -> (Millis, Millis) {
        let first = self.blocks.partition_point(|block| block.end() <= start);
        let within = self.blocks.iter().skip(first).take_while(|block| block.at_ms < end);
        within
            .map(|block| block.overlap(start, end))
            .fold((Millis::ZERO, Millis::ZERO), |(total, longest), part| (total + part, longest.max(part)))
    }

    pub fn was_mostly_blocked(&self, start: Millis, end: Millis) -> bool {
        self.blocked(start, end).0.0 * 2.0 >= (end - start).0
    }

    /// Whether blocking explains a silence. Short blocks do not explain a long one: the page read in between.
    pub fn was_blocked(&self, start: Millis, end: Millis) -> Option<bool> {
        let (_, longest) = self.blocked(start, end);
        let silence = (end - start).0;
        let explained = self.was_mostly_blocked(start, end) && longest.0 >= silence * LARGE_PART;
        let watched = (end - self.watched_from).0 * 2.0 >= silence;
        (explained || watched).then_some(explained)
    }

    /// The script whose runs took longest between two moments, if they are a large part of the time blocked.
    pub fn culprit(&self, start: Millis, end: Millis) -> Option<&Script> {
        let mut totals: Vec<(&Script, f64)> = Vec::new();
        for run in self.scripts.iter().filter(|run| run.script != Script::default()) {
            let time = run.time_between(start, end).0;
            match totals.iter_mut().find(|(script, _)| **script == run.script) {
                Some((_, total)) => *total += time,
                None => totals.push((&run.script, time)),
            }
        }
        let (script, total) = totals.into_iter().reduce(|a, b| if b.1 > a.1 { b } else { a })?;
        (total > self.blocked(start, end).0.0 * LARGE_PART).then_some(script)
    }

    /// The least and the most that each of an answer's first two updates blocked the thread for. There is little of
    /// the answer to draw then, so this cost comes from something else, such as the messages before it.
    pub fn cost_of_first_updates(&self, report: &Report) -> Option<(Millis, Millis)> {
        let [Painted(first, tokens), Painted(second, _), ..] = report.trace.painted[..] else { return None };
        let start =
            report.timing.first_answer_ms.filter(|_| Some(tokens + tokens) <= report.tokens.answer)?;
        let Some(run) = self.scripts.iter().find(|run| run.time_between(start, first) >= LONG_WORK) else {
            return Some((Millis::ZERO, Millis::ZERO));
        };
        // A read loop may draw once for the read, or once for each event in it.
        let read = report.trace.chunks.iter().rfind(|chunk| chunk.0 < run.at + LONG_WORK);
        let draws = read.filter(|_| run.is_read).map_or(1, |&TraceChunk(.., events)| events.max(1));
        // The first update alone may have loaded the renderer.
        let (again, _) = self.blocked(first, second);
        Some((Millis(run.duration.0 / f64::from(draws)).min(again), run.duration.min(again)))
    }
}
