//! The part of a report that statistics read. It is lenient where stored reports differ from fresh ones:
//! no trace, fields of a later release, nulls that a pipeline dropped. It is strict about what it does read.

use crate::report::{Outcome, Report, SCHEMA, TokenSource};
use crate::units::{Millis, TokenCount};
use serde::de::{self, Deserializer, Unexpected, Visitor};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a report")]
pub struct SavedReport {
    #[serde(rename = "schema")]
    _schema: KnownSchema,
    pub(super) started_at: Amount,
    #[serde(default)]
    pub(super) labels: BTreeMap<String, String>,
    pub(super) simulated: bool,
    pub(super) outcome: Outcome,
    pub(super) error_kind: Option<String>,
    pub(super) request: Request,
    pub(super) timing: Timing,
    pub(super) tokens: Tokens,
    pub(super) speed: Speed,
    pub(super) page: Page,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "an object")]
pub(super) struct Request {
    pub url: Option<String>,
    pub model: Option<String>,
    pub format: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub(super) struct Timing {
    pub visible_latency_ms: Option<Amount>,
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
}

impl SavedReport {
    /// Our own count where the request could be read, and otherwise the provider's.
    pub(super) fn prompt_tokens(&self) -> Option<f64> {
        self.tokens.prompt.map(f64::from).or_else(|| self.provider_input())
    }

    pub(super) fn cached_prompt_share(&self) -> Option<f64> {
        let (cached, input) = (self.tokens.provider?.cached_input?.0, self.provider_input()?);
        (input >= 1.0).then(|| (cached / input).min(1.0))
    }

    fn provider_input(&self) -> Option<f64> {
        let usage = self.tokens.provider?;
        // These two leave cached tokens out of their input count.
        let is_apart = matches!(self.request.format.as_deref(), Some("anthropic" | "bedrock"));
        Some(usage.input?.0 + usage.cached_input.filter(|_| is_apart).map_or(0.0, f64::from))
    }
}

/// A time, a count or a rate. The upper bound keeps every sum finite.
#[derive(Debug, Clone, Copy)]
pub(super) struct Amount(pub f64);

impl From<Amount> for f64 {
    fn from(amount: Amount) -> Self {
        amount.0
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_f64(AmountVisitor)
    }
}

struct AmountVisitor;

impl Visitor<'_> for AmountVisitor {
    type Value = Amount;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number from 0 to 1e15")
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Amount, E> {
        if (0.0..=1e15).contains(&value) {
            Ok(Amount(value))
        } else {
            Err(E::invalid_value(Unexpected::Float(value), &self))
        }
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Amount, E> {
        self.visit_f64(value as f64)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Amount, E> {
        self.visit_f64(value as f64)
    }
}

#[derive(Debug, Clone, Copy)]
struct KnownSchema;

impl<'de> Deserialize<'de> for KnownSchema {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Amount::deserialize(deserializer)?.0 {
            schema if schema == f64::from(SCHEMA) => Ok(Self),
            schema => {
                Err(de::Error::custom(format_args!("this release reads schema {SCHEMA}, not {schema}")))
            }
        }
    }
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
        let Report { request, timing, tokens, speed, page, .. } = report;
        Self {
            _schema: KnownSchema,
            started_at: Amount(report.started_at),
            labels: report.labels.iter().map(|(name, value)| (name.to_owned(), value.clone())).collect(),
            simulated: report.simulated,
            outcome: report.outcome,
            error_kind: report.error_kind.map(json_name),
            request: Request {
                url: request.url.clone(),
                model: request.model.clone(),
                format: Some(json_name(request.format)),
            },
            timing: Timing {
                visible_latency_ms: time(timing.visible_latency_ms),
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
                }),
            },
            speed: Speed {
                tokens_per_second: speed.tokens_per_second.map(Amount),
                inter_token_ms: time(speed.inter_token_ms),
            },
            page: Page { hidden: page.hidden, time_zone: page.time_zone.clone() },
        }
    }
}
