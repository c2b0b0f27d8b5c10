//! The way that one place has gone through a text.

use super::letters::{CONVINCING, after_letters, common_prefix, common_suffix, find, first, is_letter};
use super::places::{Drawing, PlaceId};
use super::sought::{Letters, Sought};
use crate::units::Millis;

/// Enough letters to find the way again in a place that is known to show the text.
const ANCHOR: usize = 8;
/// Fewer letters than this match by chance, unless they come just where they are expected.
const MORE_THAN_CHANCE: usize = 3;
/// How far a few letters are looked for, and how many that matched nothing are tried again.
const NEAR: usize = 256;
/// How far an anchor is looked for. It bounds a frame's cost.
pub const REACH: usize = 4096;

/// Bytes of the answer that one frame showed for the first time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Span {
    pub at: Millis,
    pub start: usize,
    pub end: usize,
    pub is_in_view: bool,
}

/// A run of the pending letters that is a run of the text's.
struct Match<'a> {
    letters: &'a Letters,
    index: usize,
    pending_index: usize,
    length: usize,
}

#[derive(Default)]
pub struct Trail {
    pub place: PlaceId,
    /// In order of time. A place that draws its text again shows some bytes twice.
    pub spans: Vec<Span>,
    /// When text that it drew out of view came into it.
    pub came_into_view: Vec<Millis>,
    /// Its first drawing, and the time of its last, that were not the text's letters.
    pub other: Option<(Span, Millis)>,
    /// It has shown a convincing run of the text.
    pub is_sure: bool,
    pub matched: usize,
    /// Letters that were not the text's, since the first that were.
    pub unmatched: usize,
    /// The byte of the text at which it goes on.
    next: Option<usize>,
    run: usize,
    /// Letters that have matched nothing yet, and the frames that drew them.
    pending: Vec<u8>,
    frames: Vec<Span>,
    drawn: usize,
}

impl Trail {
    pub fn new(place: PlaceId) -> Self {
        Self { place, ..Self::default() }
    }

    pub fn next(&self) -> Option<usize> {
        self.next
    }

    /// A place that has drawn much, and none of it the text's, is a clock or another message.
    pub fn is_foreign(&self) -> bool {
        !self.is_sure && self.drawn > NEAR
    }

