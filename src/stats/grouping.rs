//! The ways to split a summary.

use super::Sample;
use crate::report::Role;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

/// The group of the reports that lack the value.
pub(super) const MISSING: &str = "(none)";
const HOUR_MS: f64 = 3_600_000.0;
/// The usual test lengths of 1,000, 10,000 and 100,000 tokens fall mid-band. The names sort in this order.
const PROMPT_BANDS: [(f64, &str); 5] = [
    (300.0, "0-299"),
    (3_000.0, "300-2999"),
    (30_000.0, "3000-29999"),
    (300_000.0, "30000-299999"),
    (f64::INFINITY, "300000+"),
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Grouping {
    Model,
    /// A failure knows only this name, which a provider's answer often extends with a date.
    RequestedModel,
    Url,
    PromptLength,
    /// In UTC, like the next two: a provider's peak is one moment everywhere.
    Hour,
    Day,
    DayHour,
    TimeZone,
    TokenSource,
    Version,
    Visit,
    SampleRate,
    Device,
    Browser,
    Role,
    File,
    Label(String),
}

const NAMED: [(&str, Grouping); 16] = [
    ("model", Grouping::Model),
    ("requestedModel", Grouping::RequestedModel),
    ("url", Grouping::Url),
    ("promptLength", Grouping::PromptLength),
    ("hour", Grouping::Hour),
    ("day", Grouping::Day),
    ("dayHour", Grouping::DayHour),
    ("timeZone", Grouping::TimeZone),
    ("tokenSource", Grouping::TokenSource),
    ("version", Grouping::Version),
    ("visit", Grouping::Visit),
    ("sampleRate", Grouping::SampleRate),
    ("device", Grouping::Device),
    ("browser", Grouping::Browser),
    ("role", Grouping::Role),
    ("file", Grouping::File),
];

impl Grouping {
    /// The name of the group that this sample is in.
    pub fn key<'a>(&self, sample: &'a Sample) -> Cow<'a, str> {
        let names = &sample.names;
        let hours = (sample.started_at / HOUR_MS) as u64;
        let key = match self {
            Self::Model => names.model.as_deref(),
            Self::RequestedModel => names.requested_model.as_deref().or(names.model.as_deref()),
            Self::Url => names.url.as_deref(),
            Self::PromptLength => sample.prompt_tokens.get().and_then(prompt_band),
            // Not a bare number, which a JavaScript object would reorder.
            Self::Hour => return format!("{:02}:00", hours % 24).into(),
            Self::Day => return date(hours / 24).into(),
            Self::DayHour => return format!("{} {:02}:00", date(hours / 24), hours % 24).into(),
            Self::TimeZone => names.time_zone.as_deref(),
            Self::TokenSource => Some(if sample.estimated { "estimate" } else { "o200k_base" }),
            Self::Version => names.version.as_deref(),
            Self::Visit => names.visit.as_deref(),
            Self::SampleRate => return sample.sample_rate.to_string().into(),
            Self::Device => names.device.as_deref(),
            Self::Browser => names.browser.as_deref(),
            Self::Role => sample.role.map(|role| match role {
                Role::Reply => "reply",
                Role::Step => "step",
                Role::Aside => "aside",
            }),
            Self::File => names.file.as_deref(),
            Self::Label(name) => {
                names.labels.iter().find(|(key, _)| **key == **name).map(|(_, value)| &**value)
            }
        };
        key.unwrap_or(MISSING).into()
    }

    pub fn split<'a>(&self, samples: &[&'a Sample]) -> BTreeMap<String, Vec<&'a Sample>> {
        let mut groups: BTreeMap<String, Vec<&Sample>> = BTreeMap::new();
        for sample in samples {
            groups.entry(self.key(sample).into_owned()).or_default().push(sample);
        }
        groups
    }
}

/// The date of a day since 1970. Years are counted from March, which puts a leap day last.
fn date(day: u64) -> String {
    let days = day + 719_468;
    let (era, day_of_era) = (days / 146_097, days % 146_097);
    let year = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
    let day_of_year = day_of_era - (365 * year + year / 4 - year / 100);
    let month = (5 * day_of_year + 2) / 153;
    let day_of_month = day_of_year - (153 * month + 2) / 5 + 1;
    format!("{}-{:02}-{day_of_month:02}", era * 400 + year + month / 10, (month + 2) % 12 + 1)
}

fn prompt_band(tokens: f64) -> Option<&'static str> {
    PROMPT_BANDS.iter().find(|(below, _)| tokens < *below).map(|(_, name)| *name)
}

impl fmt::Display for Grouping {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Label(name) => write!(formatter, "labels.{name}"),
            _ => NAMED
                .iter()
                .filter(|(_, known)| known == self)
                .try_for_each(|(name, _)| formatter.write_str(name)),
        }
    }
}

impl FromStr for Grouping {
    type Err = UnknownGrouping;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        if let Some(label) = name.strip_prefix("labels.").filter(|label| !label.is_empty()) {
            return Ok(Self::Label(label.to_owned()));
        }
        // A field's path in a report names it too, as in `page.device`.
        let field = ["page.", "request.", "turn."].iter().find_map(|part| name.strip_prefix(part));
        let named = NAMED.into_iter().find(|(known, _)| *known == field.unwrap_or(name));
        named.map(|(_, grouping)| grouping).ok_or_else(|| UnknownGrouping(name.to_owned()))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownGrouping(String);

impl fmt::Display for UnknownGrouping {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let known = NAMED.map(|(name, _)| name).join(", ");
        write!(formatter, "cannot group by \"{}\": use {known} or labels.<name>", self.0)
    }
}

impl std::error::Error for UnknownGrouping {}
