//! Holds our count against the provider's. A wide difference is hidden reasoning, or a stream that we misread.

use super::chunks::{Chunk, answer_after, generation_rate};
use super::scales::is_most;
use super::transcript::Transcript;
use crate::report::OutputKind::{self, Answer, Reasoning, ToolCall};
use crate::units::TokenCount;

/// How many times more tokens one tokenizer may make of English or code than another.
const TOKENIZER_SPREAD: f64 = 1.75;
/// A tokenizer that was made for a script may need this many times fewer tokens for it than ours.
const SCRIPT_SPREAD: f64 = 3.0;
/// Providers bill tokens that no stream shows: those that frame a message, and a call's name and syntax.
const FRAMING_TOKENS: f64 = 16.0;
const TOKENS_AROUND_A_CALL: f64 = 80.0;

#[derive(Default)]
pub struct SecondOpinion {
    /// Reasoning that was billed and not streamed.
    pub hidden_tokens: TokenCount,
    /// That is most of the reasoning. A short summary of it hides it as much as none does.
    pub hides_reasoning: bool,
    /// Our count and the provider's, where nothing explains their difference.
    pub mismatch: Option<(TokenCount, TokenCount)>,
}

/// Usage is final only in a stream that `is_complete`.
pub fn second_opinion(
    transcript: &Transcript,
    by_kind: [TokenCount; 3],
    chunks: &[Chunk],
    is_complete: bool,
) -> SecondOpinion {
    let usage = transcript.usage.unwrap_or_default();
    let streamed = by_kind[Reasoning as usize];
    let reasoning = usage.reasoning.unwrap_or_default();
    let mut opinion = SecondOpinion::default();
    if is_most((reasoning - streamed).0.into(), reasoning.0.into()) {
        (opinion.hidden_tokens, opinion.hides_reasoning) = (reasoning - streamed, true);
    }
    // Sound is billed as output too.
    let is_comparable = is_complete
        && transcript.first_audio_at.is_none()
        && !transcript.more_choices
        && transcript.limits.is_empty();
    let Some(billed) = usage.output.filter(|billed| is_comparable && billed.0 > 0) else { return opinion };

    let ours: TokenCount = by_kind.into_iter().sum();
    let texts = [Answer, Reasoning, ToolCall].map(|kind: OutputKind| &transcript.output.channel(kind).text);
    let count = |is: fn(&u8) -> bool| texts.iter().flat_map(|text| text.bytes()).filter(is).count() as f64;
    let (script_bytes, all_bytes) = (count(|byte| !byte.is_ascii()), count(|_| true).max(1.0));

    // Some providers leave reasoning out of their output, and some send only the last round's usage.
    let spread = TOKENIZER_SPREAD + (SCRIPT_SPREAD - TOKENIZER_SPREAD) * script_bytes / all_bytes;
    let exceeds = |ours: TokenCount, billed: TokenCount| {
        f64::from(ours.0) > f64::from(billed.0) * spread + FRAMING_TOKENS / 2.0
    };
    let has_too_many = exceeds(ours - streamed, billed)
        || (!transcript.has_unseen_work && exceeds(ours, billed + reasoning));
    if has_too_many && !transcript.has_rounds {
        opinion.mismatch = Some((ours, billed));
    }

    // At worst a tokenizer takes a digit, or a byte of another script, at a time.
    let most = f64::from(ours.0) * TOKENIZER_SPREAD
        + script_bytes
        + count(u8::is_ascii_digit)
        + FRAMING_TOKENS
        + f64::from(transcript.tool_calls) * TOKENS_AROUND_A_CALL;
    if f64::from((billed - reasoning).0) > most && !transcript.has_rounds {
        let unseen = billed - reasoning - ours;
        let rate = generation_rate(answer_after(chunks, 0));
        let may_reason = usage.reasoning.is_none() && (streamed.0 > 0 || had_time_for(unseen, chunks, rate));
        if may_reason {
            (opinion.hidden_tokens, opinion.hides_reasoning) = (unseen, true);
        } else if !transcript.has_unseen_work {
            opinion.mismatch = Some((ours, billed));
        }
    }
    opinion
}

/// Whether the model could have written most of these before the first chunk. With no rate to go by, it could.
pub fn had_time_for(tokens: TokenCount, chunks: &[Chunk], rate: Option<f64>) -> bool {
    let Some(first) = chunks.first() else { return false };
    rate.is_none_or(|rate| is_most(first.at.0, f64::from(tokens.0) * 1000.0 / rate))
}
