//! Resource Timing's moments as durations.

use crate::report::Network;
use crate::units::Millis;

/// A `PerformanceResourceTiming` entry, counted from the request. What the browser leaves at zero is `None`.
#[derive(Debug, Clone, Copy, Default)]
pub struct ResourceTiming {
    pub dns_start: Option<Millis>,
    pub dns_end: Option<Millis>,
    pub connect_start: Option<Millis>,
    pub tls_start: Option<Millis>,
    pub connect_end: Option<Millis>,
    pub request_start: Option<Millis>,
}

impl ResourceTiming {
    /// Without `Timing-Allow-Origin`, another origin's moments are zero or repeat the start of the fetch.
    fn revealed(&self) -> Self {
        self.request_start.map_or_else(Self::default, |_| *self)
    }

    pub fn connection_ready(&self) -> Option<Millis> {
        self.revealed().connect_end.map(Millis::rounded)
    }

    pub fn fill(&self, network: &mut Network) {
        let times = self.revealed();
        let between =
            |start: Option<Millis>, end: Option<Millis>| Some((end? - start?).max(Millis::ZERO).rounded());
        network.dns_ms = between(times.dns_start, times.dns_end);
        network.connect_ms = between(times.connect_start, times.connect_end);
        network.tls_ms = between(times.tls_start, times.connect_end);
        network.request_sent_ms = between(Some(Millis::ZERO), times.request_start);
        network.connection_reused = network.connect_ms.map(|connect| connect == Millis::ZERO);
    }
}
