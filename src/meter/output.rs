//! The model's output as it arrived: which text, of which kind, in which read.

use super::SentenceEnds;
use crate::estimate::Estimator;
use crate::limits::TEXT_BYTES;
use crate::report::{Interval, OutputKind};
use crate::units::{Millis, TokenCount};

/// Calls made side by side follow each other at once, and no tool runs in between.
const SHORTEST_WAIT_BETWEEN_CALLS: Millis = Millis(50.0);

/// The output of one kind that one read completed.
#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub at: Millis,
    pub kind: OutputKind,
    pub opens_chunk: bool,
    pub bytes: u32,
    pub estimate: TokenCount,
    pub events: u32,
}

/// All the text of one kind.
#[derive(Default)]
pub struct Channel {
    pub text: String,
    pub first_at: Option<Millis>,
    estimator: Estimator,
}

#[derive(Default)]
pub struct Output {
    pub pieces: Vec<Piece>,
    pub tool_waits: Vec<Interval>,
    /// The text went past its limit, and only its start is kept.
    pub is_cut: bool,
    channels: [Channel; 3],
    read_has_output: bool,
    frame_has_output: bool,
    first_call_at: Option<Millis>,
    waiting_since: Option<Millis>,
    sentences: SentenceEnds,
    first_sentence_at: Option<Millis>,
    last_word_at: Option<Millis>,
}

impl Output {
    pub fn channel(&self, kind: OutputKind) -> &Channel {
        &self.channels[kind as usize]
    }

    pub fn begin_read(&mut self) {
        self.read_has_output = false;
        self.begin_frame();
    }

    pub fn begin_frame(&mut self) {
        self.frame_has_output = false;
    }

    pub fn begin_tool_wait(&mut self, at: Millis) {
        self.waiting_since.get_or_insert(at);
    }

    pub fn is_waiting_for_tool(&self) -> bool {
        self.waiting_since.is_some()
    }

    pub fn begin_tool_call(&mut self, at: Millis) {
        self.end_tool_wait(at, OutputKind::ToolCall);
        self.first_call_at.get_or_insert(at);
    }

    /// A call is dated by its arguments, or by its name if it never gets any.
    pub fn first_tool_call_at(&self) -> Option<Millis> {
        self.channel(OutputKind::ToolCall).first_at.or(self.first_call_at)
    }

    pub fn push(&mut self, at: Millis, kind: OutputKind, text: &str) {
        self.end_tool_wait(at, kind);
        if kind == OutputKind::Answer {
            self.follow_answer(at, text);
        }
        self.is_cut |=
            self.channels.iter().map(|channel| channel.text.len()).sum::<usize>() + text.len() > TEXT_BYTES;

        let channel = &mut self.channels[kind as usize];
        if kind != OutputKind::Answer || self.last_word_at.is_some() {
            channel.first_at.get_or_insert(at);
        }
        if !self.is_cut {
            channel.text.push_str(text);
        }
        let before = channel.estimator.tokens();
        channel.estimator.push(text);
        let estimate = channel.estimator.tokens() - before;

        let events = u32::from(!self.frame_has_output);
        let bytes = text.len() as u32;
        match self.pieces.last_mut() {
            Some(last) if self.read_has_output && last.kind == kind => {
                last.bytes = last.bytes.saturating_add(bytes);
                last.estimate = last.estimate + estimate;
                last.events = last.events.saturating_add(events);
            }
            _ => self.pieces.push(Piece {
                at,
                kind,
                opens_chunk: !self.read_has_output,
                bytes,
                estimate,
                events,
            }),
        }
        self.read_has_output = true;
        self.frame_has_output = true;
    }

    pub fn turn_answer_into_reasoning(&mut self) {
        let answer = std::mem::take(&mut self.channels[OutputKind::Answer as usize]);
        let reasoning = &mut self.channels[OutputKind::Reasoning as usize];
        reasoning.text.push_str(&answer.text);
        reasoning.estimator.push(&answer.text);
        let mut unmoved = answer.text.len();
        // From the end and no further than needed, so that many stray tags still cost linear time.
        for piece in self.pieces.iter_mut().rev() {
            if unmoved == 0 {
                break;
            }
            if piece.kind == OutputKind::Answer {
                piece.kind = OutputKind::Reasoning;
                unmoved = unmoved.saturating_sub(piece.bytes as usize);
                reasoning.first_at = Some(reasoning.first_at.map_or(piece.at, |first| first.min(piece.at)));
            }
        }
        self.sentences = SentenceEnds::default();
        self.first_sentence_at = None;
        self.last_word_at = None;
    }

    /// An answer that is complete ends its last sentence, with or without a stop.
    pub fn first_sentence_at(&self, is_complete: bool) -> Option<Millis> {
        self.first_sentence_at.or(self.last_word_at.filter(|_| is_complete || self.sentences.is_at_stop()))
    }

    pub fn estimated_tokens(&self) -> TokenCount {
        self.channels.iter().map(|channel| channel.estimator.tokens()).sum()
    }

    fn end_tool_wait(&mut self, at: Millis, next: OutputKind) {
        let Some(since) = self.waiting_since.take() else { return };
        let shortest = if next == OutputKind::ToolCall { SHORTEST_WAIT_BETWEEN_CALLS } else { Millis::ZERO };
        if at - since > shortest {
            self.tool_waits.push(Interval::between(since, at));
        }
    }

    fn follow_answer(&mut self, at: Millis, text: &str) {
        for c in text.chars() {
            if self.first_sentence_at.is_some() {
                return;
            }
            if !c.is_whitespace() {
                self.last_word_at = Some(at);
            }
            // A sentence dates from its stop, not from the space that confirms it.
            if self.sentences.push(c) {
                self.first_sentence_at = self.last_word_at;
            }
        }
    }
}
