//! How evenly the chunks came.

use super::chunks::Chunk;
use super::generation::frozen_time;
use super::main_thread::MainThread;
use crate::report::{Cadence, Gaps, Interval, OutputKind};
use crate::units::{Millis, TokenCount};

/// What counts as a stall, and how fast a person reads.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Thresholds {
    pub stall: Millis,
    /// A stall is also this many times the median gap, so that a slow but even stream has none.
    pub stall_factor: f64,
    pub reader_tokens_per_second: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { stall: Millis(500.0), stall_factor: 5.0, reader_tokens_per_second: 5.0 }
    }
}

/// The time that a reader who starts at the first arrival spends with nothing left to read.
pub fn reader_wait(arrivals: impl Iterator<Item = (Millis, TokenCount)>, tokens_per_second: f64) -> Millis {
    let mut waited = Millis::ZERO;
    let mut caught_up_at = None;
    for (at, tokens) in arrivals {
        let ready_at = caught_up_at.unwrap_or(at);
        waited = waited + (at - ready_at).max(Millis::ZERO);
        caught_up_at = Some(at.max(ready_at) + Millis(f64::from(tokens.0) * 1000.0 / tokens_per_second));
    }
    waited.rounded()
}

pub fn cadence(
    chunks: &[Chunk],
    first_answer: Option<Millis>,
    thresholds: Thresholds,
    main_thread: &MainThread,
) -> Cadence {
    let gap = |chunk: &Chunk| Some(Interval::between(chunk.at - chunk.gap?, chunk.at));
    let gap_ms = Gaps::of(chunks.iter().filter_map(gap).map(|gap| gap.duration_ms).collect());
    let shortest_stall =
        thresholds.stall.max(Millis(gap_ms.map_or(0.0, |gaps| gaps.p50.0) * thresholds.stall_factor));
    // While the page was blocked, text may well have been waiting for it.
    let stall = |chunk: &Chunk| {
        gap(chunk).filter(|gap| {
            chunk.silence.rounded() - main_thread.blocked(gap.at_ms, gap.end()).1 > shortest_stall
        })
    };
    let awake_at = |at: Millis| at - frozen_time(main_thread, Millis::ZERO, at);
    let tokens: TokenCount = chunks.iter().map(|chunk| chunk.tokens).sum();
    Cadence {
        chunks: chunks.len() as u32,
        gap_ms,
        tokens_per_chunk: (!chunks.is_empty()).then(|| f64::from(tokens.0) / chunks.len() as f64),
        stalls: chunks.iter().filter_map(stall).collect(),
        reader_wait_ms: first_answer.map(|start| {
            let readable = chunks.iter().filter(|chunk| chunk.has(OutputKind::Answer) && chunk.at >= start);
            reader_wait(
                readable.map(|chunk| (awake_at(chunk.at), chunk.answer_tokens)),
                thresholds.reader_tokens_per_second,
            )
        }),
    }
}
