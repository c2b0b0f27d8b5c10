//! The part of a report that statistics read. It is lenient where stored reports differ from fresh ones:
//! no trace, fields of a later release, nulls that a pipeline dropped. It is strict about what it does read.

use super::amount::{Amount, KnownSchema, LARGEST};
use crate::report::{self, FindingCode, Format, Outcome, Phase, Report, Role, TokenSource, Wait};
use crate::units::{Millis, TokenCount};
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a report")]
pub struct SavedReport {
    #[serde(rename = "schema")]
    _schema: KnownSchema,
    pub(super) version: Option<String>,
    pub(super) started_at: Amount,
    #[serde(default)]
    pub(super) labels: BTreeMap<String, String>,
    pub(super) simulated: bool,
    turn: Option<Turn>,
    pub(super) outcome: Outcome,
    gave_up: Option<bool>,
    pub(super) error_kind: Option<String>,
    pub(super) request: Request,
    pub(super) timing: Timing,
    pub(super) tokens: Tokens,
    pub(super) speed: Speed,
    pub(super) screen: Option<Screen>,
    diagnosis: Option<Diagnosis>,
    network: Option<Network>,
    pub(super) page: Page,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
struct Turn {
    role: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Request {
    pub url: Option<String>,
    pub model: Option<String>,
    pub requested_model: Option<String>,
    pub format: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Timing {
    user_action_ms: Option<f64>,
    pub visible_latency_ms: Option<Amount>,
    pub visible_unavailable: Option<String>,
    pub first_answer_ms: Option<Amount>,
    pub first_visible_ms: Option<Amount>,
    pub last_visible_ms: Option<Amount>,
    pub first_output_ms: Option<Amount>,
    pub last_output_ms: Option<Amount>,
    pub end_ms: Option<Amount>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Tokens {
    pub source: TokenSource,
    pub output: Option<Amount>,
    pub prompt: Option<Amount>,
    pub provider: Option<ProviderTokens>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct ProviderTokens {
    pub input: Option<Amount>,
    pub cached_input: Option<Amount>,
    pub cache_write: Option<Amount>,
    pub total_input: Option<Amount>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Speed {
    pub tokens_per_second: Option<Amount>,
    pub inter_token_ms: Option<Amount>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Page {
    pub hidden: bool,
    pub time_zone: Option<String>,
    pub visit: Option<String>,
    pub sample_rate: Option<Amount>,
    pub device: Option<String>,
    pub browser: Option<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Screen {
    pub updates: Option<Amount>,
    pub gap_ms: Option<Median>,
    pub tokens_per_second: Option<Amount>,
    pub lag_ms: Option<Median>,
    pub longest_freeze_ms: Option<Amount>,
    pub flickers: Option<Amount>,
    pub layout_shift: Option<Amount>,
    pub offscreen_ms: Option<Amount>,
    pub input_delay_ms: Option<Amount>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Median {
    pub p50: Amount,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
struct Diagnosis {
    #[serde(default)]
    phases: Vec<PhaseDuration>,
    #[serde(default)]
    findings: Vec<Finding>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
struct Finding {
    code: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct Network {
    server_timing: Option<Vec<BackendStep>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct BackendStep {
    name: String,
    /// A server may send any number, and that must not cost the report.
    duration_ms: f64,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
struct PhaseDuration {
    name: String,
    duration_ms: Amount,
}

impl Timing {
    /// From the user's action to the request: zero where there was no action.
    pub fn before_request_ms(&self) -> f64 {
        self.user_action_ms.filter(|at| (-LARGEST..0.0).contains(at)).map_or(0.0, |at| -at)
    }
}

impl SavedReport {
    pub(super) fn role(&self) -> Option<Role> {
        known(self.turn.as_ref()?.role.as_ref()?)
    }

    /// A report of 0.1 does not say.
    pub(super) fn gave_up(&self) -> bool {
        let timing = &self.timing;
        let wait = Wait {
            outcome: self.outcome,
            was_shown: timing.first_visible_ms.or(timing.visible_latency_ms).is_some(),
            has_answer: timing.first_answer_ms.is_some(),
            visible_unavailable: timing.visible_unavailable.as_deref().and_then(known),
        };
        self.gave_up.unwrap_or(wait.was_given_up())
    }

    pub(super) fn known_phases(&self) -> impl Iterator<Item = (Phase, f64)> {
        let phases = self.diagnosis.iter().flat_map(|diagnosis| &diagnosis.phases);
        phases.filter_map(|phase| Some((known(&phase.name)?, phase.duration_ms.0)))
    }

    pub(super) fn known_findings(&self) -> BTreeSet<FindingCode> {
        let findings = self.diagnosis.iter().flat_map(|diagnosis| &diagnosis.findings);
        findings.filter_map(|finding| known(&finding.code)).collect()
    }

    /// A step that ran several times took their sum.
    pub(super) fn backend_steps(&self) -> BTreeMap<&str, f64> {
        let mut steps = BTreeMap::new();
        for step in self.network.iter().flat_map(|network| network.server_timing.iter().flatten()) {
            // As a key, that name would replace the prototype of a summary's `backendSteps`.
            if (0.0..=LARGEST).contains(&step.duration_ms) && step.name != "__proto__" {
                *steps.entry(&step.name[..]).or_default() += step.duration_ms;
            }
        }
        steps
    }

    /// Our own count where the request could be read, and otherwise the provider's.
    pub(super) fn prompt_tokens(&self) -> Option<f64> {
        self.tokens.prompt.map(f64::from).or_else(|| self.provider_input())
    }

    pub(super) fn cached_prompt_share(&self) -> Option<f64> {
        let (cached, input) = (self.tokens.provider?.cached_input?.0, self.provider_input()?);
        (input >= 1.0).then(|| (cached / input).min(1.0))
    }

    /// A report of 0.1 has no total.
    fn provider_input(&self) -> Option<f64> {
        let usage = self.tokens.provider?;
        let [input, cached_input, cache_write] = [usage.input, usage.cached_input, usage.cache_write]
            .map(|tokens| tokens.map(|tokens| TokenCount(tokens.0 as u32)));
        let parts = report::ProviderTokens { input, cached_input, cache_write, ..Default::default() };
        let format = self.request.format.as_deref().and_then(known).unwrap_or(Format::Unknown);
        let added_up = || Some(parts.with_totals(format, TokenCount(0)).total_input?.0.into());
        usage.total_input.map(f64::from).or_else(added_up)
    }
}

/// A later release may have codes that this one does not know.
fn known<Code: DeserializeOwned>(name: &str) -> Option<Code> {
    Code::deserialize(StrDeserializer::<Error>::new(name)).ok()
}

/// The name that a unit variant has in JSON.
fn json_name(variant: impl Serialize) -> String {
    struct Name<T>(T);
    impl<T: Serialize> fmt::Display for Name<T> {
        fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            self.0.serialize(formatter)
        }
    }
    Name(variant).to_string()
}

impl From<&Report> for SavedReport {
    fn from(report: &Report) -> Self {
        let time = |moment: Option<Millis>| moment.map(|moment| Amount(moment.0));
        let count = |tokens: Option<TokenCount>| tokens.map(|tokens| Amount(tokens.0.into()));
        let phase = |phase: &report::PhaseDuration| PhaseDuration {
            name: json_name(phase.name),
            duration_ms: Amount(phase.duration_ms.0),
        };
        let finding = |finding: &report::Finding| Finding { code: json_name(finding.code) };
        let step = |step: &report::ServerTimingEntry| BackendStep {
            name: step.name.clone(),
            duration_ms: step.duration_ms.0,
        };
        let Report { diagnosis, network, request, timing, tokens, speed, page, .. } = report;
        Self {
            _schema: KnownSchema,
            version: Some(report.version.clone()),
            turn: report.turn.as_ref().map(|turn| Turn { role: turn.role.map(json_name) }),
            started_at: Amount(report.started_at),
            labels: report.labels.iter().map(|(name, value)| (name.to_owned(), value.clone())).collect(),
            simulated: report.simulated,
            outcome: report.outcome,
            gave_up: Some(report.gave_up),
            error_kind: report.error_kind.map(json_name),
            request: Request {
                url: request.url.clone(),
                model: request.model.clone(),
                requested_model: request.requested_model.clone(),
                format: Some(json_name(request.format)),
            },
            timing: Timing {
                user_action_ms: timing.user_action_ms.map(|moment| moment.0),
                visible_latency_ms: time(timing.visible_latency_ms),
                visible_unavailable: timing.visible_unavailable.map(json_name),
                first_answer_ms: time(timing.first_answer_ms),
                first_visible_ms: time(timing.first_visible_ms),
                last_visible_ms: time(timing.last_visible_ms),
                first_output_ms: time(timing.first_output_ms),
                last_output_ms: time(timing.last_output_ms),
                end_ms: time(timing.end_ms),
            },
            tokens: Tokens {
                source: tokens.source,
                output: count(tokens.output),
                prompt: count(tokens.prompt),
                provider: tokens.provider.map(|usage| ProviderTokens {
                    input: count(usage.input),
                    cached_input: count(usage.cached_input),
                    cache_write: count(usage.cache_write),
                    total_input: count(usage.total_input),
                }),
            },
            speed: Speed {
                tokens_per_second: speed.tokens_per_second.map(Amount),
                inter_token_ms: time(speed.inter_token_ms),
            },
            screen: report.screen.as_ref().map(Screen::from),
            diagnosis: Some(Diagnosis {
                phases: diagnosis.phases.iter().map(phase).collect(),
                findings: diagnosis.findings.iter().map(finding).collect(),
            }),
            network: Some(Network {
                server_timing: network.server_timing.as_ref().map(|steps| steps.iter().map(step).collect()),
            }),
            page: Page {
                hidden: page.hidden,
                time_zone: page.time_zone.clone(),
                visit: Some(page.visit.clone()),
                sample_rate: Some(Amount(page.sample_rate)),
                device: page.device.map(json_name),
                browser: page.browser.map(json_name),
            },
        }
    }
}

impl From<&report::Screen> for Screen {
    fn from(screen: &report::Screen) -> Self {
        Self {
            updates: Some(Amount(screen.updates.into())),
            gap_ms: screen.gap_ms.map(|gaps| Median { p50: Amount(gaps.p50.0) }),
            tokens_per_second: screen.tokens_per_second.map(Amount),
            lag_ms: screen.lag_ms.map(|lag| Median { p50: Amount(lag.p50.0) }),
            longest_freeze_ms: Some(Amount(screen.longest_freeze_ms.0)),
            flickers: Some(Amount(screen.flickers.into())),
            layout_shift: screen.layout_shift.map(Amount),
            offscreen_ms: Some(Amount(screen.offscreen_ms.0)),
            input_delay_ms: screen.input_delay_ms.map(|delay| Amount(delay.0)),
        }
    }
}
