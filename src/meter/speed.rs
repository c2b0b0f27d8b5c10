//! Tokens a second, and the reasons not to give a figure.

use super::chunks::{Chunk, total_tokens};
use super::delivery::Pattern;
use crate::report::{Formulas, Speed, SpeedMethod, SpeedUnavailable};
use crate::units::{Millis, TokenCount};

/// Firefox and WebKit tick in whole milliseconds, so a shorter span could be off by more than 5%.
const SHORTEST_SPAN: Millis = Millis(20.0);
/// With fewer bursts than this, the rate depends on where a buffer happened to fill.
const FEWEST_BURSTS: usize = 5;
/// How far a backlog at the start may lift the rate above that of the rest of the stream.
const MOST_LIFT_BY_BACKLOG: f64 = 1.15;
const FEWEST_BACKLOG_EVENTS: u32 = 4;

pub struct Context<'a> {
    pub pattern: &'a Pattern,
    /// The first frame, even an empty one.
    pub first_event: Option<Millis>,
    pub end: Option<Millis>,
    /// The provider reports reasoning that it did not stream.
    pub hides_reasoning: bool,
}

/// `tokens` came over `span`, where the clock can tell.
pub fn rate(tokens: TokenCount, span: Millis) -> Option<f64> {
    tokens.per_second(span).filter(|_| span >= SHORTEST_SPAN && tokens.0 > 0)
}

fn after_first(chunks: &[Chunk]) -> Option<f64> {
    let (first, rest) = chunks.split_first()?;
    rate(total_tokens(rest), rest.last()?.generating_at - first.generating_at)
}

fn answer_tail(chunks: &[Chunk]) -> &[Chunk] {
    let answers = || chunks.iter().enumerate().filter(|(_, chunk)| chunk.has_answer).map(|(index, _)| index);
    let range = answers().nth(answers().count() / 5).zip(answers().next_back());
    range.and_then(|(first, last)| chunks.get(first..=last)).unwrap_or_default()
}

fn second_half_ratio(chunks: &[Chunk]) -> Option<f64> {
    let half = total_tokens(chunks).0.div_ceil(2);
    let mut seen = TokenCount(0);
    let middle = chunks.iter().position(|chunk| {
        seen = seen + chunk.tokens;
        seen.0 >= half
    })?;
    Some(after_first(chunks.get(middle..)?)? / after_first(chunks.get(..=middle)?)?)
}

/// Only the first read is left out of the rate, but a backlog may be handed over in several.
fn starts_with_backlog(chunks: &[Chunk], pattern: &Pattern) -> bool {
    let last = pattern.first_burst_chunks.saturating_sub(1);
    let events: u32 = chunks.iter().skip(1).take(last).map(|chunk| chunk.events).sum();
    let rates = after_first(chunks).zip(chunks.get(last..).and_then(after_first));
    events >= FEWEST_BACKLOG_EVENTS && rates.is_some_and(|(all, rest)| all > rest * MOST_LIFT_BY_BACKLOG)
}

fn headline(chunks: &[Chunk], measured: &[Chunk], pattern: &Pattern) -> Result<f64, SpeedUnavailable> {
    match measured.len() {
        0 => Err(SpeedUnavailable::NoOutput),
        1 => Err(SpeedUnavailable::OneChunk),
        _ if pattern.is_clumped && pattern.bursts < FEWEST_BURSTS => Err(SpeedUnavailable::Buffered),
        _ if starts_with_backlog(chunks, pattern) => Err(SpeedUnavailable::Buffered),
        _ => after_first(measured).ok_or(SpeedUnavailable::TooShort),
    }
}

fn formulas(chunks: &[Chunk], context: &Context) -> Option<Formulas> {
    let (first, last) = (chunks.first()?.at, chunks.last()?.at);
    let tokens = total_tokens(chunks);
    let all_but_one = tokens - TokenCount(1);
    Some(Formulas {
        after_first_chunk: after_first(chunks),
        last_80_percent: after_first(answer_tail(chunks)),
        aiperf: all_but_one.per_second(last - first),
        vllm: all_but_one.per_second(last - context.first_event.unwrap_or(first)),
        guidellm: context.end.and_then(|end| tokens.per_second(end)),
        ai_sdk: context.end.and_then(|end| tokens.per_second(end - first)),
    })
}

pub fn speed(chunks: &[Chunk], context: &Context) -> Speed {
    let (method, measured) = match answer_tail(chunks) {
        tail @ [_, ..] if context.hides_reasoning => (SpeedMethod::Last80Percent, tail),
        _ => (SpeedMethod::AfterFirstChunk, chunks),
    };
    let headline = headline(chunks, measured, context.pattern);
    let rate = headline.ok();
    Speed {
        tokens_per_second: rate,
        inter_token_ms: rate.map(|rate| Millis(1000.0 / rate)),
        end_to_end_tokens_per_second: chunks.last().and_then(|last| total_tokens(chunks).per_second(last.at)),
        second_half_ratio: rate.and_then(|_| second_half_ratio(chunks)),
        unavailable: headline.err(),
        method,
        formulas: rate.and_then(|_| formulas(chunks, context)).unwrap_or_default(),
    }
}
