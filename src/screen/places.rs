//! The blocks of a page in which text has changed, and what each frame drew in them.

use super::letters::{letters, offset_after};
use crate::limits::{DRAWN_BYTES, PLACES};
use crate::units::Millis;
use serde::Deserialize;

/// The page's own words, such as a name or a status, may stand between a question and its answer.
const MOST_PLACES_BETWEEN: usize = 64;

/// Names one block of text on the page, through its re-renders.
pub type PlaceId = u32;

/// What one frame changed in one place.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Change {
    pub place: PlaceId,
    /// Text that is newly drawn. With none and nothing removed, earlier text has come into view.
    pub text: String,
    /// Text that is no longer drawn.
    #[cfg_attr(test, ts(optional))]
    pub removed: Option<String>,
    pub is_in_view: bool,
    /// Given with a place's first change.
    #[cfg_attr(test, ts(optional))]
    pub position: Option<Position>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Position {
    /// The nearest place before it in the document.
    pub after: Option<PlaceId>,
    /// A number for each element around it, the outermost first.
    pub ancestors: Vec<u32>,
    /// It is in a sidebar, a header, a link or a button.
    pub is_aside: bool,
}

impl Position {
    /// How many elements are around both.
    pub(crate) fn shared_with(&self, other: &Self) -> usize {
        self.ancestors.iter().zip(&other.ancestors).take_while(|(ours, theirs)| ours == theirs).count()
    }
}

/// A change, with the time of its frame.
pub struct Drawing {
    pub at: Millis,
    pub place: PlaceId,
    pub text: String,
    pub letters: Vec<u8>,
    /// The letters that went.
    pub removed: Vec<u8>,
    pub is_in_view: bool,
}

impl Drawing {
    /// What it adds to its place. `None` where it takes the place of other text.
    pub fn addition(&self) -> Option<&str> {
        let is_redrawn = self.letters.starts_with(&self.removed);
        is_redrawn.then(|| &self.text[offset_after(&self.text, self.removed.len())..])
    }

    fn size(&self) -> usize {
        size_of::<Self>() + self.text.len() + self.letters.len() + self.removed.len()
    }
}

#[derive(Default)]
struct Place {
    id: PlaceId,
    position: Position,
    /// What it shows of all that was drawn in it.
    letters: Vec<u8>,
    /// The first answer that was found here.
    owner: Option<u32>,
}

#[derive(Default)]
pub struct Places {
    /// In the order of their ids, which is that of their first changes.
    list: Vec<Place>,
    drawings: Vec<Drawing>,
    /// How many drawings came before those that are kept.
    forgotten: usize,
    bytes: usize,
    nowhere: Place,
}

impl Places {
    pub fn take(&mut self, at: Millis, change: Change) {
        self.make_room();
        let index = self.find(change.place).unwrap_or_else(|index| {
            self.list.insert(index, Place { id: change.place, ..Place::default() });
            index
        });
        if let Some(position) = change.position {
            self.put(index, position);
        }
        let place = &mut self.list[index];
        let drawing = Drawing {
            at,
            place: change.place,
            letters: letters(&change.text),
            text: change.text,
            removed: letters(&change.removed.unwrap_or_default()),
            is_in_view: change.is_in_view,
        };
        // What went may have stood beside the place, as a spinner does.
        if place.letters.ends_with(&drawing.removed) || drawing.removed.ends_with(&place.letters) {
            place.letters.truncate(place.letters.len().saturating_sub(drawing.removed.len()));
        }
        place.letters.extend_from_slice(&drawing.letters);
        self.bytes += drawing.size();
        self.drawings.push(drawing);
    }

    pub fn forget(&mut self) {
        *self = Self { forgotten: self.count(), ..Self::default() };
    }

    /// How many drawings there have been.
    pub fn count(&self) -> usize {
        self.forgotten + self.drawings.len()
    }

    /// How many came before this time.
    pub fn count_before(&self, at: Millis) -> usize {
        self.forgotten + self.drawings.partition_point(|drawing| drawing.at < at)
    }

    /// The drawings after the first `count`.
    pub fn drawings_after(&self, count: usize) -> &[Drawing] {
        &self.drawings[count.saturating_sub(self.forgotten)..]
    }

    pub fn knows(&self, id: PlaceId) -> bool {
        self.find(id).is_ok()
    }

    pub fn position(&self, id: PlaceId) -> &Position {
        &self.get(id).position
    }

    pub fn letters(&self, id: PlaceId) -> &[u8] {
        &self.get(id).letters
    }

    pub fn has_drawing_that_begins(&self, id: PlaceId, letters: &[u8]) -> bool {
        let begins =
            |drawn: &[u8]| !drawn.is_empty() && (drawn.starts_with(letters) || letters.starts_with(drawn));
        self.drawings.iter().any(|drawing| drawing.place == id && begins(&drawing.letters))
    }

    /// Whether the place is `earlier`, or is known to come after it in the document.
    pub fn follows(&self, id: PlaceId, earlier: PlaceId) -> bool {
        let before = std::iter::successors(Some(id), |&id| self.position(id).after);
        before.take(MOST_PLACES_BETWEEN).any(|id| id == earlier)
    }

    /// Notes that an answer's text is here, so that another which reads the same looks elsewhere first.
    pub fn claim(&mut self, id: PlaceId, answer: u32) {
        if let Ok(index) = self.find(id) {
            self.list[index].owner.get_or_insert(answer);
        }
    }

    pub fn is_anothers(&self, id: PlaceId, answer: u32) -> bool {
        self.get(id).owner.is_some_and(|owner| owner != answer)
    }

    /// A page may draw a message after the time that stands below it. That then follows the message.
    fn put(&mut self, index: usize, position: Position) {
        let (id, after) = (self.list[index].id, position.after);
        let recent = self.list.iter_mut().rev().take(MOST_PLACES_BETWEEN);
        for next in recent.filter(|other| after.is_some() && other.position.after == after) {
            next.position.after = Some(id);
        }
        self.list[index].position = position;
    }

    fn find(&self, id: PlaceId) -> Result<usize, usize> {
        self.list.binary_search_by_key(&id, |place| place.id)
    }

    fn get(&self, id: PlaceId) -> &Place {
        self.find(id).map_or(&self.nowhere, |index| &self.list[index])
    }

    /// Past a limit the older half is forgotten.
    fn make_room(&mut self) {
        if self.list.len() > PLACES {
            self.list.drain(..PLACES / 2);
        }
        if self.bytes > DRAWN_BYTES {
            self.forgotten += self.drawings.drain(..self.drawings.len().div_ceil(2)).len();
            self.bytes = self.drawings.iter().map(Drawing::size).sum();
            self.list.iter_mut().for_each(|place| place.letters = Vec::new());
        }
    }
}
