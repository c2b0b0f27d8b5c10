//! Holds a real response's bytes back so that its tokens come at a source's times. No byte is changed.

use super::schedule::Due;
use super::source::Source;
use super::token_counter::{Count, Found, Reading, TokenCounter};
use crate::units::Millis;
use std::collections::VecDeque;

/// The decoder understands a stream within fewer pieces than this, or not at all.
const MOST_UNSURE_PIECES: usize = 1024;

pub struct Throttle {
    source: Source,
    counter: TokenCounter,
    pace: Pace,
    /// What has not been taken. Offsets count from the start of the body.
    bytes: VecDeque<u8>,
    taken: usize,
    /// When the bytes up to an offset are due.
    schedule: VecDeque<(Millis, usize)>,
    last_due: Millis,
    /// The pieces since the last known output, which are scheduled again when the decoder finds more.
    unsure: VecDeque<Piece>,
    /// Where those begin, and when what came before them was due.
    sure_until: (usize, Millis),
    /// The pace has been following guesses, and no output.
    is_guessing: bool,
}

/// Bytes that end an event or a read.
#[derive(Clone, Copy)]
struct Piece {
    step: usize,
    end: usize,
    arrived: Millis,
}

/// Says when a token is due.
struct Pace {
    planned: Box<dyn Iterator<Item = Due>>,
    /// Tokens up to `covered` are due at `at`, plus the shift.
    covered: u64,
    at: Millis,
    shift: Option<Millis>,
}

impl Pace {
    fn new(source: &Source) -> Self {
        Self { planned: source.schedule(u32::MAX), covered: 0, at: Millis::ZERO, shift: None }
    }

    fn time_of(&mut self, tokens: u64) -> Millis {
        while self.covered < tokens
            && let Some(next) = self.planned.next()
        {
            if let Due::Output { at, tokens, .. } = next {
                (self.covered, self.at) = (self.covered + u64::from(tokens), at);
            }
        }
        self.at
    }

    /// A server that falls behind moves all later times, so that what follows is not rushed to catch up.
    fn due(&mut self, tokens: u64, arrived: Millis, is_stream: bool) -> Millis {
        let first = self.time_of(1);
        let planned = self.time_of(tokens);
        // A stream's first event comes at the TTFT however much it holds. A whole answer comes when done.
        let shift = self
            .shift
            .unwrap_or(if is_stream { first - planned } else { Millis::ZERO })
            .max(arrived - planned);
        self.shift = Some(shift);
        (planned + shift).rounded()
    }
}

impl Throttle {
    pub fn new(source: &Source, content_type: &str) -> Self {
        Self {
            source: source.clone(),
            counter: TokenCounter::new(content_type),
            pace: Pace::new(source),
            bytes: VecDeque::new(),
            taken: 0,
            schedule: VecDeque::new(),
            last_due: Millis::ZERO,
            unsure: VecDeque::new(),
            sure_until: (0, Millis::ZERO),
            is_guessing: false,
        }
    }

    /// One read of the real body. It is cut only between events, as a server would write them.
    pub fn push(&mut self, mut bytes: &[u8], now: Millis) {
        while !bytes.is_empty() {
            let reading = self.counter.read(bytes);
            let (read, rest) = bytes.split_at(reading.length);
            self.bytes.extend(read);
            bytes = rest;
            if reading.found != Found::Nothing || !reading.counts.is_empty() || bytes.is_empty() {
                self.add(&reading, now);
            }
        }
    }

    /// The real body has ended, so a proxy lets go of what it holds.
    pub fn finish(&mut self, now: Millis) {
        let reading = self.counter.finish();
        self.add(&reading, now);
        let end = self.taken + self.bytes.len();
        if end > self.scheduled_end() {
            self.schedule.push_back((self.last_due, end));
        }
    }

    fn add(&mut self, reading: &Reading, arrived: Millis) {
        let piece = Piece { step: reading.step, end: self.taken + self.bytes.len(), arrived };
        self.unsure.push_back(piece);
        if !reading.counts.is_empty() {
            self.schedule_again(&reading.counts);
        } else if let Found::Guess { tokens } = reading.found {
            self.is_guessing = true;
            self.schedule_piece(piece, Some(tokens));
        } else {
            self.schedule_piece(piece, None);
        }
        if self.unsure.len() == MOST_UNSURE_PIECES {
            self.unsure.pop_front();
        }
    }

    /// Puts the real counts in the place of what was assumed. What the page has taken stays taken.
    fn schedule_again(&mut self, counts: &[Count]) {
        let (sure_end, sure_due) = self.sure_until;
        self.schedule.truncate(self.schedule.partition_point(|&(_, end)| end <= sure_end));
        self.last_due = sure_due;
        if std::mem::take(&mut self.is_guessing) {
            self.pace = Pace::new(&self.source);
        }
        let mut counts = counts.iter().peekable();
        for piece in std::mem::take(&mut self.unsure) {
            let count = std::iter::from_fn(|| counts.next_if(|count| count.step <= piece.step)).last();
            self.schedule_piece(piece, count.map(|count| count.tokens));
            self.sure_until = (piece.end, self.last_due);
        }
    }

    fn schedule_piece(&mut self, Piece { end, arrived, .. }: Piece, tokens: Option<u64>) {
        let is_stream = !self.counter.is_whole_document();
        let due = tokens.map_or(arrived, |tokens| self.pace.due(tokens, arrived, is_stream));
        self.last_due = self.last_due.max(due);
        if end >= self.scheduled_end() + self.source.buffer_bytes().max(1) {
            self.schedule.push_back((self.last_due, end));
        }
    }

    fn scheduled_end(&self) -> usize {
        self.schedule.back().map_or(self.taken, |&(_, end)| end)
    }

    pub fn scheduled_bytes(&self) -> usize {
        self.scheduled_end() - self.taken
    }

    /// `None` until more has arrived.
    pub fn next_due(&self) -> Option<Millis> {
        self.schedule.front().map(|&(due, _)| due)
    }

    /// All that is due by `now`.
    pub fn take(&mut self, now: Millis) -> Vec<u8> {
        let runs = self.schedule.partition_point(|&(due, _)| due <= now);
        let length = self.schedule.drain(..runs).next_back().map_or(0, |(_, end)| end - self.taken);
        self.taken += length;
        self.bytes.drain(..length).collect()
    }
}
