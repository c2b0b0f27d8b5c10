//! Whether output came steadily or in clumps, and what made the clumps.

use super::chunks::{Chunk, generation_rate, span, total_events, total_tokens};
use super::main_thread::MainThread;
use crate::report::{Delivery, ServerTimings};
use crate::units::Millis;

/// A browser may hand one burst over as several reads, within about a frame.
const BURST_SPAN: Millis = Millis(16.0);
/// The shortest pause that a person sees as one: four frames.
const SILENCE: Millis = Millis(66.0);
const CLUMP_EVENTS: u32 = 4;
/// A stream that is all one burst may just be short and fast, unless it is this long.
const LONE_CLUMP_EVENTS: u32 = 16;
/// What comes sooner than this was there already, as a replay is, and nothing had the time to hold it.
const SHORTEST_FIRST_HOLD: Millis = Millis(250.0);
const BATCH_TOKENS_AN_EVENT: u32 = 8;

/// A content filter lets each block out an event at a time, but much faster than it filled. It takes several
/// such blocks to tell that from a stall.
const BLOCK_SILENCE_FACTOR: f64 = 3.0;
const FEWEST_BLOCKS: usize = 3;

/// Speculative decoding sends the few tokens that each step accepted together.
const LONGEST_STEP_MS: f64 = 300.0;
const MOST_EVENTS_IN_A_STEP: u32 = 10;
const MOST_EVENTS_IN_A_DECLARED_STEP: u32 = 20;
const FEWEST_STEPS: usize = 5;

/// Text that comes this many times faster than the server says that it wrote it was held somewhere.
const MOST_SPEED_OVER_SERVER: f64 = 2.5;

#[derive(Clone, Copy)]
struct Burst {
    at: Millis,
    until: Millis,
    /// Since the burst before, or since the request.
    silence: Millis,
    events: u32,
}

pub struct Context<'a> {
    pub main_thread: &'a MainThread,
    pub server: Option<ServerTimings>,
    pub is_speculative: bool,
    /// A transcript comes in clumps by itself, between the pieces of its sound.
    pub is_spoken: bool,
}

pub struct Pattern {
    pub delivery: Delivery,
    /// Most events came many at once, after a silence.
    pub is_clumped: bool,
    /// All of it was held, and then came at the speed of the link.
    pub was_held_whole: bool,
    pub bursts: usize,
    pub first_burst_until: Millis,
    pub events: u32,
    pub longest_silence: Millis,
}

/// A chunk joins the burst before it where `joins` says so.
fn group(chunks: &[Chunk], joins: fn(&Burst, &Chunk) -> bool) -> Vec<Burst> {
    let mut bursts: Vec<Burst> = Vec::new();
    for (index, chunk) in chunks.iter().enumerate().filter(|(_, chunk)| !chunk.is_excused) {
        match bursts.last_mut() {
            Some(burst) if joins(burst, chunk) => {
                burst.until = chunk.at;
                burst.events = burst.events.saturating_add(chunk.events);
            }
            _ => {
                let silence = if index > 0 { chunk.gap.unwrap_or_default() } else { chunk.at };
                bursts.push(Burst { at: chunk.at, until: chunk.at, silence, events: chunk.events });
            }
        }
    }
    bursts
}

fn bursts(chunks: &[Chunk]) -> Vec<Burst> {
    let runs = group(chunks, |run, chunk| chunk.at - run.until < SILENCE);
    let is_block = |run: &&Burst| {
        let took = run.until - run.at;
        run.events >= CLUMP_EVENTS
            && took.0 <= BURST_SPAN.0 * f64::from(run.events - 1)
            && took.0 * BLOCK_SILENCE_FACTOR <= run.silence.0
    };
    let blocks = runs.iter().filter(is_block).count();
    if blocks >= FEWEST_BLOCKS && blocks * 3 >= runs.len() * 2 {
        return runs;
    }
    group(chunks, |burst, chunk| chunk.at - burst.at <= BURST_SPAN)
}

