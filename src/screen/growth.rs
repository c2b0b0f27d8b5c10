//! The screen as the source of a text, for an answer whose bytes cannot be read.

use super::NEXT_BLOCK;
use super::letters::is_letter;
use super::places::{Drawing, PlaceId, Places};
use crate::limits::PLACES;
use crate::units::Millis;

/// What a place has drawn, until it is known to be the text's.
struct Held {
    place: PlaceId,
    at: Millis,
    text: String,
}

/// Picks out the text that grows along its lines. A name, a time or a status is drawn whole.
#[derive(Default)]
pub struct Growth {
    held: Vec<Held>,
    /// The place that grew last, and when.
    growing: Option<(PlaceId, Millis)>,
}

impl Growth {
    /// Passes on the pieces of the text that a drawing brings, each with its time.
    pub fn take(&mut self, drawing: &Drawing, places: &Places, pass_on: &mut dyn FnMut(Millis, &str)) {
        let Drawing { at, place, .. } = *drawing;
        let held =
            self.held.iter().rposition(|held| held.place == place).map(|index| self.held.remove(index));
        let Some(text) = drawing.addition() else { return self.hold(place, at, drawing.text.clone()) };
        let is_beside = |other: PlaceId| {
            let (ours, theirs) = (places.position(place), places.position(other));
            ours.shared_with(theirs) == ours.ancestors.len().min(theirs.ancestors.len())
        };
        let adds_words = text.chars().take_while(|&c| c != '\n').any(|c| is_letter(c) && !c.is_ascii_digit());
        let mut begin_block = |at, text: &str, growing: &mut Option<(PlaceId, Millis)>| {
            pass_on(at, &[if growing.replace((place, at)).is_some() { "\n\n" } else { "" }, text].concat());
        };
        match (self.growing, held) {
            (Some((growing, _)), None) if growing == place => {}
            (Some((growing, grew_at)), None) if at - grew_at <= NEXT_BLOCK && is_beside(growing) => {
                return begin_block(at, text, &mut self.growing);
            }
            (_, Some(held)) if held.at < at && adds_words && !held.text.ends_with('\n') => {
                let is_opening = |other: &Held| other.at <= held.at && held.at - other.at <= NEXT_BLOCK;
                let opening = self.held.drain(..).filter(|other| is_opening(other) && is_beside(other.place));
                let before = places.position(place).after;
                for block in opening
                    .filter(|other| Some(other.place) == before)
                    .chain([Held { text: held.text.clone(), ..held }])
                {
                    begin_block(block.at, &block.text, &mut self.growing);
                }
            }
            (_, Some(held)) => return self.hold(place, held.at, held.text + text),
            (_, None) => return self.hold(place, at, text.to_owned()),
        }
        self.growing = Some((place, at));
        pass_on(at, text);
    }

    fn hold(&mut self, place: PlaceId, at: Millis, text: String) {
        if self.held.len() == PLACES {
            self.held.clear();
        }
        if text.chars().any(is_letter) {
            self.held.push(Held { place, at, text });
        }
    }
}
