//! What the browser and the provider reveal about the path.

use crate::scan::find;
use crate::units::Millis;
use serde::{Deserialize, Serialize};

/// From Resource Timing. Another origin hides most of it unless it sends `Timing-Allow-Origin`, and a
/// request that was cancelled has little.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Network {
    pub dns_ms: Option<Millis>,
    /// TCP and TLS together.
    pub connect_ms: Option<Millis>,
    pub tls_ms: Option<Millis>,
    /// When the request left, after any wait for a connection.
    pub request_sent_ms: Option<Millis>,
    /// When the browser had the response's last byte. A busy page hears of that later, at `timing.endMs`.
    pub response_end_ms: Option<Millis>,
    /// `null` where a preflight or a service worker hides it.
    pub connection_reused: Option<bool>,
    /// Such as `http/1.1` or `h2`.
    pub protocol: Option<String>,
    pub compressed: Option<bool>,
    /// The `Server-Timing` entries, without their descriptions.
    pub server_timing: Option<Vec<ServerTimingEntry>>,
    /// The browser's estimate, such as `4g`.
    pub connection_type: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct ServerTimingEntry {
    pub name: String,
    pub duration_ms: Millis,
}

/// Durations by the provider's clock, and its rate in the model's own tokens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct ServerTimings {
    pub queue_ms: Option<Millis>,
    /// Loading the model.
    pub load_ms: Option<Millis>,
    pub prompt_ms: Option<Millis>,
    pub generation_ms: Option<Millis>,
    pub tokens_per_second: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub struct Page {
    /// The tab was hidden at some point between the request and the last paint.
    pub hidden: bool,
    /// The request was made before the page was shown.
    pub prerendered: bool,
    /// The page was closed, or put in the back/forward cache, before the report was due.
    pub closed: bool,
    pub time_zone: Option<String>,
    /// Random, and the same for all the reports of one page load. It is empty where there was no page.
    pub visit: String,
    /// The share of page loads that are measured.
    pub sample_rate: f64,
    pub device: Option<Device>,
    pub browser: Option<Browser>,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            hidden: false,
            prerendered: false,
            closed: false,
            time_zone: None,
            visit: String::new(),
            sample_rate: 1.0,
            device: None,
            browser: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Device {
    Phone,
    Desktop,
}

impl Device {
    pub(crate) fn of(user_agent: &str) -> Self {
        if find(user_agent.as_bytes(), b"Mobi").is_some() { Self::Phone } else { Self::Desktop }
    }
}

/// The browser's engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "report.ts"))]
pub enum Browser {
    Chromium,
    Firefox,
    Webkit,
}

impl Browser {
    /// Chromium names WebKit too. Chrome and Firefox on iOS are WebKit, and call themselves CriOS and FxiOS.
    pub(crate) fn of(user_agent: &str) -> Option<Self> {
        let signs =
            [("Firefox/", Self::Firefox), ("Chrome/", Self::Chromium), ("AppleWebKit/", Self::Webkit)];
        signs
            .into_iter()
            .find(|(sign, _)| find(user_agent.as_bytes(), sign.as_bytes()).is_some())
            .map(|(_, browser)| browser)
    }
}

#[cfg(test)]
mod tests {
    use super::{Browser, Device};

    #[test]
    fn a_user_agent_names_the_engine_and_the_device() {
        for (user_agent, browser, device) in [
            (
                "(Linux; Android 10; K) AppleWebKit/537.36 Chrome/156.0.0.0 Mobile Safari/537.36",
                Some(Browser::Chromium),
                Device::Phone,
            ),
            (
                "(iPhone) AppleWebKit/605.1.15 CriOS/156.0 Mobile/15E148 Safari/604.1",
                Some(Browser::Webkit),
                Device::Phone,
            ),
            (
                "(X11; Linux x86_64; rv:153.0) Gecko/20100101 Firefox/153.0",
                Some(Browser::Firefox),
                Device::Desktop,
            ),
            ("curl/8.0", None, Device::Desktop),
        ] {
            assert_eq!((Browser::of(user_agent), Device::of(user_agent)), (browser, device), "{user_agent}");
        }
    }
}
