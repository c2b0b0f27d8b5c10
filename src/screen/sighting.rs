//! Follows one text through all that a page draws, and tells the places that show it from those that copy it.

use super::NEXT_BLOCK;
use super::letters::{CONVINCING, contains, find, first, last};
use super::markup::has_formula;
use super::places::{Drawing, PlaceId, Places};
use super::sought::{Rest, Sought};
use super::trail::{REACH, Span, Trail};
use crate::limits::PLACES;
use crate::units::Millis;

/// A page may hear of a message, and draw it, a moment before the recorder does.
const CLOCK_SLACK: Millis = Millis(20.0);

/// Shown text that left the page.
#[derive(Debug, Clone, Copy)]
pub struct Gone {
    pub at: Millis,
    place: PlaceId,
    /// A byte of the text that went.
    offset: usize,
}

pub struct Sighting {
    sought: Sought,
    /// How many of the page's drawings it has taken.
    taken: usize,
    /// Those that have shown some of the text come first, in the order in which they began to.
    trails: Vec<Trail>,
    showing: usize,
    is_sure: bool,
    /// The byte of the text just past the latest match.
    latest: usize,
    gone: Vec<Gone>,
    /// The first sight of a draft that has since been rewritten.
    draft: Option<Span>,
}

impl Sighting {
    /// For a text whose first piece came at `began_at`.
    pub fn new(began_at: Millis, places: &Places) -> Self {
        Self::from(places.count_before(began_at - CLOCK_SLACK), None)
    }

    fn from(taken: usize, draft: Option<Span>) -> Self {
        let (sought, trails, gone) = Default::default();
        Self { sought, taken, trails, showing: 0, is_sure: false, latest: 0, gone, draft }
    }

    /// Catches up with the text and with the page.
    pub fn follow(&mut self, text: &str, places: &Places) {
        if !self.sought.goes_on_in(text) {
            let sure = self.trails.iter().filter(|trail| trail.is_sure);
            let seen = sure.flat_map(|trail| &trail.spans).find(|span| span.is_in_view);
            *self =
                Self::from(self.taken, self.draft.or(seen.map(|&span| Span { start: 0, end: 0, ..span })));
        }
        // Text that was held back until it was understood may have been drawn already.
        if self.sought.read(text) {
            for index in 0..self.trails.len() {
                if self.trails[index].has_pending() && (self.trails[index].is_sure || !self.is_sure) {
                    self.align(index, places);
                }
            }
        }
        for drawing in places.drawings_after(std::mem::replace(&mut self.taken, places.count())) {
            self.take(drawing, text, places);
        }
    }

    fn take(&mut self, drawing: &Drawing, text: &str, places: &Places) {
        self.note_removal(drawing);
        let index = self.trails.iter().rposition(|trail| trail.place == drawing.place).unwrap_or_else(|| {
            if self.trails.len() > self.showing + PLACES {
                self.trails.truncate(self.showing);
            }
            self.trails.push(Trail::new(drawing.place));
            self.trails.len() - 1
        });
        self.trails[index].draw(drawing, &self.sought);
        let index = self.align(index, places);
        self.trails[index].show_marks(drawing, text, &self.sought);
        self.file(index);
    }

    /// Gives the trail's index afterwards.
    fn align(&mut self, index: usize, places: &Places) -> usize {
        let trail = &self.trails[index];
        let before = places.position(trail.place).after.filter(|_| trail.next().is_none());
        let before =
            before.and_then(|id| self.trails[..self.showing].iter().rfind(|other| other.place == id));
        let expected = [before.and_then(Trail::next).unwrap_or(self.latest), self.latest, 0];
        let (may_search, matched) = (!self.is_sure || !trail.is_foreign(), trail.matched);
        let trail = &mut self.trails[index];
        trail.align(&self.sought, expected, may_search);
        self.is_sure |= trail.is_sure;
        self.latest = trail.next().filter(|_| trail.matched > matched).unwrap_or(self.latest);
        self.file(index)
    }

    fn file(&mut self, index: usize) -> usize {
        if index < self.showing || self.trails[index].spans.is_empty() {
            return index;
        }
        self.trails.swap(index, self.showing);
        self.showing += 1;
        self.showing - 1
    }

