//! The counted chunks that speed, cadence and delivery are computed from.

use super::output::Output;
use crate::report::OutputKind;
use crate::units::{Millis, TokenCount};

/// Firefox and WebKit tick in whole milliseconds, so a shorter span could be off by more than 5%.
const SHORTEST_SPAN: Millis = Millis(20.0);

/// One read that completed some output.
#[derive(Debug, Clone, Copy, Default)]
pub struct Chunk {
    pub at: Millis,
    /// The time since the chunk before, in which this one's tokens were generated. `None` for the first chunk,
    /// and wherever that time went into something else. Every rate, gap and stall is taken from these.
    pub gap: Option<Millis>,
    /// The longest part of the gap in which no sound came either.
    pub silence: Millis,
    pub tokens: TokenCount,
    pub answer_tokens: TokenCount,
    /// By kind: it holds some.
    pub kinds: [bool; 3],
    pub events: u32,
    pub ends_inside_event: bool,
    pub is_blank: bool,
    /// It is part of a backlog that has a known cause, so it says nothing about the path.
    pub is_excused: bool,
}

impl Chunk {
    pub fn has(&self, kind: OutputKind) -> bool {
        self.kinds[kind as usize]
    }

    pub fn has_only(&self, kind: OutputKind) -> bool {
        self.has(kind) && self.kinds.iter().filter(|has| **has).count() == 1
    }

    pub fn excuse(&mut self) {
        (self.gap, self.is_excused) = (None, true);
    }
}

pub fn chunks(output: &Output, tokens: &[TokenCount]) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::new();
    for (piece, &tokens) in output.pieces.iter().zip(tokens) {
        if piece.opens_chunk {
            let gap = chunks.last().filter(|_| !piece.follows_pause).map(|last| piece.at - last.at);
            chunks.push(Chunk {
                at: piece.at,
                gap,
                silence: piece.silence,
                is_blank: true,
                ..Chunk::default()
            });
        }
        let Some(chunk) = chunks.last_mut() else { continue };
        chunk.tokens = chunk.tokens + tokens;
        chunk.events = chunk.events.saturating_add(piece.events);
        chunk.kinds[piece.kind as usize] = true;
        chunk.is_blank &= piece.is_blank;
        chunk.ends_inside_event = piece.ends_inside_event;
        if piece.kind == OutputKind::Answer {
            chunk.answer_tokens = chunk.answer_tokens + tokens;
        }
    }
    chunks
}

pub fn total_tokens(chunks: &[Chunk]) -> TokenCount {
    chunks.iter().map(|chunk| chunk.tokens).sum()
}

pub fn total_events(chunks: &[Chunk]) -> u32 {
    chunks.iter().fold(0, |events, chunk| events.saturating_add(chunk.events))
}

/// From the first chunk to the last.
pub fn span(chunks: &[Chunk]) -> Millis {
    chunks.first().zip(chunks.last()).map_or(Millis::ZERO, |(first, last)| last.at - first.at)
}

/// `tokens` came over `span`, where the clock can tell.
pub fn rate(tokens: TokenCount, span: Millis) -> Option<f64> {
    tokens.per_second(span).filter(|_| span >= SHORTEST_SPAN && tokens.0 > 0)
}

/// The tokens after the first chunk that have a gap, over the sum of those gaps.
pub fn generation_rate(chunks: &[Chunk]) -> Option<f64> {
    let (mut tokens, mut span) = (TokenCount(0), Millis::ZERO);
    for chunk in chunks.iter().skip(1) {
        if let Some(gap) = chunk.gap {
            (tokens, span) = (tokens + chunk.tokens, span + gap);
        }
    }
    rate(tokens, span.rounded())
}

/// From the answer's chunk after the first `skipped` fifths of them, to its last.
pub fn answer_after(chunks: &[Chunk], skipped: usize) -> &[Chunk] {
    let answers = || (0..chunks.len()).filter(|&index| chunks[index].has(OutputKind::Answer));
    let range = answers().nth(answers().count() * skipped / 5).zip(answers().next_back());
    range.and_then(|(first, last)| chunks.get(first..=last)).unwrap_or_default()
}
