//! A running stream's figures, in constant time.

use super::{Meter, Surroundings, speed};
use crate::report::{LiveState, OutputKind, Stage};
use crate::units::Millis;

/// Over a shorter span, a burst would show as an absurd rate.
const SHORTEST_LIVE_SPAN: Millis = Millis(250.0);

impl Meter {
    /// The caller fills in `id` and `simulated`.
    pub fn live(&self, now: Millis, surroundings: &Surroundings) -> LiveState {
        let output = &self.transcript.output;
        let (first, last) = (output.pieces.first(), output.pieces.last());
        let stage = match last.map(|piece| piece.kind) {
            _ if self.end.is_some() => Stage::Ended,
            _ if output.is_waiting_for_tool() => Stage::Tool,
            None => Stage::Waiting,
            Some(OutputKind::Reasoning) => Stage::Reasoning,
            Some(OutputKind::ToolCall) => Stage::Tool,
            Some(OutputKind::Answer) => Stage::Answering,
        };
        let rate = first.zip(last).and_then(|(first, last)| {
            let waited: Millis = output.tool_waits.iter().map(|wait| wait.overlap(first.at, last.at)).sum();
            let span = Some(last.at - first.at - waited).filter(|&span| span >= SHORTEST_LIVE_SPAN)?;
            speed::rate(output.estimated_tokens() - first.estimate, span)
        });
        LiveState {
            id: String::new(),
            simulated: false,
            stage,
            elapsed_ms: self.end.map_or(now.rounded(), |(at, _)| at),
            user_action_ms: surroundings.place.map(|place| place.action),
            first_output_ms: first.map(|piece| piece.at),
            first_visible_ms: surroundings.first_visible(),
            visible_latency_ms: surroundings.visible_latency(),
            estimated_tokens: output.estimated_tokens(),
            estimated_tokens_per_second: rate,
        }
    }
}
