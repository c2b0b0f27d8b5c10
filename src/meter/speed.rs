//! Tokens a second, and the reasons not to give a figure.

use super::chunks::{Chunk, answer_after, generation_rate, span, total_tokens};
use super::delivery::Pattern;
use super::findings::LARGE_PART;
use super::generation::frozen_time;
use super::late_reads::cut_late_ends;
use super::main_thread::MainThread;
use super::scales::{FEWEST_ARRIVALS, HALT, PAUSE, is_most};
use super::second_opinion::{SecondOpinion, had_time_for};
use crate::report::{Formulas, Speed, SpeedMethod, SpeedUnavailable};
use crate::units::{Millis, TokenCount};

/// Where a backlog took most of the gaps, at least this many must be left.
const FEWEST_GAPS_LEFT: usize = 8;

pub struct Context<'a> {
    pub pattern: &'a Pattern,
    pub opinion: &'a SecondOpinion,
    pub main_thread: &'a MainThread,
    /// A read takes all that has come, where a message waits its turn.
    pub reads_bytes: bool,
    /// The first frame, even an empty one.
    pub first_event: Option<Millis>,
    pub end: Option<Millis>,
}

fn last_80_percent(chunks: &[Chunk]) -> &[Chunk] {
    answer_after(chunks, 1)
}

fn gaps(chunks: &[Chunk]) -> usize {
    chunks.iter().filter(|chunk| chunk.gap.is_some()).count()
}

fn second_half_ratio(chunks: &[Chunk]) -> Option<f64> {
    let half = total_tokens(chunks).0.div_ceil(2);
    let mut seen = TokenCount(0);
    let middle = chunks.iter().position(|chunk| {
        seen = seen + chunk.tokens;
        seen.0 >= half
    })?;
    Some(generation_rate(chunks.get(middle..)?)? / generation_rate(chunks.get(..=middle)?)?)
}

/// The chunks with only those gaps that a rate can rest on.
fn timed(chunks: &[Chunk], context: &Context) -> Vec<Chunk> {
    let mut timed = chunks.to_vec();
    if context.pattern.is_clumped {
        // The whole of the first burst was written before any of it came.
        let first_burst = timed.iter_mut().take_while(|chunk| chunk.at <= context.pattern.first_burst_until);
        first_burst.for_each(|chunk| chunk.gap = None);
    }
    cut_late_ends(&mut timed, context.main_thread, context.reads_bytes);
    timed
}

/// A halt is a stall to the user either way. But if the model reasoned in it, it is no part of the rate.
fn may_halt_to_reason(measured: &[Chunk], chunks: &[Chunk], opinion: &SecondOpinion) -> bool {
    let halts = |chunk: &Chunk| chunk.gap > Some(HALT);
    if opinion.hidden_tokens.0 == 0 || !measured.iter().skip(1).any(halts) {
        return false;
    }
    let mut flowing = measured.to_vec();
    flowing.iter_mut().filter(|chunk| halts(chunk)).for_each(|chunk| chunk.gap = None);
    !had_time_for(opinion.hidden_tokens, answer_after(chunks, 0), generation_rate(&flowing))
}

/// One late read changes the rate of a brief span, so there its two halves must agree.
fn is_long_enough(measured: &[Chunk]) -> bool {
    let is_even =
        || second_half_ratio(measured).is_some_and(|ratio| ratio.min(1.0 / ratio) >= 1.0 - LARGE_PART);
    total_tokens(measured).0 as usize >= FEWEST_ARRIVALS && (span(measured) >= PAUSE || is_even())
}

fn headline(chunks: &[Chunk], measured: &[Chunk], context: &Context) -> Result<f64, SpeedUnavailable> {
    let pattern = context.pattern;
    let first_at = measured.first().map(|chunk| chunk.at);
    let arrived = chunks.iter().filter(|chunk| Some(chunk.at) > first_at);
    let had_gaps = arrived.filter(|chunk| chunk.gap.is_some() || chunk.is_excused).count();
    let left = gaps(measured);
    // Messages wait their turn, so on a thread that was mostly held even the rest may have come at the page's pace.
    let is_rest_enough = context.reads_bytes && left >= FEWEST_GAPS_LEFT;
    match measured.len() {
        0 => Err(SpeedUnavailable::NoOutput),
        1 => Err(SpeedUnavailable::OneChunk),
        _ if context.opinion.mismatch.is_some() => Err(SpeedUnavailable::CountMismatch),
        _ if pattern.is_clumped && pattern.bursts < FEWEST_ARRIVALS => Err(SpeedUnavailable::Buffered),
        _ if !is_rest_enough && is_most(had_gaps.saturating_sub(left) as f64, had_gaps as f64) => {
            Err(SpeedUnavailable::Buffered)
        }
        _ if may_halt_to_reason(measured, chunks, context.opinion) => Err(SpeedUnavailable::HiddenReasoning),
        _ if left == 0 && chunks.last().map(|chunk| chunk.at) != first_at => Err(SpeedUnavailable::OneChunk),
        _ => generation_rate(measured).filter(|_| is_long_enough(measured)).ok_or(SpeedUnavailable::TooShort),
    }
}

/// Other tools take the whole time, whatever went on in it.
fn formulas(timed: &[Chunk], context: &Context, was_frozen: bool) -> Option<Formulas> {
    let (first, last) = (timed.first()?.at, timed.last()?.at);
    let over = |tokens: TokenCount, span| tokens.per_second(span).filter(|_| !was_frozen);
    let tokens = total_tokens(timed);
    let all_but_one = tokens - TokenCount(1);
    Some(Formulas {
        after_first_chunk: generation_rate(timed),
        last_80_percent: generation_rate(last_80_percent(timed)),
        aiperf: over(all_but_one, last - first),
        vllm: over(all_but_one, last - context.first_event.unwrap_or(first)),
        guidellm: context.end.and_then(|end| over(tokens, end)),
        ai_sdk: context.end.and_then(|end| over(tokens, end - first)),
    })
}

pub fn speed(chunks: &[Chunk], context: &Context) -> Speed {
    let timed = timed(chunks, context);
    let (method, measured) = match last_80_percent(&timed) {
        tail @ [_, ..] if context.opinion.hides_reasoning => (SpeedMethod::Last80Percent, tail),
        _ => (SpeedMethod::AfterFirstChunk, &timed[..]),
    };
    let headline = headline(chunks, measured, context);
    let rate = headline.ok();
    let last_at = chunks.last().map_or(Millis::ZERO, |chunk| chunk.at);
    let was_frozen =
        frozen_time(context.main_thread, Millis::ZERO, context.end.unwrap_or(last_at)) > Millis::ZERO;
    let is_sound = !was_frozen && context.opinion.mismatch.is_none();
    Speed {
        tokens_per_second: rate,
        inter_token_ms: rate.map(|rate| Millis(1000.0 / rate)),
        end_to_end_tokens_per_second: total_tokens(chunks).per_second(last_at).filter(|_| is_sound),
        second_half_ratio: rate.and_then(|_| second_half_ratio(&timed)),
        unavailable: headline.err(),
        method,
        formulas: rate.and_then(|_| formulas(&timed, context, was_frozen)).unwrap_or_default(),
    }
}
