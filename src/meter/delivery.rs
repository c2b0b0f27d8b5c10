//! Whether output came steadily or in clumps, and what made the clumps.

use super::chunks::{Chunk, generation_rate, span, total_events, total_tokens};
use super::main_thread::MainThread;
use super::scales::{CLUMP_EVENTS, FEWEST_ARRIVALS, FRAME, PAUSE, REPEATED, RUSH, SILENCE, is_most};
use crate::report::{Delivery, ServerTimings};
use crate::units::Millis;

/// The fastest services claim about this.
const MOST_TOKENS_A_MS: f64 = 3.0;
const BATCH_TOKENS_AN_EVENT: u32 = 8;
/// Speculative decoding sends the tokens that each step accepted together. At least one step in so many
/// accepts few, which tells them from the even clumps of a timer or a buffer.
const MOST_EVENTS_IN_A_STEP: u32 = 20;
const STEPS_TO_A_SMALL_ONE: usize = 6;

#[derive(Clone, Copy)]
struct Burst {
    at: Millis,
    until: Millis,
    /// Since the burst before, or since the request.
    silence: Millis,
    events: u32,
}

impl Burst {
    /// Whether the page's own work explains the silence before it.
    fn was_blocked(&self, main_thread: &MainThread) -> Option<bool> {
        main_thread.was_blocked(self.at - self.silence, self.at)
    }
}

pub struct Context<'a> {
    pub main_thread: &'a MainThread,
    pub server: Option<ServerTimings>,
    pub headers_at: Option<Millis>,
    /// A read takes all that has come, where a message waits its turn.
    pub reads_bytes: bool,
    pub is_speculative: bool,
    /// A transcript comes in clumps by itself, between the pieces of its sound.
    pub is_spoken: bool,
}

