//! What the requests did together, over the time in which at least one was in flight.

use super::Sample;

#[derive(Debug, Clone, Copy)]
pub(super) struct Load {
    pub tokens_per_second: f64,
    pub mean_concurrency: f64,
}

impl Load {
    /// A failed request takes time and gives no tokens. An unreadable one is left out of both.
    pub fn of(samples: &[&Sample]) -> Option<Self> {
        let mut flights = Vec::with_capacity(samples.len());
        let mut tokens = 0.0;
        for sample in samples.iter().filter(|sample| !sample.is_unreadable()) {
            if let Some(duration) = sample.in_flight_ms.get() {
                flights.push((sample.started_at, duration));
                tokens += sample.output_tokens.get().unwrap_or(0.0);
            }
        }
        flights.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        // Sums on the scale of 1970 would lose the microseconds.
        let origin = flights.first()?.0;
        let (mut busy_ms, mut busy_until, mut total_ms) = (0.0, 0.0_f64, 0.0);
        for (started_at, duration) in flights {
            let start = started_at - origin;
            busy_ms += (start + duration - start.max(busy_until)).max(0.0);
            busy_until = busy_until.max(start + duration);
            total_ms += duration;
        }
        (busy_ms >= 0.001).then(|| Self {
            tokens_per_second: tokens * 1000.0 / busy_ms,
            mean_concurrency: total_ms / busy_ms,
        })
    }
}