/// Every stream starts after a silence, so its first burst is judged by what follows it.
fn is_clump(bursts: &[Burst], index: usize) -> bool {
    let is_heavy = |burst: &Burst| burst.events >= CLUMP_EVENTS;
    let burst = &bursts[index];
    match (index, bursts) {
        (0, [_]) => burst.events >= LONE_CLUMP_EVENTS && burst.silence >= SHORTEST_FIRST_HOLD,
        (0, [_, rest @ ..]) => {
            let is_told = rest.len() >= 3 || burst.silence < SHORTEST_FIRST_HOLD;
            let flows_on = is_told && !rest.iter().take(3).any(is_heavy);
            is_heavy(burst) && rest[0].silence >= SILENCE && !flows_on
        }
        _ => is_heavy(burst) && burst.silence >= SILENCE,
    }
}

/// A server writes whole events. Reads that nearly all end inside one were cut to size by something else.
fn is_cut_to_size(chunks: &[Chunk]) -> bool {
    let cut = chunks.iter().filter(|chunk| chunk.ends_inside_event).count();
    cut >= 2 && cut * 4 >= (chunks.len() - 1) * 3
}

fn was_held_whole(chunks: &[Chunk], server: Option<ServerTimings>) -> bool {
    let Some(first) = chunks.first().filter(|_| total_tokens(chunks).0 >= LONE_CLUMP_EVENTS) else {
        return false;
    };
    match generation_rate(chunks).zip(server.and_then(|server| server.tokens_per_second)) {
        Some((ours, its)) => ours > its * MOST_SPEED_OVER_SERVER,
        None => {
            is_cut_to_size(chunks)
                && total_events(chunks) as usize / 2 >= chunks.len()
                && span(chunks).0 * 3.0 <= first.at.0
        }
    }
}

/// A timer or a buffer gives clumps of much the same size, but a step often accepts only a token or two.
fn are_decoding_steps(chunks: &[Chunk], bursts: &[Burst], is_declared: bool) -> bool {
    let largest = bursts.iter().map(|burst| burst.events).max().unwrap_or(0);
    let small = bursts.iter().skip(1).rev().skip(1).filter(|burst| burst.events * 2 <= largest).count();
    let sizes_fit = if is_declared {
        largest <= MOST_EVENTS_IN_A_DECLARED_STEP
    } else {
        largest <= MOST_EVENTS_IN_A_STEP && small * 6 >= bursts.len()
    };
    sizes_fit
        && bursts.len() >= FEWEST_STEPS
        && span(chunks).0 <= LONGEST_STEP_MS * bursts.len() as f64
        && !is_cut_to_size(chunks)
}

pub fn pattern(chunks: &[Chunk], context: &Context) -> Pattern {
    let was_held_whole = was_held_whole(chunks, context.server);
    let mut bursts = if was_held_whole { group(chunks, |_, _| true) } else { bursts(chunks) };
    // Nothing can have held an answer for longer than the server took to write it.
    if let ([only], Some(took)) = (&mut bursts[..], context.server.and_then(|server| server.generation_ms)) {
        only.silence = only.silence.min(took);
    }
    let (mut events, mut clumped, mut by_page, mut unwatched) = (0, 0, 0, 0);
    let mut longest_silence = Millis::ZERO;
    for (index, burst) in bursts.iter().enumerate() {
        events += burst.events;
        if is_clump(&bursts, index) {
            clumped += burst.events;
            longest_silence = longest_silence.max(burst.silence);
            match context.main_thread.was_blocked(burst.at - burst.silence, burst.at) {
                Some(true) => by_page += burst.events,
                Some(false) => {}
                None => unwatched += burst.events,
            }
        }
    }
    let is_by_page = by_page > clumped / 2;
    let is_clumped =
        clumped > events / 2 && (is_by_page || !are_decoding_steps(chunks, &bursts, context.is_speculative));
    let pauses = bursts.iter().filter(|burst| burst.silence >= SILENCE).count();
    let tokens_an_event = total_tokens(chunks).0 / total_events(chunks).max(1);
    let delivery = match is_clumped {
        true if is_by_page => Delivery::MainThread,
        true if by_page + unwatched > clumped / 2 || context.is_spoken => Delivery::Unknown,
        true => Delivery::Buffered,
        false if tokens_an_event >= BATCH_TOKENS_AN_EVENT && pauses > bursts.len() / 2 => Delivery::Batched,
        false if bursts.len() < 2 => Delivery::Unknown,
        false => Delivery::Smooth,
    };
    Pattern {
        delivery,
        is_clumped,
        was_held_whole,
        bursts: bursts.len(),
        first_burst_until: bursts.first().map_or(Millis::ZERO, |burst| burst.until),
        events,
        longest_silence,
    }
}
