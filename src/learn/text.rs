//! What one source says over time, and whether that reads as a model's prose.

use super::names::Promise;
use super::strings::{Labels, Site};
use crate::report::OutputKind;
use crate::screen::letters::is_letter;
use crate::units::Millis;

/// A quick typist takes longer over each character.
const KEYSTROKE: Millis = Millis(80.0);

pub type TextId = u32;

/// How a piece meets the one before it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Seam {
    /// With a space or a stop, as tokens do and the items of a feed do not.
    Joins,
    /// Perhaps in mid-word, or in a script that has no spaces.
    MayJoin,
    /// As one whole line or sentence meets the next.
    Breaks,
}

impl Seam {
    pub fn between(last: &str, next: &str) -> Self {
        let is_line = |text: &str| text.trim_ascii().contains(' ');
        let ends_word = last.ends_with(is_letter);
        let begins_word = next.trim_start_matches(' ').starts_with(is_letter);
        match (last.as_bytes(), next.as_bytes()) {
            _ if !last.starts_with(' ')
                && (next == last || (ends_word && last.len() > 1 && next.starts_with(last))) =>
            {
                Self::Breaks
            }
            ([.., b'\n'], _) if is_line(last) && is_line(next) => Self::Breaks,
            (_, [b'\n', ..]) if is_line(next) => Self::Breaks,
            ([.., b'\n'], _) => Self::MayJoin,
            ([.., end], [b' ']) if *end != b' ' => Self::Joins,
            (_, [b' ', ..]) | ([.., b' '], _) if begins_word => Self::Joins,
            (_, [b'.' | b',' | b'!' | b'?'] | [b'.' | b',' | b'!' | b'?', b' ', ..]) if ends_word => {
                Self::Joins
            }
            ([.., b'.' | b'!' | b'?'], _) if begins_word => Self::Breaks,
            (_, [b'A'..=b'Z', ..]) if ends_word => Self::Breaks,
            _ => Self::MayJoin,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Piece {
    pub at: Millis,
    /// Its place among all that the channel said.
    pub order: u32,
    /// Where it ends in the text.
    pub end: usize,
}

pub struct Text {
    pub id: TextId,
    pub slot: u64,
    pub kind: OutputKind,
    /// For a text that comes as snapshots, the latest.
    pub(super) version: Option<String>,
    promise: Promise,
    labels: Labels,
    head: Option<u64>,
    /// For each digest of its labels: how many of the last pieces have had it.
    same_labels: [usize; 2],
    content: String,
    pieces: Vec<Piece>,
    joins: usize,
    breaks: usize,
    /// The pieces that came faster than anyone types.
    quick: usize,
}

impl Text {
    pub(super) fn new(id: TextId, slot: u64, kind: OutputKind, promise: Promise, labels: Labels) -> Self {
        let (version, head, content, pieces, joins, breaks, quick) = Default::default();
        Self {
            id,
            slot,
            kind,
            version,
            promise,
            labels,
            head,
            same_labels: [1; 2],
            content,
            pieces,
            joins,
            breaks,
            quick,
        }
    }

    pub fn content(&self) -> &str {
        &self.content
    }

    /// There is always one.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    pub fn piece(&self, index: usize) -> &str {
        &self.content
            [index.checked_sub(1).map_or(0, |before| self.pieces[before].end)..self.pieces[index].end]
    }

    pub fn first(&self) -> Piece {
        self.pieces[0]
    }

    pub fn last(&self) -> Piece {
        self.pieces[self.pieces.len() - 1]
    }

    pub fn is_in_snapshots(&self) -> bool {
        self.version.is_some()
    }

    pub(super) fn push(&mut self, at: Millis, order: u32, piece: &str, site: Site) {
        let Site { labels, head, .. } = site;
        if !self.pieces.is_empty() {
            self.same_labels =
                [0, 1].map(
                    |index| if self.labels[index] == labels[index] { self.same_labels[index] + 1 } else { 1 },
                );
            // A character of a script without spaces takes several keys.
            let keys: usize = piece.chars().map(|c| if c < '\u{2e80}' { 1 } else { 3 }).sum();
            self.quick += usize::from((at - self.last().at).0 < keys as f64 * KEYSTROKE.0);
            // Such a script shows no joins, so there the rest of the message has to speak for the text.
            let is_vouched_for =
                self.promise == Promise::Answer || self.same_labels == [self.pieces.len() + 1; 2];
            match self.seam_with(piece) {
                // Lists that all begin alike are a name and its content, and no tokens.
                _ if head.is_some() && head == self.head => self.breaks += 1,
                Seam::Joins => self.joins += 1,
                Seam::MayJoin => self.joins += usize::from(is_vouched_for && keys > piece.chars().count()),
                Seam::Breaks => self.breaks += 1,
            }
        }
        (self.labels, self.head) = (labels, head);
        self.content.push_str(piece);
        self.pieces.push(Piece { at, order, end: self.content.len() });
    }

    /// A snapshot that changes what was said, and adds nothing, is a ticker's.
    pub(super) fn note_rewrite(&mut self) {
        self.breaks += 1;
    }

    pub(super) fn has_labels(&self, labels: Labels) -> bool {
        self.labels == labels
    }

    /// Whether only ids tell it from the other.
    pub fn has_words_of(&self, other: &Self) -> bool {
        self.labels[0] == other.labels[0]
    }

    /// Whether a piece with other labels is more of this text. One that has held steady and then changes names
    /// another text, as when reasoning gives way to the answer. A flag may also change on a text's last piece.
    pub(super) fn takes(&self, piece: &str, labels: Labels) -> bool {
        // The first piece may have labels of its own, which open the text.
        let is_steady = self.same_labels.map(|count| count > 1 && count + 1 >= self.pieces.len());
        let has_other_word = is_steady[0] && self.labels[0] != labels[0];
        let has_other_id = is_steady == [true; 2] && self.labels[1] != labels[1];
        match self.seam_with(piece) {
            seam if self.pieces.len() == 1 => seam != Seam::Breaks,
            seam => !has_other_id && (!has_other_word || seam == Seam::Joins),
        }
    }

    /// Whether it is one phrase that stands by itself, as a status or the user's own message does.
    pub(super) fn is_whole_before(&self, piece: &str) -> bool {
        self.pieces.len() == 1
            && self.content.contains(' ')
            && !self.content.ends_with('\n')
            && !piece.starts_with('\n')
            && self.seam_with(piece) == Seam::Breaks
    }

    /// Whether most of its pieces run on from the one before.
    pub fn may_be_prose(&self) -> bool {
        self.breaks * 2 < self.pieces.len() - 1
    }

    pub fn has_typists_pace(&self) -> bool {
        self.quick * 2 < self.pieces.len() - 1
    }

    /// Whether it is plainly prose, without the screen's help. At the stream's end less will do.
    pub(super) fn is_plainly_prose(&self, is_at_end: bool) -> bool {
        let needed = if self.promise == Promise::None { 3 } else { 2 - usize::from(is_at_end) };
        self.breaks * 2 < self.pieces.len()
            && self.joins >= needed
            && (self.joins + 1) * 3 > self.pieces.len()
    }

    /// Whether it is one piece, under a key that a model's text may have.
    pub(super) fn is_lone_text(&self) -> bool {
        self.pieces.len() == 1 && self.promise != Promise::None
    }

    fn seam_with(&self, piece: &str) -> Seam {
        Seam::between(self.piece(self.pieces.len() - 1), piece)
    }
}
