//! How fast and how evenly the output came.

use super::Interval;
use crate::units::{Millis, percentile, sorted};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Speed {
    /// For this request alone, without the time to first token.
    pub tokens_per_second: Option<f64>,
    /// The inverse of the rate.
    pub inter_token_ms: Option<Millis>,
    /// With the time to first token.
    pub end_to_end_tokens_per_second: Option<f64>,
    /// The second half's rate divided by the first half's.
    pub second_half_ratio: Option<f64>,
    /// Why there is no rate.
    pub unavailable: Option<SpeedUnavailable>,
    pub method: SpeedMethod,
    pub formulas: Formulas,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum SpeedUnavailable {
    /// No output was read.
    NoOutput,
    /// All the output came in one read.
    OneChunk,
    /// The output had too few tokens, or came in too brief and uneven a span, to show a pace.
    TooShort,
    /// The text did not arrive as it was generated, so a rate would describe whatever held it.
    Buffered,
    /// Our token count disagrees with the provider's, so it cannot be trusted.
    CountMismatch,
    /// The answer halted, and reasoning that was billed but not streamed may have taken that time.
    HiddenReasoning,
    /// No bytes could be read. `screen.tokensPerSecond` has the rate at which the text was shown.
    ScreenOnly,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum SpeedMethod {
    AfterFirstChunk,
    #[serde(rename = "last-80-percent")]
    Last80Percent,
}

/// Tokens a second as other tools define it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Formulas {
    pub after_first_chunk: Option<f64>,
    pub last_80_percent: Option<f64>,
    pub aiperf: Option<f64>,
    pub vllm: Option<f64>,
    pub guidellm: Option<f64>,
    pub ai_sdk: Option<f64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Cadence {
    /// Reads that completed some output.
    pub chunks: u32,
    /// The gaps between the chunks.
    pub gap_ms: Option<Gaps>,
    pub tokens_per_chunk: Option<f64>,
    /// Gaps that are long, and far longer than the median.
    pub stalls: Vec<Interval>,
    /// How long a reader who began at the first text had nothing to read.
    pub reader_wait_ms: Option<Millis>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Gaps {
    pub p50: Millis,
    pub p90: Millis,
    pub p99: Millis,
    pub max: Millis,
}

impl Gaps {
    /// `None` with no gaps.
    pub fn of(gaps: Vec<Millis>) -> Option<Self> {
        let sorted = sorted(gaps);
        let at = |percent| percentile(&sorted, percent);
        Some(Self { p50: at(50)?, p90: at(90)?, p99: at(99)?, max: at(100)? })
    }
}
