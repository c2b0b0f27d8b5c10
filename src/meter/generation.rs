//! Takes away the gaps that were not generation, where only the whole stream shows it. Those that the stream
//! itself announces, such as a tool's, never became gaps.

use super::chunks::{Chunk, answer_after, generation_rate, span, total_events, total_tokens};
use super::late_reads::late_time;
use super::main_thread::MainThread;
use super::scales::{CLUMP_EVENTS, FEWEST_ARRIVALS, HALT, PAUSE, RUSH};
use super::second_opinion::SecondOpinion;
use crate::report::Interval;
use crate::report::OutputKind::{Reasoning, ToolCall};
use crate::units::{Millis, percentile, sorted};

/// A tool call that comes faster than this, after a much longer silence, was held back.
const HELD_CALL_MS_A_TOKEN: f64 = 2.0;

/// `server_rate` is the server's own figure.
pub fn keep_only_generation(
    chunks: &mut [Chunk],
    opinion: &SecondOpinion,
    server_rate: Option<f64>,
    frozen: &[Interval],
) {
    excuse_frozen_time(chunks, frozen);
    if opinion.hides_reasoning || reasoning_halts(chunks) {
        leave_out_summary(chunks);
    }
    leave_out_keep_alives(chunks);
    excuse_held_calls(chunks, server_rate);
    excuse_opening_backlog(chunks);
}

/// How long the page was frozen between two moments.
pub fn frozen_time(main_thread: &MainThread, start: Millis, end: Millis) -> Millis {
    let first = main_thread.frozen.partition_point(|frozen| frozen.end() <= start);
    let within = main_thread.frozen.iter().skip(first).take_while(|frozen| frozen.at_ms < end);
    within.map(|frozen| frozen.overlap(start, end)).sum()
}

fn excuse_frozen_time(chunks: &mut [Chunk], frozen: &[Interval]) {
    for frozen in frozen {
        let caught_up_at = late_time(*frozen).end();
        let first = chunks.partition_point(|chunk| chunk.at <= frozen.at_ms);
        // The first chunk after the freeze has it in its gap, however late it comes.
        for (index, chunk) in chunks.iter_mut().skip(first).enumerate() {
            if index > 0 && chunk.at > caught_up_at {
                break;
            }
            chunk.excuse();
        }
    }
}

/// Without any usage, a summary shows itself by halting again and again before an answer that does not.
fn reasoning_halts(chunks: &[Chunk]) -> bool {
    let is_halt = |chunk: &Chunk| chunk.gap > Some(HALT);
    let halts = chunks.windows(2).filter(|pair| pair[0].has_only(Reasoning) && is_halt(&pair[1])).count();
    let answer = answer_after(chunks, 0);
    halts > 1 && answer.len() >= FEWEST_ARRIVALS && !answer.iter().skip(1).any(is_halt)
}

fn leave_out_summary(chunks: &mut [Chunk]) {
    let mut follows_summary = false;
    for chunk in chunks {
        if std::mem::replace(&mut follows_summary, chunk.has_only(Reasoning)) || chunk.has(Reasoning) {
            chunk.gap = None;
        }
    }
}

/// A stall may end in a space by chance, but not twice in a row, and not with nothing after it.
fn leave_out_keep_alives(chunks: &mut [Chunk]) {
    let mut first = 0;
    for index in 0..=chunks.len() {
        let next = chunks.get(index);
        if !next.is_some_and(|chunk| chunk.is_blank && chunk.gap >= Some(HALT)) {
            if index - first > 1 || next.is_none() {
                chunks.iter_mut().take(index + 1).skip(first).for_each(|chunk| chunk.gap = None);
            }
            first = index + 1;
        }
    }
}

/// Many servers parse a whole call before they send any of it.
fn excuse_held_calls(chunks: &mut [Chunk], server_rate: Option<f64>) {
    // A read that ends inside an event was cut by the path, which may be what held it.
    let is_call = |chunk: &Chunk| chunk.has_only(ToolCall) && !chunk.ends_inside_event;
    let goes_on = |a: &Chunk, b: &Chunk| is_call(a) && is_call(b) && b.at - a.at < PAUSE;
    let mut last_at = Millis::ZERO;
    for run in chunks.chunk_by_mut(goes_on) {
        let (silence, took, tokens) = (run[0].at - last_at, span(run), total_tokens(run));
        last_at = run[0].at + took;
        let is_that_fast = generation_rate(run).zip(server_rate).is_some_and(|(ours, its)| ours < its * RUSH);
        if is_call(&run[0])
            && silence >= PAUSE.max(Millis(took.0 * RUSH))
            && tokens.0 >= CLUMP_EVENTS
            && took.0 <= f64::from(tokens.0) * HELD_CALL_MS_A_TOKEN
            && !is_that_fast
        {
            run.iter_mut().for_each(Chunk::excuse);
        }
    }
}

/// A resumed stream opens with a replay, which may be handed over in several reads.
fn excuse_opening_backlog(chunks: &mut [Chunk]) -> Option<()> {
    let start = chunks.first()?.at;
    let (opening, rest) = chunks.split_at(chunks.partition_point(|chunk| chunk.at <= start + PAUSE));
    let pace = |chunk: &Chunk| Some(Millis(chunk.gap?.0 / f64::from(chunk.tokens.0.max(1))));
    let usual = percentile(&sorted(rest.iter().filter_map(pace).collect()), 50)?;
    let is_rushed = |took: Millis, tokens: u32| took.0 * RUSH < usual.0 * f64::from(tokens);
    let last = opening.iter().rposition(|chunk| pace(chunk).is_some_and(|pace| is_rushed(pace, 1)))?;
    let backlog = &opening[1..=last];
    let is_backlog = rest.len() >= FEWEST_ARRIVALS
        && total_events(backlog) >= CLUMP_EVENTS
        && is_rushed(opening[last].at - start, total_tokens(backlog).0);
    is_backlog.then(|| chunks[..=last].iter_mut().for_each(Chunk::excuse))
}
