//! Asks the screen which of a channel's texts is the answer, where no dialect says.

use super::conversation::{Conversation, Standing};
use super::deadlines::QUIET;
use crate::learn::{Choice, Learner, Part, Seam, Text, TextId};
use crate::report::OutputKind::{Answer, Reasoning};
use crate::screen::letters::{CONVINCING, contains, first, last, letters};
use crate::screen::{PlaceId, Showing, Sighting};
use crate::units::Millis;

/// A text that the page has shown.
#[derive(Clone, Copy)]
struct Found {
    standing: Standing,
    place: PlaceId,
    /// Its first piece, where that came somewhere else, as in a message that announces the answer.
    opening: Option<Part>,
    /// The page drew only the end of its first piece, so it was growing before the Send.
    was_under_way: bool,
}

struct Candidate {
    text: TextId,
    /// Kept until no better place could show it.
    sighting: Option<Sighting>,
    found: Option<Found>,
}

pub struct Search {
    /// More is asked of a channel that stays open, since it may carry anything: a title, or a person's keystrokes.
    is_own_response: bool,
    candidates: Vec<Candidate>,
}

/// Whether a text could be an answer. One piece that goes on from other words may be an answer's second.
fn is_candidate(text: &Text) -> bool {
    let goes_on = || text.pieces().len() == 1 && Seam::between("a", text.piece(0)) == Seam::Joins;
    text.kind == Answer && (text.may_be_prose() || goes_on())
}

fn opening_letters(content: &str) -> Vec<u8> {
    let end = (REACHED_BYTES..content.len()).find(|&end| content.is_char_boundary(end));
    first(&letters(&content[..end.unwrap_or(content.len())]), CONVINCING).to_vec()
}

/// Enough of a text's start to hold a convincing run of letters.
const REACHED_BYTES: usize = 8 * CONVINCING;

impl Search {
    pub fn new(is_own_response: bool) -> Self {
        Self { is_own_response, candidates: Vec::new() }
    }

    /// Looks for each text that has yet to be found. `start` is the zero of the texts' clock.
    pub fn look(&mut self, learner: &Learner, start: Millis, conversation: &Conversation) {
        let (places, is_own) = (conversation.places, self.is_own_response);
        let may_be_answer =
            |standing: Standing| standing.is_in_content() && (is_own || !standing.is_outside());
        self.candidates.retain(|candidate| learner.text(candidate.text).is_some());
        for text in learner.texts().iter().filter(|text| is_candidate(text)) {
            let index =
                self.candidates.iter().position(|candidate| candidate.text == text.id).unwrap_or_else(|| {
                    let sighting = Some(Sighting::new(start + text.first().at, places));
                    self.candidates.push(Candidate { text: text.id, sighting, found: None });
                    self.candidates.len() - 1
                });
            let candidate = &mut self.candidates[index];
            let Some(sighting) = &mut candidate.sighting else { continue };
            sighting.follow(text.content(), places);
            let Some(showing) = sighting.showing(places, |place| conversation.standing(place)) else {
                continue;
            };
            // A copy may be found before the place in the conversation is drawn.
            if candidate.found.is_none_or(|found| found.place != showing.home()) {
                let found = find(text, &showing, learner, conversation);
                candidate.found = found.filter(|found| found.was_under_way || may_be_answer(found.standing));
            }
            if showing.opening().is_in_view
                && candidate.found.is_some_and(|found| !found.standing.is_doubtful())
            {
                candidate.sighting = None;
            }
        }
    }

    fn found<'a>(&'a self, learner: &'a Learner) -> impl Iterator<Item = (&'a Text, Found)> + Clone {
        self.candidates.iter().filter_map(|candidate| learner.text(candidate.text).zip(candidate.found))
    }

    pub fn has_text_under_way(&self, learner: &Learner) -> bool {
        self.found(learner).any(|(_, found)| found.was_under_way)
    }

    /// Whether prose that began after all that has been found may yet be shown. A copy in a less likely place is
    /// not yet the text itself.
    pub fn is_unfinished(&self, learner: &Learner) -> bool {
        let best = self.found(learner).map(|(_, found)| found.standing).reduce(Standing::better);
        let found_until = self
            .found(learner)
            .filter(|(_, found)| {
                !found.standing.is_outside() && !best.is_some_and(|best| found.standing.is_below(best))
            })
            .map(|(text, _)| text.last().order)
            .max()
            .unwrap_or(0);
        learner.texts().iter().any(|text| is_candidate(text) && text.first().order > found_until)
    }

    /// The reply is the last text to begin in the conversation, with those that it goes on from. What was shown there
    /// before it led up to it, as reasoning does.
    pub fn choice(&self, learner: &Learner, conversation: &Conversation) -> Option<Choice> {
        let all = self.found(learner);
        let is_answer = |(text, found): &(&Text, Found)| {
            let is_spoilt = |(other, theirs): (&Text, Found)| {
                (theirs.place == found.place && repeats(text, other))
                    || (theirs.was_under_way && other.slot == text.slot)
            };
            (text.may_be_prose() || found.opening.is_some())
                && (self.is_own_response || !text.has_typists_pace())
                && !all.clone().any(is_spoilt)
        };
        let best = all.clone().filter(is_answer).map(|(_, found)| found.standing).reduce(Standing::better)?;
        let mut level: Vec<(&Text, Found)> = Vec::new();
        for (text, found) in all.clone().filter(is_answer).filter(|(_, found)| !found.standing.is_below(best))
        {
            level.insert(
                level.partition_point(|(other, _)| other.first().order < text.first().order),
                (text, found),
            );
        }

        let (mut choice, mut kind) = (Choice::new(), Answer);
        for (index, (text, found)) in level.iter().enumerate().rev() {
            if level.get(index + 1).is_some_and(|next| !goes_on((text, *found), *next, conversation)) {
                kind = Reasoning;
            }
            choice.push(Part::whole(text, kind));
            let is_elsewhere = |opening: &Part| level.iter().all(|(other, _)| other.id != opening.text);
            choice.extend(found.opening.filter(is_elsewhere).map(|opening| Part { kind, ..opening }));
        }
        Some(choice)
    }
}

