//! The faults of the page itself. A busy thread shows in many ways, which are all one cause.

use super::findings::{Found, LARGE_PART, LONG_MS, NOTICEABLE_MS, phase_ms, was_awake};
use super::generation::frozen_time;
use super::{LONG_WORK, MainThread, Surroundings};
use crate::report::{Delivery, FindingCode, Phase, Report, Screen};
use crate::units::Millis;

const SLOW_RENDER_MS: f64 = 150.0;
/// How much further behind the stream the page must be at its end than at its start.
const HELD_BACK_MS: f64 = 300.0;
/// The threshold of Core Web Vitals.
const GOOD_LAYOUT_SHIFT: f64 = 0.1;

/// `is_known` where something else has already shown that the thread held the answer up.
fn busy_thread(report: &Report, thread: &MainThread, is_known: bool) -> Option<Found> {
    let start = report.timing.first_output_ms?;
    let end = report.timing.last_visible_ms.or(report.timing.last_output_ms)?;
    // Reads that were taken late may have begun to come at any time before.
    let held_reads = report.diagnosis.delivery == Delivery::MainThread;
    let start = if held_reads { Millis::ZERO } else { start };
    let (total, longest) = thread.blocked(start, end);
    if !held_reads && !is_known && total.0 < NOTICEABLE_MS.max((end - start).0 * LARGE_PART) {
        return None;
    }
    let mut found = Found::lasting(FindingCode::BusyMainThread, "blockedMs", total.0);
    found.figure("longestBlockMs", Some(longest.0));
    found.name_script(thread, start, end);
    if let Some((least, most)) = thread.cost_of_first_updates(report).filter(|cost| cost.1 >= LONG_WORK) {
        found.figure("firstUpdatesMs", Some(most.0));
        if thread.cheapest_first_updates.is_some_and(|earlier| least >= earlier + earlier) {
            found.text("growsWith", "conversation");
        }
    }
    Some(found)
}

/// The finding, and whether the thread was busy.
fn freeze(screen: &Screen, surroundings: &Surroundings) -> Option<(Found, bool)> {
    let thread = &surroundings.main_thread;
    let mut long = screen.freezes.clone();
    long.retain(|freeze| freeze.duration_ms.0 > LONG_MS);
    let (mut found, longest) = Found::spans(FindingCode::ScreenFreeze, &long)?;
    let (start, end) = (longest.at_ms, longest.end());
    let is_busy = thread.was_mostly_blocked(start, end);
    let is_watched = surroundings.shown()?.is_work_reported || thread.watched_from <= start;
    // A thread that stood still with no known work of the page's was neither.
    let is_idle = is_watched && frozen_time(thread, start, end) == Millis::ZERO;
    found.text(
        "thread",
        if is_busy {
            "busy"
        } else if is_idle {
            "idle"
        } else {
            ""
        },
    );
    found.blame(thread, start, end);
    Some((found, is_busy))
}

pub(super) fn screen_findings(report: &Report, surroundings: &Surroundings) -> [Option<Found>; 7] {
    let (timing, screen, thread) = (&report.timing, report.screen.as_ref(), &surroundings.main_thread);
    let [first_ms, final_ms] = [Phase::FirstRender, Phase::FinalRender].map(|phase| phase_ms(report, phase));
    // Each gives the span of a paint that came late, if the page was awake in it.
    let late = |is_late: bool, arrived, painted| {
        Option::zip(arrived, painted).filter(|_| is_late && was_awake(thread, arrived, painted))
    };
    let first = late(first_ms >= SLOW_RENDER_MS, timing.first_answer_ms, timing.first_visible_ms);
    let last = late(final_ms >= first_ms + HELD_BACK_MS, timing.last_output_ms, timing.last_visible_ms);
    let is_blocked = |&(start, end): &(Millis, Millis)| thread.was_mostly_blocked(start, end);

    // A page that is too busy to draw is not holding its text back.
    let mut busy = busy_thread(report, thread, last.as_ref().is_some_and(is_blocked));
    let held_back = last.filter(|span| !is_blocked(span));
    let slow_render = first.filter(|span| busy.is_none() || !is_blocked(span)).map(|(start, end)| {
        let mut found = Found::lasting(FindingCode::SlowRender, "renderMs", first_ms);
        found.blame(thread, start, end);
        found
    });

    let (mut freeze, froze_busy) = screen.and_then(|screen| freeze(screen, surroundings)).unzip();
    let mut busy_freeze = freeze.as_mut().filter(|_| froze_busy == Some(true));
    if let (Some(freeze), Some(busy)) = (&mut busy_freeze, &mut busy) {
        freeze.follow(busy);
    }
    let delay = screen.and_then(|screen| screen.input_delay_ms).filter(|delay| delay.0 > NOTICEABLE_MS);
    let slow_input = delay.map(|delay| {
        let mut found = Found::lasting(FindingCode::SlowInput, "delayMs", delay.0);
        let end = timing.last_visible_ms.or(timing.end_ms).unwrap_or_default();
        let (_, longest_block) = thread.blocked(Millis::ZERO, end);
        if longest_block + longest_block >= delay {
            found.name_script(thread, Millis::ZERO, end);
            busy.as_mut().or(busy_freeze).into_iter().for_each(|cause| found.follow(cause));
        }
        found
    });

    // One flicker is the saved message taking the streamed one's place.
    let flickers = screen.map(|screen| f64::from(screen.flickers)).filter(|&count| count > 1.0);
    let shift = screen.and_then(|screen| screen.layout_shift).filter(|&score| score > GOOD_LAYOUT_SHIFT);
    [
        busy,
        slow_render,
        held_back.map(|_| Found::lasting(FindingCode::TextHeldBack, "heldMs", final_ms)),
        freeze,
        flickers.map(|_| Found::new(FindingCode::Flicker, 0.0, &[("count", flickers)])),
        shift.map(|_| Found::new(FindingCode::LayoutShift, 0.0, &[("score", shift)])),
        slow_input,
    ]
}
