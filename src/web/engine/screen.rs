//! What js/paint asks about the text that it finds on the page.

use super::Stream;
use crate::meter::Sight;
use crate::report::VisibleUnavailable::{self, EngineLate, Hidden, NotFound, Offscreen};
use crate::screen::Resemblance;
use crate::units::Millis;
use wasm_bindgen::prelude::*;

// The numbers that stand for these are in js/paint/answer-watch.ts.
const REASONS: [VisibleUnavailable; 4] = [NotFound, Offscreen, Hidden, EngineLate];

#[wasm_bindgen]
impl Stream {
    #[wasm_bindgen(js_name = watchScreen)]
    pub fn watch_screen(&mut self) {
        self.meter.watch_screen();
        self.surroundings.sight = Sight::Unseen(NotFound);
    }

    pub fn resemblance(&mut self, text: &str, before: &str) -> u8 {
        self.meter
            .screen()
            .map_or(Resemblance::None, |(answer, other)| answer.resemblance(text, before, other))
            as u8
    }

    pub fn agreement(&mut self, text: &str, following: &str) -> usize {
        self.meter.screen().map_or(0, |(answer, _)| answer.agreement(text, following))
    }

    #[wasm_bindgen(js_name = isConvincing)]
    pub fn is_convincing(&mut self, agreement: usize, at_first: usize, has_ended: bool) -> bool {
        self.meter.screen().is_some_and(|(answer, _)| answer.is_convincing(agreement, at_first, has_ended))
    }

    pub fn follow(&mut self, at: f64, text: &str) {
        if let Some((answer, _)) = self.meter.screen() {
            answer.follow(Millis(at).rounded(), text);
        }
    }

    #[wasm_bindgen(js_name = endShownAt)]
    pub fn end_shown_at(&mut self) -> Option<f64> {
        Some(self.meter.screen()?.0.end_shown_at()?.0)
    }

    #[wasm_bindgen(js_name = isEndCertain)]
    pub fn is_end_certain(&mut self) -> bool {
        self.meter.screen().is_some_and(|(answer, _)| answer.is_end_certain())
    }

    pub fn seen(&mut self, at: f64) {
        self.surroundings.sight = Sight::Seen { first: Millis(at).rounded() };
    }

    pub fn unseen(&mut self, reason: usize) {
        self.surroundings.sight = Sight::Unseen(REASONS.get(reason).copied().unwrap_or(NotFound));
    }
}
