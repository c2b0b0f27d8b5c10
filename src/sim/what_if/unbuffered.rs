//! When the events of a buffered stream were probably made.
//!
//! No gap tells for sure where a burst ends, so nothing here turns on a threshold: a read belongs to a burst by
//! degrees, and a read that comes a moment sooner or later moves the estimate only a little.

use crate::report::TraceChunk;
use crate::units::{Millis, TokenCount};

/// A browser may hand a burst over in several reads. The more events a read has, the surer it is that they were
/// held, and the longer the gap before it may be. These are that gap for each event, and at most.
const SPLIT_MS: (f64, f64) = (10.0, 200.0);
/// How far apart the tokens must have arrived, on average, for their pace to be the model's and not the link's.
/// These are that time for each event in a read, and at most.
const TELLING_SPREAD_MS: (f64, f64) = (30.0, 100.0);

/// What is left of a burst, from one of its reads on.
#[derive(Clone, Copy)]
struct Rest {
    tokens: f64,
    end: f64,
}

fn tokens(read: &TraceChunk) -> f64 {
    f64::from(read.2.0)
}

fn events(read: &TraceChunk) -> u32 {
    read.3.clamp(1, read.2.0)
}

fn scaled((each, most): (f64, f64), events: f64) -> f64 {
    (each * events).min(most)
}

fn rests(reads: &[TraceChunk]) -> Vec<Rest> {
    let mut rests: Vec<_> = reads.iter().map(|read| Rest { tokens: tokens(read), end: read.0.0 }).collect();
    for (index, pair) in reads.windows(2).enumerate().rev() {
        let gap = (pair[1].0 - pair[0].0).0;
        let belonging = (1.0 - gap / scaled(SPLIT_MS, events(&pair[1]).into())).max(0.0);
        let next = rests[index + 1];
        rests[index].tokens += belonging * next.tokens;
        rests[index].end += belonging * (next.end - pair[0].0.0);
    }
    rests
}

/// The model's time for a token, and how far the arrivals show it: from 0, for a lone burst, to 1.
fn pace(reads: &[TraceChunk]) -> (f64, f64) {
    let (total, last) = (reads.iter().map(tokens).sum::<f64>(), reads[reads.len() - 1].0);
    let (mut so_far, mut time_left, mut tokens_left, mut spread) = (0.0, 0.0, 0.0, 0.0);
    for pair in reads.windows(2) {
        so_far += tokens(&pair[0]);
        // The longer the silence after a read, the surer it is that all the model had made was out.
        let silence = (pair[1].0 - pair[0].0).0;
        time_left += silence * (last - pair[0].0).0;
        tokens_left += silence * (total - so_far);
        spread += silence * 2.0 * (so_far / total) * (1.0 - so_far / total);
    }
    let events_a_read = reads.iter().map(|read| f64::from(events(read))).sum::<f64>() / reads.len() as f64;
    let certainty = (spread / scaled(TELLING_SPREAD_MS, events_a_read)).min(1.0);
    (if tokens_left > 0.0 { time_left / tokens_left } else { 0.0 }, certainty * certainty)
}

/// When the model began. The first burst is dated back at the pace of the rest. Where they show none, the best
/// case stands in: a burst that holds most of the stream began at `earliest`.
fn start(reads: &[TraceChunk], first: Rest, earliest: f64) -> f64 {
    let half = reads.iter().map(tokens).sum::<f64>() / 2.0;
    let best_case_ms = (first.end - earliest) / first.tokens.max(half);
    let (token_ms, certainty) = pace(reads);
    let making = first.tokens * (certainty * token_ms + (1.0 - certainty) * best_case_ms);
    (first.end - making).min(reads[0].0.0).max(earliest)
}

/// Spreads each burst over the silence before it. Without `earliest`, the first read stays where it is. `reads` is
/// not empty, and each has a token.
pub fn unbuffered(reads: &[TraceChunk], earliest: Option<Millis>) -> Vec<TraceChunk> {
    let rests = rests(reads);
    let mut previous = earliest.map_or(reads[0].0.0, |earliest| start(reads, rests[0], earliest.0));
    let mut made = Vec::new();
    for (read, rest) in reads.iter().zip(rests) {
        let &TraceChunk(arrived, kind, TokenCount(in_read), _) = read;
        let token_ms = ((rest.end - previous) / rest.tokens).min((arrived.0 - previous) / tokens(read));
        let count = events(read);
        for event in 0..count {
            let in_event = in_read / count + u32::from(event < in_read % count);
            previous += token_ms.max(0.0) * f64::from(in_event);
            made.push(TraceChunk(Millis(previous).rounded(), kind, TokenCount(in_event), 1));
        }
    }
    made
}
