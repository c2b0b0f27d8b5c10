//! Cuts the wait into parts that add up to it.

use crate::report::{Phase, PhaseDuration, Rating, Timing};
use crate::units::Millis;

/// The moments that end a phase and are not in [`Timing`].
pub struct Milestones {
    pub first_request: Option<Millis>,
    pub sent_at: Option<Millis>,
    /// When the user gave up or the request failed, which ends whichever wait for text was running.
    pub broke_off_at: Option<Millis>,
}

/// The phases as far as `until`, with the tool waits taken out of whichever they fall in.
fn cut(timing: &Timing, milestones: &Milestones, until: Millis) -> Vec<PhaseDuration> {
    let ends = [
        (Phase::Page, milestones.first_request),
        (Phase::EarlierRequests, timing.user_action_ms.map(|_| Millis::ZERO)),
        (Phase::Connect, milestones.sent_at),
        (Phase::Server, timing.first_output_ms.or(milestones.broke_off_at)),
        (Phase::Reasoning, timing.first_answer_ms.or(timing.first_reasoning_ms.and(milestones.broke_off_at))),
        (Phase::FirstRender, timing.first_visible_ms),
        (Phase::Streaming, timing.last_output_ms),
        (Phase::FinalRender, timing.last_visible_ms),
    ];
    let mut phases: Vec<PhaseDuration> = Vec::new();
    let mut start = timing.user_action_ms.unwrap_or_default();
    let mut tool = Millis::ZERO;
    let mut tool_position = None;
    for (name, end) in ends {
        let Some(end) = end else { continue };
        let end = end.min(until).max(start);
        let waited: Millis = timing.tool_waits.iter().map(|wait| wait.overlap(start, end)).sum();
        phases.push(PhaseDuration { name, duration_ms: (end - start - waited).rounded() });
        if let [earlier @ .., this] = &mut phases[..]
            && let Some(server) = earlier.iter_mut().find(|phase| phase.name == Phase::Server)
        {
            let moved: Millis = timing.model_waits.iter().map(|wait| wait.overlap(start, end)).sum();
            server.duration_ms = (server.duration_ms + moved).rounded();
            this.duration_ms = (this.duration_ms - moved).rounded();
        }
        if waited > Millis::ZERO {
            tool = tool + waited;
            tool_position.get_or_insert(phases.len());
        }
        start = end;
    }
    if let Some(position) = tool_position {
        phases.insert(position, PhaseDuration { name: Phase::Tool, duration_ms: tool.rounded() });
    }
    phases
}

/// Output that follows the last visible text, such as a trailing tool call, is no part of the wait.
pub fn phases(timing: &Timing, milestones: &Milestones) -> Vec<PhaseDuration> {
    cut(timing, milestones, timing.last_visible_ms.unwrap_or(Millis(f64::INFINITY)))
}

/// Where no text was seen, the wait counts as far as the first answer text, its breaking off or the first output.
pub fn dominant_phase(timing: &Timing, milestones: &Milestones) -> Option<Phase> {
    let until = timing
        .first_visible_ms
        .or(timing.first_answer_ms)
        .or(milestones.broke_off_at)
        .or(timing.first_output_ms)?;
    let longest = cut(timing, milestones, until)
        .into_iter()
        .reduce(|longest, phase| if phase.duration_ms > longest.duration_ms { phase } else { longest })?;
    (longest.duration_ms > Millis::ZERO).then_some(longest.name)
}

pub fn rating(latency: Millis) -> Rating {
    match latency.0 {
        ..300.0 => Rating::Excellent,
        ..=600.0 => Rating::Acceptable,
        ..=1000.0 => Rating::Noticeable,
        _ => Rating::Poor,
    }
}
