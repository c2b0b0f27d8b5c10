//! The counted chunks that speed, cadence and delivery are computed from.

use super::output::Output;
use crate::report::OutputKind;
use crate::units::{Millis, TokenCount};

/// One read that completed some output.
#[derive(Debug, Clone, Copy, Default)]
pub struct Chunk {
    pub at: Millis,
    /// `at` on a clock that stands still while a tool runs.
    pub generating_at: Millis,
    /// Since the chunk before; `None` for the first, and across a tool wait.
    pub gap: Option<Millis>,
    pub tokens: TokenCount,
    pub answer_tokens: TokenCount,
    pub has_answer: bool,
    pub events: u32,
}

pub fn chunks(output: &Output, tokens: &[TokenCount]) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::new();
    let mut waits = output.tool_waits.iter().peekable();
    let mut waited = Millis::ZERO;
    for (piece, &tokens) in output.pieces.iter().zip(tokens) {
        if piece.opens_chunk {
            let mut gap = chunks.last().map(|last| piece.at - last.at);
            while let Some(wait) = waits.next_if(|wait| wait.at_ms < piece.at) {
                waited = waited + wait.duration_ms;
                gap = None;
            }
            chunks.push(Chunk { at: piece.at, generating_at: piece.at - waited, gap, ..Chunk::default() });
        }
        let Some(chunk) = chunks.last_mut() else { continue };
        chunk.tokens = chunk.tokens + tokens;
        chunk.events = chunk.events.saturating_add(piece.events);
        if piece.kind == OutputKind::Answer {
            chunk.has_answer = true;
            chunk.answer_tokens = chunk.answer_tokens + tokens;
        }
    }
    chunks
}

pub fn total_tokens(chunks: &[Chunk]) -> TokenCount {
    chunks.iter().map(|chunk| chunk.tokens).sum()
}
