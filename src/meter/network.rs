//! What Resource Timing says of a request's connection, and where it must not be believed.

use crate::report::{Network, ServerTimingEntry};
use crate::units::Millis;
use serde::Deserialize;

#[derive(Debug, Clone, Default)]
pub struct Connection {
    pub network: Network,
    /// When the browser sent the request, after any preflight and any wait for a free connection.
    pub sent_at: Option<Millis>,
}

/// A `PerformanceResourceTiming` entry. What the browser hides, it leaves at zero.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct ResourceTiming {
    pub name: String,
    pub start_time: Millis,
    pub worker_start: Millis,
    pub redirect_end: Millis,
    pub domain_lookup_start: Millis,
    pub domain_lookup_end: Millis,
    pub connect_start: Millis,
    pub secure_connection_start: Millis,
    pub connect_end: Millis,
    pub request_start: Millis,
    pub response_end: Millis,
    pub next_hop_protocol: String,
    pub encoded_body_size: f64,
    pub decoded_body_size: f64,
    /// Missing on a page that is not a secure context.
    pub server_timing: Option<Vec<ServerTiming>>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct ServerTiming {
    pub name: String,
    pub duration: Millis,
}

/// How a request stands to the page that made it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Same,
    Other,
    /// Another origin, which the browser may have asked for leave first.
    OtherWithPreflight,
}

impl ResourceTiming {
    /// `start` is when the page made the request, and `compressed` is what its response's headers say.
    pub fn connection(&self, start: Millis, origin: Origin, compressed: Option<bool>) -> Connection {
        let has_grown = self.encoded_body_size > 0.0 && self.encoded_body_size < self.decoded_body_size;
        let mut network = Network {
            protocol: Some(self.next_hop_protocol.clone()).filter(|protocol| !protocol.is_empty()),
            compressed: compressed.filter(|_| !has_grown).or(has_grown.then_some(true)),
            response_end_ms: (self.response_end >= start).then(|| (self.response_end - start).rounded()),
            ..Network::default()
        };
        // Without `Timing-Allow-Origin`, another origin's moments are zero or repeat the start of the fetch.
        if self.request_start == Millis::ZERO {
            return Connection { network, sent_at: None };
        }
        // WebKit gives an empty list for another origin, whatever it sent.
        let entries =
            self.server_timing.as_ref().filter(|entries| origin == Origin::Same || !entries.is_empty());
        let entry = |entry: &ServerTiming| ServerTimingEntry {
            name: entry.name.clone(),
            duration_ms: entry.duration,
        };
        network.server_timing = entries.map(|entries| entries.iter().map(entry).collect());
        // The moments of a response from a service worker are not those of the worker's own request.
        if self.worker_start > Millis::ZERO {
            return Connection { network, sent_at: None };
        }

        let between = |start: Millis, end: Millis| (end - start).max(Millis::ZERO).rounded();
        let connect = between(self.connect_start, self.connect_end);
        // A preflight may have opened the connection that the request then found ready.
        if connect > Millis::ZERO || origin != Origin::OtherWithPreflight {
            network.dns_ms = Some(between(self.domain_lookup_start, self.domain_lookup_end));
            network.connect_ms = Some(connect);
            network.tls_ms = (self.secure_connection_start > Millis::ZERO)
                .then(|| between(self.secure_connection_start, self.connect_end));
            network.connection_reused = Some(connect == Millis::ZERO);
        }
        // After a redirect, only the last request's start is given, and the wait for the redirect was a server's.
        network.request_sent_ms =
            (self.redirect_end == Millis::ZERO).then(|| between(start, self.request_start));
        Connection { sent_at: network.request_sent_ms, network }
    }
}
