//! The model's output as it arrived: which text, of which kind, in which read.

use super::SentenceEnds;
use super::scales::{HALT, PAUSE};
use super::tool_waits::Waits;
use crate::estimate::Estimator;
use crate::limits::TEXT_BYTES;
use crate::report::OutputKind;
use crate::screen::letters::is_letter;
use crate::units::{Millis, TokenCount};

pub const KINDS: [OutputKind; 3] = [OutputKind::Answer, OutputKind::Reasoning, OutputKind::ToolCall];

/// The output of one kind that one read completed.
#[derive(Debug, Clone, Copy)]
pub struct Piece {
    pub at: Millis,
    pub kind: OutputKind,
    pub opens_chunk: bool,
    /// The time since the chunk before did not go into generating this one.
    pub follows_pause: bool,
    /// The longest time since the piece before in which neither text nor sound came.
    pub silence: Millis,
    pub ends_inside_event: bool,
    pub is_blank: bool,
    /// None are left of a draft that was replaced.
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
    /// The length and the estimate that the text had when the latest round began.
    before_round: (usize, Estimator),
}

#[derive(Default)]
pub struct Output {
    pub pieces: Vec<Piece>,
    pub waits: Waits,
    /// The text went past its limit, and only its start is kept.
    pub is_cut: bool,
    /// The estimated tokens of the chunks that follow no pause, and the time that they took.
    pub generated: (TokenCount, Millis),
    channels: [Channel; 3],
    heard_at: Millis,
    silence: Millis,
    read_has_output: bool,
    frame_has_output: bool,
    is_paused: bool,
    chunk_follows_pause: bool,
    has_text: bool,
    has_word: bool,
    first_call_at: Option<Millis>,
    sentences: SentenceEnds,
    first_sentence_at: Option<Millis>,
    last_word_at: Option<Millis>,
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

impl Output {
    pub fn channel(&self, kind: OutputKind) -> &Channel {
        &self.channels[kind as usize]
    }

    pub fn last_at(&self) -> Option<Millis> {
        self.pieces.last().map(|piece| piece.at)
    }

    pub fn begin_read(&mut self) {
        self.read_has_output = false;
        self.begin_frame();
    }

    pub fn end_read(&mut self, is_inside_event: bool) {
        if let Some(last) = self.pieces.last_mut().filter(|_| self.read_has_output) {
            last.ends_inside_event = is_inside_event;
        }
    }

    pub fn begin_frame(&mut self) {
        self.frame_has_output = false;
    }

    pub fn begin_round(&mut self) {
        for channel in &mut self.channels {
            channel.before_round = (channel.text.len(), channel.estimator.clone());
        }
    }

    /// Text or sound came.
    pub fn hear(&mut self, at: Millis) {
        self.silence = self.silence.max(at - std::mem::replace(&mut self.heard_at, at));
    }

    /// The time from the last output to the next is not generation.
    pub fn pause(&mut self) {
        self.is_paused = true;
    }

    /// Neither was any of the time so far.
    pub fn pause_from_start(&mut self) {
        self.pieces.iter_mut().for_each(|piece| piece.follows_pause = true);
        self.generated = Default::default();
        self.pause();
    }

    pub fn begin_tool_call(&mut self, at: Millis) {
        self.waits.end(at, true);
        self.first_call_at.get_or_insert(at);
    }

    /// A call is dated by its arguments, or by its name if it never gets any.
    pub fn first_tool_call_at(&self) -> Option<Millis> {
        self.channel(OutputKind::ToolCall).first_at.or(self.first_call_at)
    }