/// The same words may come twice at one time, as deltas and as a whole. The finer of the two tells when they came.
fn repeats(text: &Text, other: &Text) -> bool {
    let fineness = |text: &Text| (text.pieces().len(), text.content().len(), text.id);
    other.first().order <= text.last().order
        && other.last().order >= text.first().order
        && fineness(other) > fineness(text)
}

/// Whether two texts are one message: run together in one place, or alike on the wire and in blocks side by side.
fn goes_on(
    (text, found): (&Text, Found),
    (next, next_found): (&Text, Found),
    conversation: &Conversation,
) -> bool {
    let places = conversation.places;
    let is_alike = text.slot == next.slot && text.has_words_of(next);
    if found.place != next_found.place {
        let (ours, theirs) = (places.position(found.place), places.position(next_found.place));
        return is_alike && ours.ancestors == theirs.ancestors;
    }
    // Markup may stand between two blocks of one message, as a list's number does.
    let opening = if is_alike { Vec::new() } else { opening_letters(next.content()) };
    let seam = [last(&letters(text.content()), CONVINCING), &opening].concat();
    contains(places.letters(found.place), &seam)
}

fn find(text: &Text, showing: &Showing, learner: &Learner, conversation: &Conversation) -> Option<Found> {
    let place = showing.home();
    // The first place may have given way to a saved copy by now.
    let opening = showing.places().take(2).find_map(|place| opening_of(text, place, learner, conversation));
    // The items of a list come in pieces too, but each is drawn by itself.
    let seams = text.pieces().iter().take(REACHED_BYTES).map(|piece| piece.end);
    let is_one_text = opening.is_some() || seams.into_iter().any(|end| showing.runs_across(end));
    let was_under_way =
        showing.lacks_opening() && showing.opening().start < text.first().end && text.is_in_snapshots();
    let standing = conversation.standing(place);
    is_one_text.then_some(Found { standing, place, opening, was_under_way })
}

/// The earlier piece that the page drew just before the text, if the two run on.
fn opening_of(text: &Text, place: PlaceId, learner: &Learner, conversation: &Conversation) -> Option<Part> {
    let (own, began, places) = (opening_letters(text.content()), text.first(), conversation.places);
    let shown = places.letters(place);
    let is_drawn_before = |opening: &[u8]| {
        let both = [opening, &own].concat();
        // A page that types may not have got far with the text itself.
        let runs_on = (opening.len() + 1..=both.len()).any(|end| shown.ends_with(&both[..end]));
        (runs_on || contains(shown, &both)) && places.has_drawing_that_begins(place, opening)
    };
    let mut best = None::<(usize, Part)>;
    for other in learner.texts().iter().filter(|other| other.id != text.id) {
        let earlier = other.pieces().partition_point(|piece| piece.order < began.order);
        for index in earlier.saturating_sub(CONVINCING)..earlier {
            let (piece, at) = (other.piece(index), other.pieces()[index].at);
            // Most earlier pieces are drawn elsewhere, and one may be a chat's whole history.
            let start = opening_letters(piece);
            if !start.is_empty() && !contains(shown, &start) {
                continue;
            }
            let opening = letters(piece);
            // The screen cannot vouch for the marks that open a heading or a fence, so their time must.
            let is_mark = piece.bytes().all(|byte| b"#`|*".contains(&byte));
            let is_opening = match opening.len() {
                0 => is_mark && index + 1 == other.pieces().len() && began.at - at <= QUIET,
                _ => {
                    is_drawn_before(&opening)
                        && !conversation.turn.is_some_and(|turn| turn.is_carried_by(piece))
                }
            };
            let is_best = best.is_none_or(|(length, _)| opening.len() >= length);
            if is_opening && is_best && Seam::between(piece, text.piece(0)) != Seam::Breaks {
                best = Some((opening.len(), Part { text: other.id, only: Some(index), kind: Answer }));
            }
        }
    }
    best.map(|(_, part)| part)
}
