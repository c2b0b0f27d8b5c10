//! A response's bytes and when each is due. They are written as they are asked for, so a long run starts at once.

use super::{Details, SimulatedFormat, Step, Stop, Totals, Writer};
use crate::report::OutputKind;
use crate::sim::run::{Ending, Run};
use crate::units::Millis;

/// A larger backlog is taken in parts, because wasm memory never shrinks.
const LONGEST_READ: usize = 1 << 20;

pub struct Body {
    run: Run,
    format: SimulatedFormat,
    details: Details,
    writer: Box<dyn Writer>,
    /// The next piece to write.
    next: usize,
    /// The first token of the open block.
    block_from: u32,
    has_ended: bool,
    /// Written and not yet taken.
    held: String,
    held_until: Millis,
}

impl Body {
    pub fn new(run: Run, format: SimulatedFormat) -> Self {
        Self::with_details(run, format, Details::default())
    }

    pub fn with_details(run: Run, format: SimulatedFormat, details: Details) -> Self {
        let (writer, held_until) = (format.writer(), run.headers_at);
        let mut body = Self {
            run,
            format,
            details,
            writer,
            next: 0,
            block_from: 0,
            has_ended: false,
            held: String::new(),
            held_until,
        };
        // Writing to a String cannot fail.
        let _ = body.writer.write(Step::Begin, &body.details, &mut body.held);
        body.fill();
        body
    }

    pub fn headers_at(&self) -> Millis {
        self.run.headers_at
    }

    /// When there is next something to take, or `None` once the stream has ended.
    pub fn next_due(&self) -> Option<Millis> {
        (!self.has_ended || !self.held.is_empty()).then_some(self.held_until)
    }

    /// When the connection closes, which may be after the last byte.
    pub fn end_at(&self) -> Millis {
        self.run.end_at
    }

    /// Whether the connection breaks instead of closing. Plain text has no other way to report an error.
    pub fn breaks(&self) -> bool {
        self.run.ending == Ending::Network
            || (self.run.ending == Ending::InStream && self.format == SimulatedFormat::Text)
    }

    /// What is due by `now`, however long ago it was last asked.
    pub fn take(&mut self, now: Millis) -> String {
        let mut due = String::new();
        while due.len() < LONGEST_READ && self.next_due().is_some_and(|at| at <= now) {
            due.push_str(&self.held);
            self.held.clear();
            self.fill();
        }
        due
    }

    /// Writes on until the proxy, if there is one, would let go.
    fn fill(&mut self) {
        while !self.has_ended && self.held.len() < self.run.buffer_bytes.max(1) {
            self.write_next();
        }
    }

    fn write_next(&mut self) {
        let Self { run, details, writer, held, .. } = self;
        let mut write = |step| {
            let _ = writer.write(step, details, held);
        };
        let before = self.next.checked_sub(1).and_then(|index| run.pieces.get(index)).map(|piece| piece.kind);
        let Some(piece) = run.pieces.get(self.next) else {
            let tokens = |kind| run.text(kind).tokens();
            match run.ending {
                Ending::Complete => write(Step::Finish(Totals {
                    output: tokens(OutputKind::Answer)
                        + tokens(OutputKind::Reasoning)
                        + tokens(OutputKind::ToolCall),
                    reasoning: tokens(OutputKind::Reasoning),
                    stop: match before {
                        _ if run.is_at_limit => Stop::TokenLimit,
                        Some(Some(OutputKind::ToolCall)) => Stop::ToolCall,
                        _ => Stop::End,
                    },
                })),
                Ending::InStream => write(Step::Error),
                Ending::Network | Ending::Truncated => {}
            }
            (self.has_ended, self.held_until) = (true, run.end_at);
            return;
        };
        self.next += 1;
        self.held_until = piece.at;
        if before == Some(None) {
            write(Step::ToolResult);
        }
        let Some(kind) = piece.kind else { return write(Step::ToolWait) };
        if before != Some(piece.kind) {
            self.block_from = piece.from;
            write(Step::Open(kind));
        }
        write(Step::Delta(kind, run.text_of(piece)));
        let after = run.pieces.get(self.next);
        if after.map_or(run.ending == Ending::Complete, |after| after.kind != piece.kind) {
            write(Step::Close(kind, run.text(kind).slice(self.block_from, piece.to)));
        }
    }
}

/// The run with each event at the time that its buffering proxy lets it go, were it an OpenAI chat stream.
pub fn through_proxy(run: Run) -> Run {
    if run.buffer_bytes == 0 {
        return run;
    }
    let mut body = Body::new(run, SimulatedFormat::OpenaiChat);
    let mut released = 0;
    while let Some(at) = body.next_due() {
        for piece in &mut body.run.pieces[released..body.next] {
            piece.at = at;
        }
        released = body.next;
        body.held.clear();
        body.fill();
    }
    body.run.buffer_bytes = 0;
    body.run
}
