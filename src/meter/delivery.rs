//! Whether output came steadily or in clumps, and what made the clumps.

use super::chunks::{Chunk, total_tokens};
use super::main_thread::MainThread;
use crate::report::Delivery;
use crate::units::Millis;

/// A browser may hand one burst over as several reads, within about a frame.
const BURST_SPAN: Millis = Millis(16.0);
/// The shortest pause that a person sees as one: four frames.
const SILENCE: Millis = Millis(66.0);
/// Speculative decoding sends two or three events at once by itself.
const CLUMP_EVENTS: u32 = 4;
/// A stream that is all one burst may just be short and fast, unless it is this long.
const LONE_CLUMP_EVENTS: u32 = 16;
const BATCH_TOKENS_AN_EVENT: u32 = 8;

#[derive(Clone, Copy)]
struct Burst {
    at: Millis,
    /// Since the burst before, or since the request.
    silence: Millis,
    chunks: usize,
    events: u32,
}

pub struct Pattern {
    pub delivery: Delivery,
    /// Most events came many at once, after a silence.
    pub is_clumped: bool,
    pub bursts: usize,
    pub first_burst_chunks: usize,
    pub events: u32,
    pub longest_silence: Millis,
}

fn bursts(chunks: &[Chunk]) -> Vec<Burst> {
    let mut bursts: Vec<Burst> = Vec::new();
    for chunk in chunks {
        match bursts.last_mut() {
            Some(burst) if chunk.at - burst.at <= BURST_SPAN => {
                burst.chunks += 1;
                burst.events = burst.events.saturating_add(chunk.events);
            }
            before => {
                let silence = if before.is_some() { chunk.gap.unwrap_or_default() } else { chunk.at };
                bursts.push(Burst { at: chunk.at, silence, chunks: 1, events: chunk.events });
            }
        }
    }
    bursts
}

/// Every stream starts after a silence, so its first burst is judged by what follows it.
fn is_clump(bursts: &[Burst], index: usize, burst: &Burst) -> bool {
    match (index, bursts.get(1)) {
        (0, None) => burst.events >= LONE_CLUMP_EVENTS && burst.silence >= SILENCE,
        (0, Some(next)) => burst.events >= CLUMP_EVENTS && next.silence >= SILENCE,
        _ => burst.events >= CLUMP_EVENTS && burst.silence >= SILENCE,
    }
}

pub fn pattern(chunks: &[Chunk], main_thread: &MainThread) -> Pattern {
    let bursts = bursts(chunks);
    let (mut events, mut clumped, mut by_page, mut unwatched) = (0, 0, 0, 0);
    let mut longest_silence = Millis::ZERO;
    for (index, burst) in bursts.iter().enumerate() {
        events += burst.events;
        if is_clump(&bursts, index, burst) {
            clumped += burst.events;
            longest_silence = longest_silence.max(burst.silence);
            match main_thread.was_blocked(burst.at - burst.silence, burst.at) {
                Some(true) => by_page += burst.events,
                Some(false) => {}
                None => unwatched += burst.events,
            }
        }
    }
    let is_clumped = clumped > events / 2;
    let pauses = bursts.iter().filter(|burst| burst.silence >= SILENCE).count();
    let is_batched =
        total_tokens(chunks).0 / events.max(1) >= BATCH_TOKENS_AN_EVENT && pauses > bursts.len() / 2;
    let delivery = match is_clumped {
        true if by_page > clumped / 2 => Delivery::MainThread,
        true if by_page + unwatched > clumped / 2 => Delivery::Unknown,
        true => Delivery::Buffered,
        false if is_batched => Delivery::Batched,
        false if bursts.len() < 2 => Delivery::Unknown,
        false => Delivery::Smooth,
    };
    let first_burst_chunks = bursts.first().map_or(0, |burst| burst.chunks);
    Pattern { delivery, is_clumped, bursts: bursts.len(), first_burst_chunks, events, longest_silence }
}
