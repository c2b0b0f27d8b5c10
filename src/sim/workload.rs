//! What planning takes and gives.

use super::profile::Profile;
use crate::units::Millis;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Use {
    #[default]
    Chat,
    Voice,
    Agent,
    Batch,
}

/// Token counts and the tool time are for each call.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Workload {
    pub r#use: Use,
    pub answer_tokens: u32,
    pub reasoning_tokens: u32,
    /// Zero means one, here and in `concurrency`.
    pub calls: u32,
    pub concurrency: u32,
    pub tool_ms: Millis,
    pub before_request_ms: Millis,
    pub first_sentence_tokens: Option<u32>,
    pub consumer_tokens_per_second: Option<f64>,
    /// The longest total time that is of use.
    pub deadline_ms: Option<Millis>,
}

/// The wait for the first token, part by part.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Wait {
    pub round_trip_ms: Millis,
    /// Paid once: later calls use the open connection.
    pub handshake_round_trips: f64,
    pub gateway_ms: Millis,
    pub queue_ms: Millis,
    pub prefill_ms: Millis,
}

/// The wait is given whole in `ttft_ms`, or in parts in `wait`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Service {
    pub tokens_per_second: f64,
    pub ttft_ms: Millis,
    pub wait: Wait,
}

impl Service {
    pub(super) fn handshake(&self) -> Millis {
        Millis(self.wait.round_trip_ms.0 * self.wait.handshake_round_trips)
    }

    pub(super) fn wait_of_each_call(&self) -> [(PlanPhase, Millis); 5] {
        [
            (PlanPhase::RoundTrip, self.wait.round_trip_ms),
            (PlanPhase::Gateway, self.wait.gateway_ms),
            (PlanPhase::Queue, self.wait.queue_ms),
            (PlanPhase::Prefill, self.wait.prefill_ms),
            (PlanPhase::Ttft, self.ttft_ms),
        ]
    }

    pub(super) fn first_call(&self) -> Profile {
        let ttft = self.handshake() + self.wait_of_each_call().iter().map(|part| part.1).sum();
        Profile::steady(ttft.0, self.tokens_per_second)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "sim.ts"))]
pub enum PlanPhase {
    BeforeRequest,
    Handshake,
    RoundTrip,
    Gateway,
    Queue,
    Prefill,
    Ttft,
    Reasoning,
    Streaming,
    Tools,
}

impl PlanPhase {
    pub(super) fn lever(self) -> Lever {
        match self {
            Self::BeforeRequest => Lever::BeforeRequest,
            Self::Handshake | Self::RoundTrip | Self::Gateway | Self::Queue | Self::Prefill | Self::Ttft => {
                Lever::Ttft
            }
            Self::Reasoning | Self::Streaming => Lever::Rate,
            Self::Tools => Lever::Tools,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "sim.ts"))]
pub struct PlanPhaseDuration {
    pub name: PlanPhase,
    pub duration_ms: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "sim.ts"))]
pub enum DecidedBy {
    FirstAnswer,
    FirstSentence,
    Total,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "sim.ts"))]
pub enum Lever {
    Ttft,
    Rate,
    BeforeRequest,
    Tools,
}

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "sim.ts"))]
pub enum Usability {
    Good,
    Poor,
    Unusable,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "sim.ts"))]
pub enum Shortfall {
    Start,
    ConsumerWait,
    Deadline,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export, export_to = "sim.ts", rename = "PlanFigures"))]
pub struct Plan {
    /// The first call's wait for its first token.
    pub ttft_ms: f64,
    /// Until the first text of the answer, after any retrieval and reasoning.
    pub first_answer_ms: f64,
    /// Until speech could start.
    pub first_sentence_ms: f64,
    /// Until the last call has ended.
    pub total_ms: f64,
    /// How long a reader, or speech, has run out of text. Nobody follows an agent or a batch.
    pub consumer_wait_ms: Option<f64>,
    /// The moment that this use waits for.
    pub decided_by: DecidedBy,
    /// When that moment comes.
    pub deciding_ms: f64,
    /// `decidingMs` and `consumerWaitMs` together: the figure to compare two services by.
    pub waiting_ms: f64,
    /// Whether people put up with these waits; `null` for an agent or a batch with no deadline.
    pub usability: Option<Usability>,
    /// What makes it poor or unusable.
    pub shortfall: Option<Shortfall>,
    /// They add up to the total.
    pub phases: Vec<PlanPhaseDuration>,
    /// The part whose halving takes most off `waitingMs`.
    pub matters: Lever,
    /// Of that part's phases, the one that adds most to `waitingMs`.
    pub dominant_phase: Option<PlanPhase>,
    /// What half the TTFT takes off `waitingMs`.
    pub saved_by_half_ttft_ms: f64,
    /// What twice the rate takes off `waitingMs`.
    pub saved_by_double_rate_ms: f64,
}