    fn note_removal(&mut self, drawing: &Drawing) {
        let (letters, removed) = (&self.sought.visible, &drawing.removed);
        let shown = &letters.bytes[..letters.index_at(self.latest)];
        if removed.len() < shown.len().min(CONVINCING) || drawing.letters.starts_with(removed) {
            return;
        }
        let recent = shown.len() - last(shown, REACH).len();
        let among_recent = |part| Some(recent + find(&shown[recent..], part)?);
        let opening = contains(removed, first(shown, CONVINCING)).then_some(0);
        let index = opening.or_else(|| among_recent(first(removed, CONVINCING)));
        let index = index.or_else(|| among_recent(last(removed, CONVINCING)));
        self.gone.extend(index.map(|index| Gone {
            at: drawing.at,
            place: drawing.place,
            offset: letters.offset_of(index),
        }));
    }

    /// Where the text has been shown, if it has. Its home is the first of the places that `rank` puts highest.
    pub fn showing<R: PartialOrd>(
        &self,
        places: &Places,
        rank: impl Fn(PlaceId) -> R,
    ) -> Option<Showing<'_>> {
        let is_likely = |trail: &&Trail| trail.is_sure || trail.unmatched <= trail.matched;
        let likely = || self.trails[..self.showing].iter().filter(is_likely);
        let quality = |trail: &Trail| {
            // A title may be found inside the reply, which is mostly other words.
            let is_mostly_ours = trail.unmatched <= CONVINCING * trail.matched / 4;
            (trail.is_sure, is_mostly_ours, first_in_view(trail).is_some())
        };
        let is_better = |trail: &Trail, best: &Trail| match quality(trail) == quality(best) {
            true => rank(trail.place) > rank(best.place),
            false => quality(trail) > quality(best),
        };
        let home = likely().reduce(|best, trail| if is_better(trail, best) { trail } else { best })?;
        let trails = self.without_copies(&likely().collect::<Vec<_>>(), home, places);
        let matched: usize = trails.iter().map(|trail| trail.matched).sum();
        let is_found = matched >= self.sought.visible.bytes.len().min(CONVINCING);
        is_found.then_some(Showing { sighting: self, home, trails })
    }

    /// A copy shows what a place nearer to the home shows at the same time or later. A place that was taken away
    /// first is none: the text has moved from it. Nor is one that the home waits for, as for a block inside it.
    fn without_copies<'a>(&self, trails: &[&'a Trail], home: &Trail, places: &Places) -> Vec<&'a Trail> {
        let at_home = places.position(home.place);
        let nearness = |trail: &Trail| match trail.place == home.place {
            true => at_home.ancestors.len() + 1,
            false => places.position(trail.place).shared_with(at_home),
        };
        // For each nearness, the bytes that its places have shown, and the time of the latest.
        let mut shown: Vec<Option<Span>> = vec![None; nearness(home) + 1];
        for trail in trails {
            let (start, latest) = (trail.spans[0].start, trail.spans[trail.spans.len() - 1]);
            let all = shown[nearness(trail)].get_or_insert(Span { start, ..latest });
            (all.start, all.end, all.at) =
                (all.start.min(start), all.end.max(latest.end), all.at.max(latest.at));
        }
        let is_copy = |trail: &Trail| {
            let (opening, latest) = (trail.spans[0], trail.spans[trail.spans.len() - 1]);
            let overlaps =
                |all: &Span| all.start < latest.end && opening.start < all.end && all.at >= opening.at;
            let home_at = home.spans[0].at;
            // A block that is moved keeps its name, and is drawn again in the frame in which it goes.
            let is_carried = |gone: &Gone| gone.at == home_at && gone.offset <= opening.start;
            let is_replaced =
                |gone: &Gone| (gone.at > latest.at || is_carried(gone)) && gone.at - home_at <= NEXT_BLOCK;
            let has_moved = latest.at <= home_at && self.gone.iter().any(is_replaced);
            shown[nearness(trail) + 1..].iter().flatten().any(overlaps)
                && !has_moved
                && !home.waits_for(trail)
        };
        trails.iter().copied().filter(|trail| !is_copy(trail)).collect()
    }
}

fn first_in_view(trail: &Trail) -> Option<Millis> {
    let drawn = trail.spans.iter().find(|span| span.is_in_view).map(|span| span.at);
    drawn.into_iter().chain(trail.came_into_view.first().copied()).reduce(Millis::min)
}

/// The places that show a text, without its copies.
pub struct Showing<'a> {
    sighting: &'a Sighting,
    home: &'a Trail,
    /// In the order in which they began to show it.
    trails: Vec<&'a Trail>,
}

