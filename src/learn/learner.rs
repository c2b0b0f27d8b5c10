//! Groups one channel's strings into texts. Nothing says whether they are deltas or snapshots, so a string is read
//! as both until the next ones tell.

use super::html::{is_escaped, is_html, text_of};
use super::names::{Signal, promise};
use super::strings::{Message, Site, each_string};
use super::text::{Text, TextId};
use super::versions::{Patched, addition, revision, shared_start};
use crate::dialect::without_cursor;
use crate::limits::{LEARNED_TEXTS, LEARNING_BYTES, TEXT_BYTES};
use crate::report::OutputKind::{self, Answer, Reasoning};
use crate::screen::letters::CONVINCING;
use crate::units::Millis;

/// Some of a text's pieces.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Part {
    pub text: TextId,
    /// One piece alone, where the rest of the text is something else.
    pub only: Option<usize>,
    pub kind: OutputKind,
}

impl Part {
    pub fn whole(text: &Text, kind: OutputKind) -> Self {
        Self { text: text.id, only: None, kind }
    }
}

/// The texts that are the model's.
pub type Choice = Vec<Part>;

pub enum Said<'a> {
    Piece(OutputKind, &'a str),
    Signal(&'a Signal),
}

/// The last string that stood in a slot. One message may have several there, as a chat's history does.
struct Previous {
    slot: (u64, usize),
    is_html: bool,
    patched: Patched,
    string: String,
    arrival: (Millis, u32),
}

#[derive(Default)]
pub struct Learner {
    chosen: Choice,
    /// In the order in which they began.
    texts: Vec<Text>,
    previous: Vec<Previous>,
    signals: Vec<(Millis, u32, Signal)>,
    /// How many strings and signals there have been.
    count: u32,
    /// The count before the latest message.
    count_before: u32,
    new_bytes: usize,
    is_full: bool,
}

impl Learner {
    pub fn texts(&self) -> &[Text] {
        &self.texts
    }

    pub fn text(&self, id: TextId) -> Option<&Text> {
        self.texts.get(self.texts.binary_search_by_key(&id, |text| text.id).ok()?)
    }

    pub fn has_choice(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Says whether the choice is news.
    pub fn choose(&mut self, choice: Choice) -> bool {
        std::mem::replace(&mut self.chosen, choice) != self.chosen
    }

    /// It has taken as much text as it may, and passes over the rest.
    pub fn is_full(&self) -> bool {
        self.is_full
    }

    /// `name` is the message's own, as an event has.
    pub fn read(&mut self, at: Millis, name: &str, message: Message) {
        if self.is_full {
            return;
        }
        self.count_before = self.count;
        let mut slots = Vec::new();
        each_string(name, message, &mut |site, string| {
            // Sound and pictures come as long strings with no space.
            let is_data = string.len() > LEARNED_TEXTS && string.is_ascii() && !string.contains(' ');
            // An answer may be JSON too, but it does not begin whole.
            let is_envelope = site.is_json && self.previous((site.slot, 0)).is_none();
            if slots.len() < LEARNED_TEXTS && !is_data && !is_envelope {
                let count = slots.iter().filter(|&&slot| slot == site.slot).count();
                // A poll may bring several snapshots of one text.
                let is_later = |before: &usize| {
                    self.previous((site.slot, *before)).is_some_and(|index| {
                        addition(&self.previous[index].string, without_cursor(string)).is_some()
                    })
                };
                let same = count.checked_sub(1).filter(is_later);
                slots.extend(same.is_none().then_some(site.slot));
                self.take(at, site, same.unwrap_or(count), string);
            }
        });
        self.count += 1;
        if let Some(signal) = Signal::of(name, message) {
            self.signals.push((at, self.count, signal));
            self.new_bytes += size_of::<Signal>();
        }
        self.make_room();
    }

    pub fn has_failed(&self) -> bool {
        self.signals.iter().any(|(.., signal)| *signal == Signal::Failed)
    }

    fn previous(&self, slot: (u64, usize)) -> Option<usize> {
        self.previous.iter().rposition(|previous| previous.slot == slot)
    }

    fn take(&mut self, at: Millis, site: Site, ordinal: usize, string: &str) {
        self.count += 1;
        let slot = (site.slot, ordinal);
        let index = self.previous(slot).unwrap_or_else(|| {
            let (patched, last, arrival) = Default::default();
            self.previous.push(Previous { slot, is_html: is_html(string), patched, string: last, arrival });
            self.previous.len() - 1
        });
        let previous = &mut self.previous[index];
        // Patches of rendered text show that it is HTML only once one of them closes a tag.
        previous.is_html |= site.offset.is_some() && is_escaped(string);
        let is_html = previous.is_html;
        let whole =
            text_of(site.offset.map_or(string, |offset| previous.patched.apply(offset, string)), is_html);
        let version = without_cursor(&whole).to_owned();
        // A long string that comes again is history. A short one may be the same token twice.
        if version == previous.string && version.len() >= 2 * CONVINCING {
            return;
        }
        let before = std::mem::replace(&mut previous.string, version.clone());
        let arrival = std::mem::replace(&mut previous.arrival, (at, self.count));
        if !self.take_snapshot(at, site, (&before, arrival), version) {
            self.take_delta(at, site, &text_of(string, is_html));
        }
    }

    /// Says whether the string is surely a snapshot. Two deltas in a row may look so by chance, as " a" and " an".
    fn take_snapshot(
        &mut self,
        at: Millis,
        site: Site,
        before: (&str, (Millis, u32)),
        version: String,
    ) -> bool {
        let is_sure = |text: &Text| text.pieces().len() > 2 || text.first().end >= CONVINCING;
        let (before, (before_at, before_order)) = before;
        let grown = |revises: bool| {
            self.texts.iter().enumerate().rev().find_map(|(index, text)| {
                let old = text.version.as_deref().filter(|_| text.slot == site.slot)?;
                let is_known = (is_sure(text) && old.len() >= CONVINCING) || site.offset.is_some();
                let added = match revises {
                    false => addition(old, &version).filter(|_| is_sure(text) || old == before),
                    true => revision(old, &version).filter(|_| is_known && old == before),
                };
                Some((index, added?.to_owned(), revises))
            })
        };
        let (index, added, is_revised) = match grown(false).or_else(|| grown(true)) {
            Some(grown) => grown,
            None => {
                let is_chance =
                    |text: &Text| text.slot == site.slot && text.version.as_deref() == Some(before);
                self.texts.retain(|text| !is_chance(text) || is_sure(text) || before.len() >= 2 * CONVINCING);
                let Some(added) = addition(before, &version).filter(|added| !added.is_empty()) else {
                    return false;
                };
                let index = self.begin_text(site);
                let opening = &before[..shared_start(before, &version)];
                self.texts[index].push(before_at, before_order, opening, site);
                (index, added.to_owned(), false)
            }
        };
        let text = &mut self.texts[index];
        if !added.is_empty() {
            text.push(at, self.count, &added, site);
        } else if is_revised {
            text.note_rewrite();
        }
        text.version = Some(version);
        self.new_bytes += added.len() + size_of::<Text>() / 4;
        is_sure(text)
    }

    fn take_delta(&mut self, at: Millis, site: Site, piece: &str) {
        let in_slot = || {
            let is_in_slot =
                |text: &Text| (text.slot, text.kind) == (site.slot, site.kind) && !text.is_in_snapshots();
            self.texts.iter().enumerate().rev().filter(move |(_, text)| is_in_slot(text))
        };
        // The last message often holds the whole text once more.
        let is_whole =
            |text: &Text| text.pieces().len() > 1 && text.content().trim_ascii() == piece.trim_ascii();
        if piece.is_empty() || in_slot().any(|(_, text)| text.content().len() > 2 && is_whole(text)) {
            return;
        }
        let named = in_slot().find(|(_, text)| text.has_labels(site.labels));
        let found = named.or_else(|| in_slot().next().filter(|(_, text)| text.takes(piece, site.labels)));
        let found = found.filter(|(_, text)| !text.is_whole_before(piece));
        let index = found.map(|(index, _)| index).unwrap_or_else(|| self.begin_text(site));
        self.texts[index].push(at, self.count, piece, site);
        self.new_bytes += piece.len() + size_of::<Text>() / 4;
    }

    fn begin_text(&mut self, site: Site) -> usize {
        let id = self.texts.last().map_or(0, |text| text.id + 1).max(self.count);
        self.texts.push(Text::new(id, site.slot, site.kind, promise(site.key), site.labels));
        self.texts.len() - 1
    }

    /// Past a limit, only what may be prose is kept.
    fn make_room(&mut self) {
        if self.previous.len() > 2 * LEARNED_TEXTS {
            self.previous.drain(..LEARNED_TEXTS);
        }
        if self.new_bytes > LEARNING_BYTES || self.texts.len() > 2 * LEARNED_TEXTS {
            self.texts.retain(|text| text.may_be_prose() || text.is_plainly_prose(false));
            self.signals.drain(..self.signals.len().saturating_sub(LEARNED_TEXTS));
            let bytes = self.texts.iter().map(|text| text.content().len() + size_of_val(text.pieces()));
            (self.new_bytes, self.is_full) =
                (0, bytes.sum::<usize>() > TEXT_BYTES || self.texts.len() > LEARNED_TEXTS);
        }
    }

    /// The answer by its shape alone: the first text that is plainly prose, or at the end one that follows reasoning.
    pub fn plain_answer(&self, is_at_end: bool) -> Option<&Text> {
        let answers = || self.texts.iter().filter(|text| text.kind == Answer);
        let thought = self.reasoning(false).next().filter(|_| is_at_end);
        let follows_thought =
            |text: &&Text| thought.is_some_and(|thought| text.id > thought.id) && text.is_lone_text();
        answers().find(|text| text.is_plainly_prose(is_at_end)).or_else(|| answers().find(follows_thought))
    }

    /// The texts that their names call reasoning. Before an answer, one piece is enough.
    pub fn reasoning(&self, has_answer: bool) -> impl Iterator<Item = &Text> {
        let named = || self.texts.iter().filter(|text| text.kind == Reasoning);
        let is_prose = |text: &&Text| text.is_plainly_prose(false);
        let lone = named().find(|text| has_answer && (text.is_lone_text() || text.may_be_prose()));
        named().filter(is_prose).chain(lone.filter(|_| !named().any(|text| is_prose(&text))))
    }

    /// Whether the latest message added to prose. Two pieces may run on by chance, as two names of events do.
    pub fn ends_with_prose(&self) -> bool {
        let is_chosen = |text: &Text| self.chosen.iter().any(|part| part.text == text.id);
        let counts = |text: &Text| text.may_be_prose() && (text.pieces().len() > 2 || is_chosen(text));
        self.texts.iter().any(|text| text.last().order > self.count_before && counts(text))
    }

    /// When prose last grew, and whether a tool has been announced since. The numbers of a socket's heartbeats run
    /// on too, but slowly.
    pub fn activity(&self) -> (Option<Millis>, bool) {
        let prose =
            self.texts.iter().filter(|text| text.may_be_prose() && !text.has_typists_pace()).map(Text::last);
        let latest = prose.max_by_key(|piece| piece.order);
        match self.signals.last() {
            Some((at, order, Signal::Tool(_))) if latest.is_none_or(|piece| piece.order < *order) => {
                (Some(*at), true)
            }
            _ => (latest.map(|piece| piece.at), false),
        }
    }

    /// The first piece of the chosen texts, or signal, that came after the one numbered `after`.
    pub fn next(&self, after: u32) -> Option<(Millis, u32, Said<'_>)> {
        let pieces = self.chosen.iter().filter_map(|part| {
            let text = self.text(part.text)?;
            let index =
                part.only.unwrap_or_else(|| text.pieces().partition_point(|piece| piece.order <= after));
            let piece = text.pieces().get(index).filter(|piece| piece.order > after)?;
            Some((piece.at, piece.order, Said::Piece(part.kind, text.piece(index))))
        });
        let signal = self.signals.get(self.signals.partition_point(|(_, order, _)| *order <= after));
        let signal = signal.map(|(at, order, signal)| (*at, *order, Said::Signal(signal)));
        pieces.chain(signal).min_by_key(|(_, order, _)| *order)
    }
}
