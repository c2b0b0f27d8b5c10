//! What the page knows about a request from outside its bytes.

use super::Stream;
use crate::meter::turn::{Action, Sibling, place};
use crate::meter::{Culprit, ResourceTiming};
use crate::report::Interval;
use crate::units::Millis;
use wasm_bindgen::prelude::*;

/// Arrays of times use NaN for "none".
fn moment(times: &[f64], index: usize) -> Option<Millis> {
    times.get(index).filter(|time| !time.is_nan()).map(|&time| Millis(time))
}

#[wasm_bindgen]
impl Stream {
    /// NaN keeps a default.
    pub fn thresholds(&mut self, stall_ms: f64, stall_factor: f64, reader_tokens_per_second: f64) {
        let thresholds = &mut self.surroundings.thresholds;
        let given = [
            (&mut thresholds.stall.0, stall_ms),
            (&mut thresholds.stall_factor, stall_factor),
            (&mut thresholds.reader_tokens_per_second, reader_tokens_per_second),
        ];
        for (threshold, value) in given.into_iter().filter(|(_, value)| !value.is_nan()) {
            *threshold = value;
        }
    }

    /// `requests` holds the start, end and first paint of each request since the action, on the page's clock.
    pub fn turn(&mut self, action_at: f64, is_explicit: bool, requests: &[f64], own: usize) {
        let sibling = |times: &[f64]| Sibling {
            start: moment(times, 0).unwrap_or_default(),
            end: moment(times, 1),
            first_visible: moment(times, 2),
        };
        let siblings: Vec<Sibling> = requests.chunks(3).map(sibling).collect();
        self.surroundings.place = place(Action { at: Millis(action_at), is_explicit }, &siblings, own);
    }

    #[wasm_bindgen(js_name = watchedFrom)]
    pub fn watched_from(&mut self, at: f64) {
        self.surroundings.main_thread.watched_from = Millis(at);
    }

    pub fn blocked(&mut self, start: f64, end: f64) {
        self.surroundings.main_thread.blocks.push(Interval::between(Millis(start), Millis(end)));
    }

    pub fn suspect(&mut self, script: String, function_name: String, duration: f64) {
        self.surroundings.main_thread.suspect(Culprit {
            script,
            function: function_name,
            duration: Millis(duration),
        });
    }

    /// The moments of [`ResourceTiming`], in its order.
    pub fn resource(&mut self, times: &[f64]) {
        let [dns_start, dns_end, connect_start, tls_start, connect_end, request_start] =
            std::array::from_fn(|index| moment(times, index));
        self.surroundings.resource =
            ResourceTiming { dns_start, dns_end, connect_start, tls_start, connect_end, request_start };
    }

    pub fn compressed(&mut self, compressed: bool) {
        self.surroundings.network.compressed = Some(compressed);
    }
}
