//! The figures of what the screen did, in one shape for a request, a summary and a comparison.

use super::Sample;
use super::change::Better;
use serde::Serialize;

/// One value from each answer that was seen. The fields are those of a report's `screen`.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "stats.ts"))]
pub struct ScreenFigures<T> {
    /// The frames that showed more of the answer, for complete requests.
    pub updates: Option<T>,
    /// An answer's median gap between those frames.
    pub gap_ms: Option<T>,
    /// The rate at which an answer was shown.
    pub tokens_per_second: Option<T>,
    /// An answer's median time from a token's arrival to the frame that showed it.
    pub lag_ms: Option<T>,
    /// An answer's longest freeze, which is 0 where it had none.
    pub longest_freeze_ms: Option<T>,
    /// The times that shown text vanished and came back.
    pub flickers: Option<T>,
    /// As Cumulative Layout Shift, where the browser has scores.
    pub layout_shift: Option<T>,
    /// The time in which an answer's newest text was out of view.
    pub offscreen_ms: Option<T>,
    /// The longest wait from an input to the next frame, for answers during which there was input.
    pub input_delay_ms: Option<T>,
}

impl<T> ScreenFigures<T> {
    /// `make` is given how to take each figure from a sample, and which way is better.
    pub(super) fn from_each(make: impl Fn(&dyn Fn(&Sample) -> Option<f64>, Better) -> Option<T>) -> Self {
        let figure = |index: usize, better| make(&|sample| sample.screen.as_ref()?[index].get(), better);
        Self {
            updates: figure(0, Better::More),
            gap_ms: figure(1, Better::Less),
            tokens_per_second: figure(2, Better::More),
            lag_ms: figure(3, Better::Less),
            longest_freeze_ms: figure(4, Better::Less),
            flickers: figure(5, Better::Less),
            layout_shift: figure(6, Better::Less),
            offscreen_ms: figure(7, Better::Less),
            input_delay_ms: figure(8, Better::Less),
        }
    }
}
