//! Feeds a decoder and sums up what it said.

use std::fmt::Display;
use streamgauge::dialect::{Decoder, Event, Hints, Sink};
use streamgauge::limits::Limit;
use streamgauge::report::{FinishReason, Format, OutputKind, ProviderTokens, ServerTimings};

pub const SSE: &str = "text/event-stream";
pub const EXPECTED: Hints = Hints { expected: true, extract: false };
pub const UNEXPECTED: Hints = Hints { expected: false, extract: false };

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Heard {
    pub format: Option<Format>,
    pub answer: String,
    pub reasoning: String,
    pub arguments: String,
    pub tool_calls: u32,
    pub tool_waits: u32,
    pub model: Option<String>,
    pub id: Option<String>,
    pub usage: ProviderTokens,
    pub timings: Option<ServerTimings>,
    pub finish: Option<FinishReason>,
    pub done: bool,
    pub broken_off: Option<&'static str>,
    /// The length of the answer when the latest round began.
    pub before_round: usize,
    pub error: bool,
    pub more_choices: bool,
    pub cuts: Vec<Limit>,
    pub needs_end: bool,
    pub foreign: bool,
    pub whole_document: bool,
}

impl Sink for Heard {
    fn event(&mut self, event: Event<'_>) {
        match event {
            Event::Frame
            | Event::Arrival(_)
            | Event::ToolResult
            | Event::UnseenWork
            | Event::BackendSteps(_)
            | Event::Speculative
            | Event::Audio => {}
            Event::Restart | Event::Reread => *self = Self::default(),
            Event::AnswerWasDraft | Event::RoundWasDraft => self.answer.truncate(self.before_round),
            Event::Stopped => self.broken_off = Some("aborted"),
            Event::CutShort => self.broken_off = Some("truncated"),
            Event::OutputWasPreamble => self.reasoning.clear(),
            Event::Round => (self.done, self.before_round) = (false, self.answer.len()),
            Event::Id(id) => _ = self.id.get_or_insert(id.into()),
            Event::Output(kind, text) => {
                assert!(!text.is_empty(), "output is never empty");
                self.done = false;
                match kind {
                    OutputKind::Answer => self.answer += text,
                    OutputKind::Reasoning => self.reasoning += text,
                    OutputKind::ToolCall => self.arguments += text,
                }
            }
            Event::AnswerWasReasoning => self.reasoning += &std::mem::take(&mut self.answer),
            Event::ToolCall => self.tool_calls += 1,
            Event::ToolWait => self.tool_waits += 1,
            Event::Model(name) => self.model = Some(name.into()),
            Event::Usage(new) => self.usage = new.or(self.usage),
            Event::ServerTimings(timings) => self.timings = Some(timings),
            Event::Finish(reason) => self.finish = Some(reason),
            Event::Done => self.done = true,
            Event::Error => self.error = true,
            Event::MoreChoices => self.more_choices = true,
            Event::Cut(limit) => self.cuts.push(limit),
        }
    }
}

impl Heard {
    pub fn of<'a>(content_type: &str, hints: Hints, reads: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let (mut decoder, mut heard) = (Decoder::new(content_type, hints), Self::default());
        for read in reads {
            decoder.push(read, &mut heard);
        }
        decoder.finish(&mut heard);
        Self {
            format: Some(decoder.format()).filter(|format| *format != Format::Unknown),
            needs_end: decoder.needs_end_event(),
            foreign: decoder.is_foreign(),
            whole_document: decoder.is_whole_document(),
            ..heard
        }
    }

    /// Feeds `body` whole, byte by byte and in seeded random pieces, which must all agree.
    pub fn however_cut(content_type: &str, hints: Hints, body: impl AsRef<[u8]>) -> Self {
        let body = body.as_ref();
        let whole = Self::of(content_type, hints, [body]);
        assert_eq!(Self::of(content_type, hints, body.chunks(1)), whole, "byte by byte");
        for seed in 1..=4 {
            assert_eq!(Self::of(content_type, hints, pieces(body, seed)), whole, "in pieces, seed {seed}");
        }
        whole
    }

    pub fn outcome(&self) -> &'static str {
        match self {
            Self { error: true, .. } => "error",
            Self { broken_off: Some(outcome), .. } => outcome,
            Self { needs_end: true, done: false, .. } => "truncated",
            _ => "complete",
        }
    }
}

/// An OpenAI chat event's data.
pub fn chat(text: &str) -> String {
    serde_json::json!({ "choices": [{ "delta": { "content": text } }] }).to_string()
}

pub fn sse<T: Display>(events: impl IntoIterator<Item = T>) -> String {
    events.into_iter().map(|data| format!("data: {data}\n\n")).collect()
}

/// Reads events from a well-known path, however cut.
pub fn hear<T: Display>(events: impl IntoIterator<Item = T>) -> Heard {
    Heard::however_cut(SSE, EXPECTED, sse(events))
}

/// Pieces of up to `4 ^ seed` bytes, some of them empty.
fn pieces(mut body: &[u8], seed: u32) -> impl Iterator<Item = &[u8]> {
    let mut state = u64::from(seed);
    std::iter::from_fn(move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        let length = (state >> 33) as usize % (4_usize.pow(seed) + 1);
        (!body.is_empty()).then(|| body.split_off(..length.min(body.len())).unwrap())
    })
}
