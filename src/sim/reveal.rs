//! The ways that a page can show an answer as it arrives.

use super::passage::Passage;
use crate::meter::SentenceEnds;
use crate::units::Millis;
use serde::Deserialize;

/// Smoothing spreads what is waiting over the last gap between arrivals, kept within these bounds.
const SHORTEST_SPREAD: Millis = Millis(250.0);
const LONGEST_SPREAD: Millis = Millis(2000.0);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reveal {
    AsItComes,
    Smoothed,
    BySentence,
    WhenComplete,
}

/// From `at` on, this many tokens are on show.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Shown {
    pub at: Millis,
    pub tokens: u32,
}

impl Reveal {
    /// Each uses only what has arrived so far, as a page must.
    pub(super) fn steps(self, arrivals: &[Shown], answer: &Passage, end: Millis) -> Vec<Shown> {
        let mut steps = match self {
            Self::AsItComes => arrivals.to_vec(),
            Self::Smoothed => smoothed(arrivals),
            Self::BySentence => by_sentence(arrivals, answer),
            Self::WhenComplete => Vec::new(),
        };
        if let Some(all) = arrivals.last()
            && steps.last().is_none_or(|last| last.tokens < all.tokens)
        {
            steps.push(Shown { at: end, tokens: all.tokens });
        }
        steps
    }
}

fn smoothed(arrivals: &[Shown]) -> Vec<Shown> {
    let mut steps: Vec<Shown> = Vec::new();
    let mut previous = Millis::ZERO;
    for (index, arrival) in arrivals.iter().enumerate() {
        let spread = (arrival.at - previous).max(SHORTEST_SPREAD).min(LONGEST_SPREAD);
        previous = arrival.at;
        let shown = steps.len() as u32;
        let waiting = arrival.tokens.saturating_sub(shown);
        let gap = Millis(spread.0 / f64::from(waiting.max(1)));
        // A lone token has nothing to be smoothed against, so it is not kept waiting.
        let mut at =
            steps.last().filter(|_| waiting > 1).map_or(arrival.at, |last| arrival.at.max(last.at + gap));
        for tokens in shown + 1..=arrival.tokens {
            if !steps.is_empty() && arrivals.get(index + 1).is_some_and(|next| at >= next.at) {
                break;
            }
            steps.push(Shown { at: at.rounded(), tokens });
            at = at + gap;
        }
    }
    steps
}

fn by_sentence(arrivals: &[Shown], answer: &Passage) -> Vec<Shown> {
    let mut sentences = SentenceEnds::default();
    let (mut steps, mut read) = (Vec::<Shown>::new(), 0);
    for arrival in arrivals {
        let mut complete = None;
        for token in read..arrival.tokens {
            for (offset, character) in answer.slice(token, token + 1).char_indices() {
                if sentences.push(character) {
                    // The space that proves a sentence over opens the next sentence's first token.
                    let opens_next = offset == 0 && character == ' ';
                    complete = Some(token + u32::from(!opens_next));
                }
            }
        }
        read = arrival.tokens;
        let is_new = |tokens: &u32| steps.last().map_or(0, |last| last.tokens) < *tokens;
        steps.extend(complete.filter(is_new).map(|tokens| Shown { at: arrival.at, tokens }));
    }
    steps
}
