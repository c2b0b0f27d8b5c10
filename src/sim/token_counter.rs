//! Counts a real response's tokens as its bytes go by, in steps small enough to tell where each event ends.

use super::response::{BodyKind, after_json_line};
use crate::dialect::{Decoder, Event, Hints, Sink};
use crate::estimate::Estimator;
use crate::report::Format;
use crate::units::Millis;

/// Shorter than any event that holds output, so that a step completes at most one.
const EVENT_STEP: usize = 24;
/// About a token of plain text.
const TEXT_STEP: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Found {
    Nothing,
    /// The end of an event.
    Frame,
    /// The end of what may be output, in a stream that the decoder has not understood. With the count so far.
    Guess {
        tokens: u64,
    },
}

/// The tokens up to the end of a step that brought output.
#[derive(Debug, Clone, Copy)]
pub struct Count {
    pub step: usize,
    pub tokens: u64,
}

pub struct Reading {
    pub step: usize,
    pub length: usize,
    pub found: Found,
    /// For this step, and for earlier ones that the decoder has only now understood.
    pub counts: Vec<Count>,
}

/// Counts the decoder's output. Its clock is the number of the step, so that text which the decoder understands
/// only later is counted for the step that brought it.
#[derive(Default)]
struct Tally {
    step: usize,
    /// The step that brought what the decoder is telling of now.
    telling_of: usize,
    is_bare_text: bool,
    has_frame: bool,
    has_output: bool,
    estimator: Estimator,
    estimated: u64,
    events: u64,
    /// Events whose text cannot be a single token.
    long_events: u64,
    tokens: u64,
    counts: Vec<Count>,
}

impl Sink for Tally {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Frame => self.has_frame = true,
            Event::Arrival(step) => self.tell_of(step.0 as usize),
            Event::Output(_, text) => {
                self.has_output = true;
                self.estimator.push(text);
                self.long_events += u64::from(!may_be_one_token(text));
            }
            _ => {}
        }
    }

    fn now(&self) -> Millis {
        Millis(self.step as f64)
    }
}

impl Tally {
    /// Counts the output so far, and turns to another step.
    fn tell_of(&mut self, step: usize) {
        let step = std::mem::replace(&mut self.telling_of, step);
        if !std::mem::take(&mut self.has_output) {
            return;
        }
        self.events += 1;
        let before = std::mem::replace(&mut self.estimated, self.estimator.tokens().0.into());
        // Most servers send one token an event, and then a count of events is better than the estimate. The estimate can be
        // far off for a text that repeats itself, so the events' shape is evidence too.
        let is_one_each = !self.is_bare_text
            && (self.long_events <= self.events / 16
                || self.estimated.abs_diff(self.events) <= self.events / 4 + 2);
        self.tokens += if is_one_each { 1 } else { self.estimated.saturating_sub(before) };
        self.counts.push(Count { step, tokens: self.tokens });
    }
}

pub struct TokenCounter {
    decoder: Decoder,
    tally: Tally,
    kind: BodyKind,
    /// The first bytes of the line being read.
    line: Vec<u8>,
    guessed: u64,
}

impl TokenCounter {
    pub fn new(content_type: &str) -> Self {
        let decoder = Decoder::new(content_type, Hints { expected: true, extract: false });
        Self {
            decoder,
            tally: Tally::default(),
            kind: BodyKind::of(content_type),
            line: Vec::new(),
            guessed: 0,
        }
    }

    /// Reads a step from the start of `bytes`.
    pub fn read(&mut self, bytes: &[u8]) -> Reading {
        let format = self.decoder.format();
        let is_framed =
            || is_event_field(bytes) || (self.tally.step == 0 && after_json_line(bytes).is_some());
        if format == Format::Unknown && self.kind == BodyKind::Text && is_framed() {
            self.kind = BodyKind::Events;
        }
        let is_text = format == Format::Text || (format == Format::Unknown && self.kind == BodyKind::Text);
        let step = step(bytes, if is_text { TEXT_STEP } else { EVENT_STEP });
        self.decoder.push(step, &mut self.tally);
        self.reading_of(step)
    }

    pub fn finish(&mut self) -> Reading {
        self.decoder.finish(&mut self.tally);
        self.reading_of(&[])
    }

    pub fn is_whole_document(&self) -> bool {
        self.kind == BodyKind::Document && self.decoder.is_whole_document()
    }

    fn reading_of(&mut self, bytes: &[u8]) -> Reading {
        let (format, step) = (self.decoder.format(), self.tally.step);
        self.tally.is_bare_text = format == Format::Text;
        self.tally.step += 1;
        self.tally.tell_of(step + 1);
        let found = match std::mem::take(&mut self.tally.has_frame) {
            _ if format == Format::Unknown => self.guess_at(bytes),
            true => Found::Frame,
            false => Found::Nothing,
        };
        Reading { step, length: bytes.len(), found, counts: std::mem::take(&mut self.tally.counts) }
    }

    /// Until the decoder has found text, an event, a JSON line or a step of text counts as a token.
    fn guess_at(&mut self, step: &[u8]) -> Found {
        if self.line.len() < EVENT_STEP {
            self.line.extend_from_slice(step);
        }
        let line =
            if step.last().is_some_and(is_line_end) { std::mem::take(&mut self.line) } else { Vec::new() };
        let is_token = match (self.kind, line.trim_ascii()) {
            (BodyKind::Text, _) => !step.is_empty(),
            (BodyKind::Document, _) => line.starts_with(b"{\""),
            (BodyKind::Events, [] | [b':', ..]) => false,
            (BodyKind::Events, line) => line.starts_with(b"data:") || !is_event_field(line),
        };
        self.guessed += u64::from(is_token);
        if is_token { Found::Guess { tokens: self.guessed } } else { Found::Nothing }
    }
}

/// Tokenizers cut text into words, numbers and runs of marks, and no token reaches across such a cut.
fn may_be_one_token(text: &str) -> bool {
    let body = text.strip_prefix(|first: char| !first.is_alphanumeric()).unwrap_or(text);
    let is_ideograph = |character: char| ('\u{3400}'..='\u{9fff}').contains(&character);
    let is_letter = |character: char| character.is_alphabetic() || character == '\'';
    let longest = match () {
        _ if body.chars().any(is_ideograph) || body.chars().all(char::is_numeric) => 3,
        _ if body.chars().all(is_letter) || !body.chars().any(char::is_alphanumeric) => 20,
        _ => 0,
    };
    body.chars().count() <= longest
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn is_event_field(line: &[u8]) -> bool {
    ["data:", "event:", "id:", "retry:"].iter().any(|field| line.starts_with(field.as_bytes()))
}

/// Up to `most` bytes or a line's end, then on over the rest of a character and any line ends.
fn step(bytes: &[u8], most: usize) -> &[u8] {
    let length = bytes.iter().take(most).take_while(|byte| !is_line_end(byte)).count();
    let length = length + bytes[length..].iter().take(3).take_while(|&byte| byte & 0xC0 == 0x80).count();
    &bytes[..length + bytes[length..].iter().take_while(|byte| is_line_end(byte)).count()]
}