pub struct Pattern {
    pub delivery: Delivery,
    /// Most events came many at once, after a silence.
    pub is_clumped: bool,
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

/// A browser may hand one burst over as several reads within a frame. A content filter lets each of its blocks
/// out an event at a time, but much faster than it filled. Messages that came together are given a task each,
/// so they spread over as many frames as the page needs for them.
fn bursts(chunks: &[Chunk], reads_bytes: bool) -> Vec<Burst> {
    let runs = group(chunks, |run, chunk| chunk.at - run.until < SILENCE);
    let is_rush = |run: &Burst, events_a_frame: u32| {
        let took = run.until - run.at;
        run.events >= CLUMP_EVENTS
            && took.0 * f64::from(events_a_frame) <= FRAME.0 * f64::from(run.events - 1)
            && took.0 * RUSH <= run.silence.0
    };
    let blocks = runs.iter().filter(|run| is_rush(run, 1)).count();
    let queued: u32 = runs.iter().filter(|run| is_rush(run, CLUMP_EVENTS)).map(|run| run.events).sum();
    let are_blocks = blocks >= REPEATED && is_most(blocks as f64, runs.len() as f64);
    if are_blocks || (!reads_bytes && is_most(queued.into(), total_events(chunks).into())) {
        return runs;
    }
    group(chunks, |burst, chunk| chunk.at - burst.at <= FRAME)
}

/// Every stream starts after a silence, so its first burst is judged by what follows it. What comes before a
/// pause has passed was there already, as a replay is.
fn is_clump(bursts: &[Burst], index: usize, main_thread: &MainThread) -> bool {
    let is_heavy = |burst: &Burst| burst.events >= CLUMP_EVENTS;
    let burst = &bursts[index];
    is_heavy(burst)
        && match (index, bursts) {
            (0, [_]) => burst.silence >= PAUSE,
            (0, [_, rest @ ..]) => {
                let is_told = rest.len() >= REPEATED || burst.silence < PAUSE;
                // A page that is busy drawing a replay lets the next events pile up.
                let was_held = |next: &Burst| is_heavy(next) && next.was_blocked(main_thread) != Some(true);
                let flows_on = is_told && !rest.iter().take(REPEATED).any(was_held);
                rest[0].silence >= SILENCE && !flows_on
            }
            _ => burst.silence >= SILENCE,
        }
}

/// A server writes whole events. Reads that mostly end inside one were cut to size by something else.
fn is_cut_to_size(chunks: &[Chunk]) -> bool {
    is_most(chunks.iter().filter(|chunk| chunk.ends_inside_event).count() as f64, chunks.len() as f64)
}

/// All of it may have been held, and then have come at the speed of the link.
fn is_one_burst(chunks: &[Chunk], server: Option<ServerTimings>) -> bool {
    match generation_rate(chunks).zip(server.and_then(|server| server.tokens_per_second)) {
        Some((ours, its)) => ours > its * RUSH,
        None => {
            is_cut_to_size(chunks)
                && total_events(chunks) as usize >= chunks.len() * CLUMP_EVENTS as usize
                && chunks.first().is_some_and(|first| span(chunks).0 * RUSH <= first.at.0)
        }
    }
}

/// Without the server's own clock, one burst shows a proxy only if no model could have written it so fast, or if
/// it was a single read for which even the headers were held.
fn may_be_a_fast_model(chunks: &[Chunk], context: &Context) -> bool {
    let came_whole = matches!(chunks, [only] if context.headers_at.is_some_and(|at| only.at - at <= FRAME));
    context.server.is_none()
        && !came_whole
        && f64::from(total_tokens(chunks).0) <= (span(chunks) + FRAME).0 * MOST_TOKENS_A_MS
}

fn are_decoding_steps(chunks: &[Chunk], bursts: &[Burst], is_declared: bool) -> bool {
    let largest = bursts.iter().map(|burst| burst.events).max().unwrap_or(0);
    let is_small =
        |burst: &&Burst| burst.events < CLUMP_EVENTS && !is_most(burst.events.into(), largest.into());
    let small = bursts.iter().skip(1).rev().skip(1).filter(is_small).count();
    (is_declared || small * STEPS_TO_A_SMALL_ONE >= bursts.len())
        && largest <= MOST_EVENTS_IN_A_STEP
        && bursts.len() >= FEWEST_ARRIVALS
        && span(chunks).0 <= PAUSE.0 * bursts.len() as f64
        && !is_cut_to_size(chunks)
}

pub fn pattern(chunks: &[Chunk], context: &Context) -> Pattern {
    let mut bursts = if is_one_burst(chunks, context.server) {
        group(chunks, |_, _| true)
    } else {
        bursts(chunks, context.reads_bytes)
    };
    // Nothing can have held an answer for longer than the server took to write it.
    if let ([only], Some(took)) = (&mut bursts[..], context.server.and_then(|server| server.generation_ms)) {
        only.silence = only.silence.min(took);
    }
    let (mut events, mut clumped, mut by_page, mut unwatched) = (0, 0, 0, 0);
    let mut longest_silence = Millis::ZERO;
    for (index, burst) in bursts.iter().enumerate() {
        events += burst.events;
        if is_clump(&bursts, index, context.main_thread) {
            clumped += burst.events;
            longest_silence = longest_silence.max(burst.silence);
            match burst.was_blocked(context.main_thread) {
                Some(true) => by_page += burst.events,
                Some(false) => {}
                None => unwatched += burst.events,
            }
        }
    }
    let is_by_page = is_most(by_page.into(), clumped.into());
    let is_clumped = is_most(clumped.into(), events.into())
        && (is_by_page || !are_decoding_steps(chunks, &bursts, context.is_speculative));
    let is_unclear = is_most((by_page + unwatched).into(), clumped.into())
        || context.is_spoken
        || (bursts.len() == 1 && may_be_a_fast_model(chunks, context));
    let pauses = bursts.iter().filter(|burst| burst.silence >= SILENCE).count();
    let is_batched = total_tokens(chunks).0 / total_events(chunks).max(1) >= BATCH_TOKENS_AN_EVENT
        && is_most(pauses as f64, bursts.len() as f64);
    let delivery = match is_clumped {
        true if is_by_page => Delivery::MainThread,
        true if is_unclear => Delivery::Unknown,
        true => Delivery::Buffered,
        false if is_batched => Delivery::Batched,
        false if bursts.len() <= 1 => Delivery::Unknown,
        false => Delivery::Smooth,
    };
    Pattern {
        delivery,
        is_clumped,
        bursts: bursts.len(),
        first_burst_until: bursts.first().map_or(Millis::ZERO, |burst| burst.until),
        events,
        longest_silence,
    }
}
