//! Where the time went, and what is to blame.

use crate::units::Millis;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Diagnosis {
    pub delivery: Delivery,
    pub rating: Option<Rating>,
    /// They add up to the time from the user's action to the last visible text.
    pub phases: Vec<PhaseDuration>,
    /// The longest phase before the first visible text.
    pub dominant_phase: Option<Phase>,
    pub findings: Vec<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Delivery {
    Smooth,
    Batched,
    Buffered,
    MainThread,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Rating {
    Excellent,
    Acceptable,
    Noticeable,
    Poor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Phase {
    Page,
    EarlierRequests,
    Connect,
    Server,
    Reasoning,
    Tool,
    FirstRender,
    Streaming,
    FinalRender,
}

impl Phase {
    pub const ALL: [Self; 9] = [
        Self::Page,
        Self::EarlierRequests,
        Self::Connect,
        Self::Server,
        Self::Reasoning,
        Self::Tool,
        Self::FirstRender,
        Self::Streaming,
        Self::FinalRender,
    ];
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct PhaseDuration {
    pub name: Phase,
    pub duration_ms: Millis,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Finding {
    pub code: FindingCode,
    #[cfg_attr(test, ts(type = "Record<string, number | string>"))]
    pub evidence: BTreeMap<String, Evidence>,
}

/// `docs/diagnosis.md` gives each one's evidence and remedy.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum FindingCode {
    ProxyBuffering,
    ProxyCompression,
    BusyMainThread,
    SlowRender,
    TextHeldBack,
    LongReasoning,
    ColdConnection,
    LongPrompt,
    UncachedPrompt,
    PageWork,
    Stall,
    ScreenFreeze,
    Flicker,
    LayoutShift,
    SlowInput,
    CountMismatch,
    SlowBackendStep,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Evidence {
    Number(f64),
    Text(String),
}
