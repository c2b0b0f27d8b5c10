//! A measured trace as it would have been, had one thing been better. Tool waits keep their length.

mod unbuffered;

use super::profile::MAX_TOKENS;
use super::replay::{Pauses, without_empty_chunks};
use crate::report::{Interval, Trace, TraceChunk};
use crate::units::{Millis, TokenCount};
use serde::Deserialize;
use unbuffered::unbuffered;

/// Headers that a proxy held along with the text can still reach the page this much ahead of it.
const HELD_HEADERS_LEAD: Millis = Millis(100.0);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum WhatIf {
    /// One token at a time, evenly, from the first output to the last.
    Ideal,
    HalfTtft,
    DoubleRate,
    /// The events of each burst, spread over the silence before it.
    NoBuffering,
}

pub fn what_if(trace: &Trace, change: WhatIf) -> Trace {
    let mut chunks = without_empty_chunks(&trace.chunks);
    let mut room = 3 * MAX_TOKENS;
    for chunk in &mut chunks {
        chunk.2.0 = chunk.2.0.min(room);
        room -= chunk.2.0;
    }
    chunks.retain(|chunk| chunk.2.0 > 0);
    let pauses = Pauses::new(&trace.tool_waits);
    let first = chunks.first().map(|chunk| chunk.0).or(trace.end_ms).unwrap_or_default();
    let stretches = chunks.chunk_by(|a, b| !pauses.between(a.0, b.0));
    let unchanged = |chunks| Trace { chunks, painted: Vec::new(), simulated: true, ..trace.clone() };

    let mut changed = match change {
        WhatIf::Ideal => unchanged(stretches.flat_map(evenly).collect()),
        WhatIf::NoBuffering => {
            let mut earliest = Some(earliest_token(trace.headers_ms, first));
            unchanged(stretches.flat_map(|stretch| unbuffered(stretch, earliest.take())).collect())
        }
        WhatIf::HalfTtft => retimed(unchanged(chunks), |at| at - Millis(at.min(first).0 / 2.0)),
        WhatIf::DoubleRate => retimed(unchanged(chunks), |at| {
            let generating = (at - first) - (pauses.before(at) - pauses.before(first));
            if at > first { at - Millis(generating.0 / 2.0) } else { at }
        }),
    };
    let first = changed.chunks.first().map(|chunk| chunk.0);
    changed.headers_ms = changed.headers_ms.map(|at| at.min(first.unwrap_or(at)));
    changed
}

/// No token is older than headers that were not held. Their lead over the text is the only evidence of that,
/// so the bound grows with the lead, and a millisecond more or less moves the estimate by no more than that.
fn earliest_token(headers: Option<Millis>, first: Millis) -> Millis {
    headers.map_or(Millis::ZERO, |at| at.min(first - at - HELD_HEADERS_LEAD).max(Millis::ZERO))
}

fn retimed(mut trace: Trace, moved: impl Fn(Millis) -> Millis) -> Trace {
    let moved = |at| moved(at).rounded();
    trace.headers_ms = trace.headers_ms.map(moved);
    trace.end_ms = trace.end_ms.map(moved);
    for chunk in &mut trace.chunks {
        chunk.0 = moved(chunk.0);
    }
    for wait in &mut trace.tool_waits {
        *wait = Interval::between(moved(wait.at_ms), moved(wait.end()));
    }
    trace
}

fn tokens_in(chunks: &[TraceChunk]) -> f64 {
    chunks.iter().map(|chunk| f64::from(chunk.2.0)).sum()
}

fn span(chunks: &[TraceChunk]) -> (Millis, Millis) {
    let time = |chunk: Option<&TraceChunk>| chunk.map_or(Millis::ZERO, |chunk| chunk.0);
    (time(chunks.first()), time(chunks.last()))
}

fn evenly(stretch: &[TraceChunk]) -> Vec<TraceChunk> {
    let (first, last) = span(stretch);
    let gap = (last - first).0 / (tokens_in(stretch) - 1.0).max(1.0);
    let kinds = stretch.iter().flat_map(|chunk| std::iter::repeat_n(chunk.1, chunk.2.0 as usize));
    let at = |index: usize| (first + Millis(gap * index as f64)).rounded();
    kinds.enumerate().map(|(index, kind)| TraceChunk(at(index), kind, TokenCount(1), 1)).collect()
}