    /// Whether it stopped short of what another place then showed, and went on after that.
    pub fn waits_for(&self, other: &Self) -> bool {
        let (opening, latest) = (other.spans[0], other.spans[other.spans.len() - 1]);
        let (before, after) = self.spans.split_at(self.spans.partition_point(|span| span.at <= opening.at));
        let around = before.last().zip(after.first());
        around.is_some_and(|(before, after)| before.end <= opening.start && latest.end <= after.start)
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Takes a drawing's letters, to be aligned.
    pub fn draw(&mut self, drawing: &Drawing, sought: &Sought) {
        let redrawn = if self.next.is_some() { common_prefix(&drawing.removed, &drawing.letters) } else { 0 };
        self.remove(&drawing.removed[redrawn..], sought);
        let start = self.pending.len();
        self.pending.extend_from_slice(&drawing.letters[redrawn..]);
        self.drawn += self.pending.len() - start;
        if self.pending.len() > start {
            let (at, is_in_view) = (drawing.at, drawing.is_in_view);
            self.frames.push(Span { at, start, end: self.pending.len(), is_in_view });
        } else if drawing.text.is_empty() && drawing.is_in_view && !self.spans.is_empty() {
            self.came_into_view.push(drawing.at);
        }
    }

    /// Matches what is pending. `expected` are the bytes of the text at which a new block may begin.
    pub fn align(&mut self, sought: &Sought, expected: [usize; 3], may_search: bool) {
        while self.has_pending() {
            let starts = self.next.map_or(expected, |next| [next, expected[1], next]);
            let both = [&sought.all, &sought.visible];
            let found =
                starts.iter().find_map(|&start| both.iter().find_map(|letters| self.at(letters, start)));
            let search =
                || both.iter().filter(|_| may_search).find_map(|letters| self.search(letters, starts[0]));
            let Some(found) = found.or_else(search) else { break };
            self.accept(&found);
        }
        if let Some((&oldest, newest)) = self.frames.first().zip(self.frames.last()) {
            self.other = Some((self.other.map_or(oldest, |(first, _)| first), newest.at));
        }
        self.pass(self.pending.len().saturating_sub(NEAR));
    }

    /// Marks count where the text has them before its next letter. A cursor is not among those.
    pub fn show_marks(&mut self, drawing: &Drawing, text: &str, sought: &Sought) {
        let start = self.next.or(sought.all.bytes.is_empty().then_some(0));
        let Some(mut from) = start.filter(|_| !self.has_pending()) else { return };
        for mark in after_letters(&drawing.text).chars().filter(|&c| c > ' ') {
            let rest = text.get(from..).unwrap_or_default().char_indices();
            let mut before_letter = rest.take(NEAR).take_while(|&(_, c)| !is_letter(c));
            if let Some((offset, _)) = before_letter.find(|&(_, c)| c == mark) {
                let start = from + offset;
                from = start + mark.len_utf8();
                self.add(Span { at: drawing.at, start, end: from, is_in_view: drawing.is_in_view });
            }
        }
    }

    /// Letters go from the end: first those that are pending, and then the text's own.
    fn remove(&mut self, removed: &[u8], sought: &Sought) {
        let kept = self.pending.len().saturating_sub(removed.len());
        let shown = &removed[..removed.len().saturating_sub(self.pending.len())];
        self.unmatched += if self.spans.is_empty() { 0 } else { self.pending.len() - kept };
        self.pending.truncate(kept);
        self.frames.retain(|frame| frame.start < kept);
        self.frames.last_mut().into_iter().for_each(|frame| frame.end = kept);
        let before = |letters: &Letters| {
            let index = letters.index_at(self.next?);
            let is_ending = !shown.is_empty() && letters.bytes[..index].ends_with(shown);
            is_ending.then(|| letters.offset_of(index - shown.len()))
        };
        self.next = before(&sought.all).or_else(|| before(&sought.visible)).or(self.next);
    }

    /// A match just where one is expected, of all that is pending or of what the last frame drew.
    fn at<'a>(&self, letters: &'a Letters, start: usize) -> Option<Match<'a>> {
        let index = letters.index_at(start);
        [0, self.frames.last()?.start].into_iter().find_map(|pending_index| {
            let pending = &self.pending[pending_index..];
            let length = common_prefix(&letters.bytes[index..], pending);
            (length == pending.len() || length >= ANCHOR).then_some(Match {
                letters,
                index,
                pending_index,
                length,
            })
        })
    }

    fn search<'a>(&self, letters: &'a Letters, start: usize) -> Option<Match<'a>> {
        let (text, pending, next) = (&letters.bytes[..], &self.pending[..], letters.index_at(start));
        let around = |index: usize, pending_index: usize| {
            let before = common_suffix(&text[..index], &pending[..pending_index]);
            let length = before + common_prefix(&text[index..], &pending[pending_index..]);
            Match { letters, index: index - before, pending_index: pending_index - before, length }
        };
        let least = if self.is_sure { ANCHOR } else { CONVINCING };
        // The page has left some of the text out, or draws some of it again.
        let elsewhere = |pending_index: usize| {
            let anchor = pending.get(pending_index..pending_index + least)?;
            let windows = [next, next.saturating_sub(REACH), text.len().saturating_sub(REACH)];
            let found = windows.into_iter().rev().filter_map(|from| {
                Some(around(from + find(first(&text[from..], REACH + pending.len()), anchor)?, pending_index))
            });
            found.max_by_key(|found| found.length)
        };
        // The page has put words of its own first, such as a name.
        let after_label = |next: usize| {
            let anchor = first(&text[next..], least);
            let is_telling = anchor.len() == least
                || (anchor.len() >= MORE_THAN_CHANCE && (self.is_sure || pending.ends_with(anchor)));
            Some(around(next, find(pending, anchor).filter(|_| is_telling)?))
        };
        // A new block may hold only a word or two, as a field of an answer in JSON does.
        let short_block = || {
            let is_short =
                self.next.is_none() && self.drawn == pending.len() && pending.len() > MORE_THAN_CHANCE;
            Some(around(next + find(first(&text[next..], NEAR), pending).filter(|_| is_short)?, 0))
        };
        // A frame's changes may come out of order, which spoils the ends of what it drew.
        let ending = pending.len().saturating_sub(least);
        let further_on = || elsewhere(ending).or_else(|| elsewhere(ending / 2));
        let from_start = || after_label(0).filter(|_| self.next.is_none() && next > 0);
        elsewhere(0)
            .or_else(|| after_label(next))
            .or_else(from_start)
            .or_else(further_on)
            .or_else(short_block)
    }

    fn accept(&mut self, &Match { letters, index, pending_index, length }: &Match) {
        let is_unbroken = pending_index == 0 && self.next.is_some_and(|next| letters.index_at(next) == index);
        self.run = length + if is_unbroken { self.run } else { 0 };
        self.is_sure |= self.run >= CONVINCING;
        self.matched += length;
        self.pass(pending_index);
        for frame in self.frames.clone().into_iter().take_while(|frame| frame.start < length) {
            let start = letters.offset_of(index + frame.start);
            self.add(Span { start, end: letters.offset_of(index + frame.end.min(length) - 1) + 1, ..frame });
        }
        self.drop_pending(length);
    }

    fn add(&mut self, span: Span) {
        self.next = Some(span.end);
        match self.spans.last_mut() {
            Some(last) if (last.at, last.is_in_view, last.end) == (span.at, span.is_in_view, span.start) => {
                last.end = span.end;
            }
            _ => self.spans.push(span),
        }
    }

    /// Gives up on the first pending letters.
    fn pass(&mut self, count: usize) {
        self.unmatched += if self.spans.is_empty() { 0 } else { count };
        self.drop_pending(count);
    }

    fn drop_pending(&mut self, count: usize) {
        self.pending.drain(..count);
        self.frames.retain(|frame| frame.end > count);
        for frame in &mut self.frames {
            (frame.start, frame.end) = (frame.start.saturating_sub(count), frame.end - count);
        }
    }
}