impl Showing<'_> {
    /// The place that best stands for them all.
    pub fn home(&self) -> PlaceId {
        self.home.place
    }

    /// Whether that has shown more of the text than chance would.
    pub fn is_sure(&self) -> bool {
        self.home.is_sure
    }

    pub fn places(&self) -> impl Iterator<Item = PlaceId> {
        self.trails.iter().map(|trail| trail.place)
    }

    /// The first that was shown of the text's own letters.
    pub fn opening(&self) -> Span {
        self.trails[0].spans[0]
    }

    /// Whether letters that a page would show come before the first that was seen to appear.
    pub fn lacks_opening(&self) -> bool {
        self.sighting.sought.visible.index_at(self.opening().start) > 0
    }

    /// Whether one place has shown text on both sides of this byte.
    pub fn runs_across(&self, offset: usize) -> bool {
        let runs = |trail: &&Trail| trail.spans[0].start < offset && trail.next() > Some(offset);
        self.trails.iter().any(runs)
    }

    /// A formula at the start is dated by what was drawn just before the first letters.
    fn formula(&self, text: &str, places: &Places) -> Option<Span> {
        let (opening, place) = (self.opening(), self.trails[0].place);
        let drawn_in = |id| Some(self.sighting.trails.iter().find(|trail| trail.place == id)?.other?.0);
        let has_one = has_formula(&text.as_bytes()[..opening.start]);
        let before = places.position(place).after.filter(|_| has_one).and_then(drawn_in);
        let drawn = before.or_else(|| drawn_in(place).filter(|_| has_one))?;
        (drawn.at < opening.at).then_some(Span { start: 0, end: opening.start, ..drawn })
    }

    /// The first frame in which any of it was in view.
    pub fn first_in_view(&self, text: &str, places: &Places) -> Option<Millis> {
        let before =
            self.sighting.draft.or_else(|| self.formula(text, places)).filter(|span| span.is_in_view);
        let own = self.trails.iter().filter_map(|trail| first_in_view(trail));
        own.chain(before.map(|span| span.at)).reduce(Millis::min)
    }

    /// What each frame showed for the first time. What lies between two spans was never shown.
    pub fn spans(&self, text: &str, places: &Places) -> Vec<Span> {
        // Places take turns, as where a page draws all its blocks again.
        let mut drawn: Vec<Span> = self.trails.iter().flat_map(|trail| &trail.spans).copied().collect();
        drawn.sort_unstable_by(|a, b| a.at.0.total_cmp(&b.at.0).then(a.start.cmp(&b.start)));
        let mut spans: Vec<Span> =
            self.sighting.draft.or_else(|| self.formula(text, places)).into_iter().collect();
        for span in drawn {
            let shown = spans.last().map_or(0, |last| last.end);
            if span.end > shown {
                spans.push(Span { start: span.start.max(shown), ..span });
            }
        }
        spans
    }

    /// When text that was drawn out of view came into it, each place's in order.
    pub fn came_into_view(&self) -> impl Iterator<Item = Millis> {
        self.trails.iter().flat_map(|trail| trail.came_into_view.iter().copied())
    }

    /// When any of it was last drawn.
    pub fn drawn_at(&self) -> Millis {
        self.trails.iter().map(|trail| trail.spans[trail.spans.len() - 1].at).fold(Millis::ZERO, Millis::max)
    }

    /// What has not been shown of its end.
    pub fn rest(&self, text: &str) -> Rest {
        let ends = self.trails.iter().map(|trail| trail.spans[trail.spans.len() - 1].end);
        self.sighting.sought.rest(text, ends.max().unwrap_or(0))
    }

    /// When something other than the text was last drawn in its last place, or just after that.
    pub fn drew_other_at(&self, places: &Places) -> Option<Millis> {
        let place = self.trails[self.trails.len() - 1].place;
        let is_near =
            |trail: &&Trail| trail.place == place || places.position(trail.place).after == Some(place);
        let near = self.sighting.trails.iter().filter(is_near);
        near.filter_map(|trail| Some(trail.other?.1)).reduce(Millis::max)
    }

    /// Each time that some of it left the page, other than from a copy, with the time at which that came back.
    pub fn absences(&self) -> impl Iterator<Item = (Millis, Option<Millis>)> {
        let is_in_copy = |gone: &Gone| {
            let is_there = |trail: &Trail| trail.place == gone.place;
            !self.trails.iter().copied().any(is_there)
                && self.sighting.trails[..self.sighting.showing].iter().any(is_there)
        };
        self.sighting.gone.iter().filter(move |gone| !is_in_copy(gone)).map(|gone| {
            let back_in = |trail: &&Trail| {
                let later = &trail.spans[trail.spans.partition_point(|span| span.at < gone.at)..];
                later.first().filter(|span| span.start <= gone.offset + CONVINCING).map(|span| span.at)
            };
            (gone.at, self.trails.iter().filter_map(back_in).reduce(Millis::min))
        })
    }
}
