//! Finds the new text in deltas that repeat what came before. Some servers put all the text so far into each
//! delta, and some end with a delta that holds the whole. Neither says so, and a model may repeat itself too.

use std::borrow::Cow;

/// What a server may draw at the end of unfinished text. The last stands for half a character.
const CURSORS: [char; 12] = ['▏', '▎', '▌', '▍', '▋', '▊', '█', '●', '…', '_', '|', '\u{fffd}'];
/// With only two deltas to go by, a shorter one may begin the next by chance.
const SHORTEST_LONE_SNAPSHOT: usize = 8;
const SHORTEST_WHOLE: usize = 24;
const FEWEST_DELTAS_IN_A_WHOLE: usize = 3;

#[derive(Default, Clone, Copy, PartialEq)]
enum Mode {
    #[default]
    Unknown,
    /// The second delta began with the first, and is held until the third decides.
    Doubtful,
    Deltas,
    /// Each delta is all the text so far.
    Snapshots,
}

/// Follows one kind of text through one message.
#[derive(Default)]
pub struct Repeats {
    mode: Mode,
    /// The latest delta without its cursor, and how many bytes of it have been passed on.
    last: String,
    passed: usize,
    /// What is still to be passed on if these are true deltas.
    held: String,
    /// Of all the deltas so far.
    count: usize,
    bytes: usize,
    digest: u64,
}

impl Repeats {
    /// The text that this delta adds.
    pub fn push<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        if self.mode != Mode::Snapshots && self.is_the_whole(text) {
            return Cow::Borrowed("");
        }
        self.count = self.count.saturating_add(1);
        self.bytes = self.bytes.saturating_add(text.len());
        self.digest = roll(self.digest, text.as_bytes());
        if self.mode == Mode::Deltas {
            return Cow::Borrowed(text);
        }
        let bare = without_cursor(text);
        let shared = bare.bytes().zip(self.last.bytes()).take_while(|(new, old)| new == old).count();
        let is_first = self.last.trim_ascii().is_empty();
        let extends = !is_first && shared == self.last.len() && shared < bare.len();
        match self.mode {
            Mode::Unknown if extends => {
                self.mode = Mode::Doubtful;
                self.held.push_str(text);
                self.last = bare.into();
                Cow::Borrowed("")
            }
            Mode::Doubtful if extends => Cow::Borrowed(self.snapshot(bare)),
            Mode::Snapshots if shared == bare.len() => Cow::Borrowed(""),
            // A snapshot may revise its end.
            Mode::Snapshots if shared * 2 >= self.last.len() => Cow::Borrowed(self.snapshot(bare)),
            _ if is_first || self.mode == Mode::Snapshots || bare == self.last => {
                (self.mode, self.last, self.passed) = (Mode::Unknown, bare.into(), bare.len());
                Cow::Owned(std::mem::replace(&mut self.held, beyond(text, bare.len()).into()) + bare)
            }
            _ => {
                self.mode = Mode::Deltas;
                Cow::Owned(std::mem::take(&mut self.held) + text)
            }
        }
    }

    /// What is held, now that no next delta will decide.
    pub fn flush(&mut self) -> String {
        if self.mode != Mode::Doubtful {
            return std::mem::take(&mut self.held);
        }
        if self.passed < SHORTEST_LONE_SNAPSHOT {
            self.mode = Mode::Deltas;
            return std::mem::take(&mut self.held);
        }
        let last = std::mem::take(&mut self.last);
        self.snapshot(&last).into()
    }

    /// Another message begins. Snapshots may go on from the one before.
    pub fn next_message(&mut self) {
        if self.mode != Mode::Snapshots {
            *self = Self::default();
        }
    }

    fn snapshot<'t>(&mut self, so_far: &'t str) -> &'t str {
        let new = beyond(so_far, self.passed);
        self.held.clear();
        (self.mode, self.last, self.passed) = (Mode::Snapshots, so_far.into(), self.passed.max(so_far.len()));
        new
    }

    fn is_the_whole(&self, text: &str) -> bool {
        text.len() == self.bytes
            && self.bytes >= SHORTEST_WHOLE
            && self.count >= FEWEST_DELTAS_IN_A_WHOLE
            && roll(0, text.as_bytes()) == self.digest
    }
}

/// The whole characters past the first `bytes`.
pub fn beyond(text: &str, bytes: usize) -> &str {
    (bytes..text.len()).find_map(|start| text.get(start..)).unwrap_or("")
}

pub fn without_cursor(text: &str) -> &str {
    text.strip_suffix(CURSORS).map(str::trim_ascii_end).filter(|bare| !bare.is_empty()).unwrap_or(text)
}

/// A digest that does not depend on how the text was cut.
pub fn roll(digest: u64, text: &[u8]) -> u64 {
    text.iter().fold(digest, |digest, &byte| (digest ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3))
}