    pub fn push(&mut self, at: Millis, kind: OutputKind, text: &str) {
        // White space may be a keep-alive, which ends no wait.
        let has_text = !text.chars().all(is_blank);
        if has_text {
            self.end_waits(at, kind);
            self.leave_out_keep_alives(at, text);
        }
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

        if !self.read_has_output {
            self.chunk_follows_pause = self.is_paused || self.pieces.is_empty();
        }
        self.is_paused &= !has_text;
        if !self.chunk_follows_pause {
            let (tokens, span) = self.generated;
            self.generated = (tokens + estimate, span + at - self.last_at().unwrap_or(at));
        }

        self.hear(at);
        let silence = std::mem::take(&mut self.silence);
        let events = u32::from(!self.frame_has_output);
        let bytes = text.len() as u32;
        match self.pieces.last_mut() {
            Some(last) if self.read_has_output && last.kind == kind => {
                last.bytes = last.bytes.saturating_add(bytes);
                last.is_blank &= !has_text;
                last.estimate = last.estimate + estimate;
                last.events = last.events.saturating_add(events);
            }
            _ => self.pieces.push(Piece {
                at,
                kind,
                opens_chunk: !self.read_has_output,
                follows_pause: self.chunk_follows_pause,
                silence,
                ends_inside_event: false,
                is_blank: !has_text,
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

    /// Takes back this round's text of one kind. Its pieces keep their times, since the page showed them.
    pub fn drop_draft(&mut self, kind: OutputKind) {
        let channel = &mut self.channels[kind as usize];
        let (kept, estimator) = channel.before_round.clone();
        let mut bytes = (channel.text.len() - kept) as u32;
        let mut tokens = channel.estimator.tokens() - estimator.tokens();
        channel.text.truncate(kept);
        channel.estimator = estimator;
        for piece in self.pieces.iter_mut().rev() {
            if bytes == 0 {
                break;
            }
            if piece.kind == kind {
                (piece.bytes, bytes) = (piece.bytes.saturating_sub(bytes), bytes.saturating_sub(piece.bytes));
                (piece.estimate, tokens) = (piece.estimate - tokens, tokens - piece.estimate);
                piece.follows_pause = true;
            }
        }
        if kind == OutputKind::Answer && kept == 0 {
            (self.sentences, self.first_sentence_at) = Default::default();
        }
        self.pause();
    }

    pub fn ends_inside_sentence(&self) -> bool {
        SentenceEnds::breaks_off(&self.channel(OutputKind::Answer).text)
    }

    /// An answer that is complete ends its last sentence, with or without a stop.
    pub fn first_sentence_at(&self, is_complete: bool) -> Option<Millis> {
        self.first_sentence_at.or(self.last_word_at.filter(|_| is_complete || self.sentences.is_at_stop()))
    }

    pub fn estimated_tokens(&self) -> TokenCount {
        self.channels.iter().map(|channel| channel.estimator.tokens()).sum()
    }

    /// Text that comes a pause after a call is the next round's, even where no event says so.
    fn end_waits(&mut self, at: Millis, next: OutputKind) {
        let is_call = next == OutputKind::ToolCall;
        let call = self.pieces.last().filter(|last| last.kind == OutputKind::ToolCall && !is_call);
        if let Some(call) = call.filter(|call| !self.is_paused && at - call.at >= PAUSE) {
            self.waits.begin(call.at);
            self.pause();
        }
        self.waits.end(at, is_call);
    }

    /// White space, or text without a word, that comes long before the first word only keeps the line alive.
    fn leave_out_keep_alives(&mut self, at: Millis, text: &str) {
        let lead = self.pieces.first().map_or(Millis::ZERO, |first| at - first.at);
        if !std::mem::replace(&mut self.has_text, true) && lead >= PAUSE {
            // They stay in the text, as they do on the page, but come with the first of the model's.
            for (index, piece) in self.pieces.iter_mut().enumerate() {
                (piece.at, piece.opens_chunk, piece.events) = (at, index == 0, 0);
            }
            self.channels.iter_mut().for_each(|channel| channel.first_at = None);
            (self.read_has_output, self.chunk_follows_pause, self.generated) =
                (true, true, Default::default());
        }
        // Marks that open a heading, a fence, a table or JSON are the model's own first token.
        if !self.has_word && text.chars().any(|c| is_letter(c) || "#`|*{[".contains(c)) {
            self.has_word = true;
            if lead >= HALT {
                self.pause_from_start();
            }
        }
    }

    fn follow_answer(&mut self, at: Millis, text: &str) {
        for c in text.chars() {
            if self.first_sentence_at.is_some() {
                return;
            }
            if !is_blank(c) {
                self.last_word_at = Some(at);
            }
            // A sentence dates from its stop, not from the space that confirms it.
            if self.sentences.push(c) {
                self.first_sentence_at = self.last_word_at;
            }
        }
    }
}
