//! What can be played: a speed described by hand, or one that was measured.

use super::beats::{Beat, ProfileBeats};
use super::replay;
use crate::report::{OutputKind, Trace};
use crate::units::{Millis, TokenCount};
use serde::Deserialize;

/// The most tokens of one kind in a run. `js/simulate/ranges.ts` refuses more; here they are left out.
pub const MAX_TOKENS: u32 = 1_000_000;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Profile {
    pub ttft_ms: Millis,
    pub tokens_per_second: f64,
    /// Zero means one.
    pub tokens_per_chunk: u32,
    /// The gaps' standard deviation as a share of their mean, from 0 to 1.
    pub jitter: f64,
    pub seed: u32,
    pub reasoning_tokens: TokenCount,
    /// A proxy holds the stream back until it has this many bytes.
    pub buffer_bytes: u32,
    pub stalls: Vec<Stall>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Stall {
    /// Reasoning and answer together.
    pub after_tokens: TokenCount,
    /// On top of the usual gap.
    pub duration_ms: Millis,
    /// The server is running a tool.
    pub tool: bool,
}

impl Profile {
    pub fn steady(ttft_ms: f64, tokens_per_second: f64) -> Self {
        Self { ttft_ms: Millis(ttft_ms), tokens_per_second, ..Self::default() }
    }

    /// How long `tokens` take to generate.
    pub fn time_for(&self, tokens: u32) -> Millis {
        Millis(f64::from(tokens) * 1000.0 / self.tokens_per_second.max(1e-6))
    }

    /// The TTFT, then the reasoning and the answer at the rate, and the stalls that fall inside them.
    pub fn total_time(&self, answer_tokens: u32) -> Millis {
        let tokens = self.reasoning_tokens + TokenCount(answer_tokens);
        let stalls = self.stalls.iter().filter(|stall| stall.after_tokens < tokens);
        (self.ttft_ms + self.time_for(tokens.0) + stalls.map(|stall| stall.duration_ms).sum()).rounded()
    }
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    Profile(Profile),
    Trace(Trace),
}

impl Source {
    /// The length of the answer that a trace recorded.
    pub fn answer_tokens(&self) -> Option<TokenCount> {
        let Self::Trace(trace) = self else { return None };
        Some(trace.chunks.iter().filter(|chunk| chunk.1 == OutputKind::Answer).map(|chunk| chunk.2).sum())
    }

    /// The beats of a stream whose answer has `answer_tokens`.
    pub(super) fn beats(&self, answer_tokens: u32) -> Box<dyn Iterator<Item = Beat>> {
        match self {
            Self::Profile(profile) => Box::new(ProfileBeats::new(profile.clone(), answer_tokens)),
            Self::Trace(trace) => Box::new(replay::beats(trace, answer_tokens)),
        }
    }

    pub fn headers_at(&self) -> Millis {
        match self {
            Self::Profile(_) => Millis::ZERO,
            Self::Trace(trace) => trace.headers_ms.unwrap_or_default(),
        }
    }

    pub(super) fn buffer_bytes(&self) -> usize {
        match self {
            Self::Profile(profile) => profile.buffer_bytes as usize,
            Self::Trace(_) => 0,
        }
    }
}
