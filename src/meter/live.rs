//! A running stream's figures, in constant time.

use super::chunks::rate;
use super::generation::frozen_time;
use super::{Meter, Surroundings};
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
            _ if output.waits.is_for_tool() => Stage::Tool,
            None => Stage::Waiting,
            Some(OutputKind::Reasoning) => Stage::Reasoning,
            Some(OutputKind::ToolCall) => Stage::Tool,
            Some(OutputKind::Answer) => Stage::Answering,
        };
        let (tokens, span) = output.generated;
        let since = first.map_or(now, |first| first.at);
        let is_timed =
            span >= SHORTEST_LIVE_SPAN && frozen_time(&surroundings.main_thread, since, now) == Millis::ZERO;
        LiveState {
            id: String::new(),
            simulated: false,
            role: surroundings.place.and_then(|place| place.role),
            stage,
            elapsed_ms: self.end.map_or(now.rounded(), |(at, _)| at),
            user_action_ms: surroundings.place.map(|place| place.action),
            first_output_ms: first.map(|piece| piece.at),
            first_visible_ms: surroundings.first_visible(),
            visible_latency_ms: surroundings.visible_latency(),
            estimated_tokens: output.estimated_tokens(),
            estimated_tokens_per_second: rate(tokens, span).filter(|_| is_timed),
        }
    }
}
