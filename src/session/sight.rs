//! What the user saw of an answer, or why that cannot be said.

use super::answer::Answer;
use super::deadlines::{AT_ONCE, PAINT_WAIT, QUIET, SOON, STEP};
use super::scene::Scene;
use crate::meter::{MainThread, Shown, Sight};
use crate::report::{Interval, VisibleUnavailable};
use crate::screen::{Rest, Showing, Span};
use crate::units::Millis;

/// A thread that stands still for this long, with no work of the page's to show for it, was asleep.
const SLEEP: Millis = Millis(2000.0);

/// The first visible text, on the page's clock.
pub fn first_visible(
    scene: &Scene,
    answer: &Answer,
    showing: Option<&Showing>,
    thread: &MainThread,
) -> Result<Millis, VisibleUnavailable> {
    if !answer.origin().settings.has_screen {
        return Err(VisibleUnavailable::NoPage);
    }
    let (page, start) = (&scene.page, answer.origin().started_at);
    let began = answer.text_began_at().ok_or(VisibleUnavailable::NoAnswer)?;
    let seen = showing.and_then(|showing| showing.first_in_view(answer.meter().answer(), &scene.places));
    let asked = scene.turn(answer).map_or(start, |turn| turn.at);
    let until = seen.unwrap_or(page.now());
    let has_slept =
        thread.frozen.iter().any(|frozen| frozen.duration_ms >= SLEEP && frozen.at_ms + start < until);
    let is_blind = showing.is_none_or(Showing::lacks_opening);
    match seen {
        _ if has_slept || page.first_hidden(asked, until).is_some() => Err(VisibleUnavailable::Hidden),
        _ if is_blind && !page.was_watched_at(began) => Err(VisibleUnavailable::EngineLate),
        _ if is_blind && page.has_overflowed(began, until) => Err(VisibleUnavailable::Overflow),
        _ if until - began > STEP && was_away(scene, answer, showing, (asked, until)) => {
            Err(VisibleUnavailable::Away)
        }
        // A page may hear of a message, and draw it, a moment before the recorder does.
        Some(seen) => Ok(seen.max(began)),
        None if showing.is_none() => Err(VisibleUnavailable::NotFound),
        None => Err(VisibleUnavailable::Offscreen),
    }
}

/// Whether the user's own doing kept the text out of sight. A scroll or a click that hid nothing did not, and a
/// further question is asked in the same conversation.
fn was_away(
    scene: &Scene,
    answer: &Answer,
    showing: Option<&Showing>,
    (asked, until): (Millis, Millis),
) -> bool {
    let actions =
        || scene.turns.between(asked, until).filter(|turn| !turn.has_asked() && turn.members().is_empty());
    let is_out_of_sight = showing.is_none_or(|showing| !showing.opening().is_in_view);
    let has_lost_question =
        |left_at| scene.turn(answer).is_some_and(|turn| turn.echo_gone_at() >= Some(left_at));
    let has_come_back = actions().filter(|turn| turn.used_a_control()).nth(1).is_some();
    has_come_back
        || actions().next().is_some_and(|turn| is_out_of_sight || has_lost_question(turn.at))
        || (is_out_of_sight && scene.page.has_scrolled(asked, until))
}

pub fn sight(scene: &Scene, answer: &Answer, thread: &MainThread) -> Sight {
    let showing = scene.showing(answer);
    let (first, showing) = match (first_visible(scene, answer, showing.as_ref(), thread), showing) {
        (Ok(first), Some(showing)) => (first, showing),
        (reason, _) => return Sight::Unseen(reason.err().unwrap_or(VisibleUnavailable::NotFound)),
    };
    let (page, start, text) = (&scene.page, answer.origin().started_at, answer.meter().answer());
    let spans = showing.spans(text, &scene.places);
    let drawn = spans.last().map_or(first, |span| span.at.max(first));
    let other = showing.drew_other_at(&scene.places).filter(|&other| other > drawn);
    // Words that a page at rest has not shown are never shown, unless it has drawn something else in their place.
    let is_at_rest = page.now() - drawn >= PAINT_WAIT && !page.has_overflowed(drawn, page.now());
    let (last, is_whole) = match showing.rest(text) {
        Rest::Nothing | Rest::Markup => (drawn, true),
        Rest::Figure => (other.unwrap_or(drawn), true),
        Rest::Words => {
            (drawn, is_at_rest && other.is_none() && showing.absences().all(|(_, back)| back.is_some()))
        }
    };

    // Time that the user spent elsewhere is in no figure, and neither is the rush that follows it.
    let shortest = if page.state.reports_work { QUIET } else { SLEEP };
    let asleep = thread.frozen.iter().filter(|frozen| frozen.duration_ms >= shortest);
    let asleep = asleep.map(|frozen| Interval { at_ms: frozen.at_ms + start, ..*frozen });
    let is_users_doing = |at: Millis| {
        let since = first.max(at - SOON);
        scene.turns.has_acted(since, at) || page.has_scrolled(since, at)
    };
    let next_sight =
        |at| Some(Interval::between(at, spans.get(spans.partition_point(|span| span.at < at))?.at));
    let away = showing.absences().filter(|&(at, _)| is_users_doing(at)).filter_map(|(at, _)| next_sight(at));
    let elsewhere: Vec<_> =
        asleep.chain(away).filter(|time| time.duration_ms > STEP && time.end() > first).collect();
    let left_at = elsewhere.iter().map(|time| time.at_ms.max(first)).chain(page.first_hidden(first, last));
    let until = left_at.fold(last, Millis::min);
    let arrived = answer.active_at().min(last);
    let is_excused = page.first_hidden(arrived, last).is_some()
        || elsewhere.iter().any(|time| time.overlap(arrived, last) > STEP);

    let is_flicker = |&(at, back): &(Millis, Option<Millis>)| {
        let is_watched = at >= first && (until == last || at <= until) && !is_users_doing(at);
        is_watched
            && back.is_some_and(|back| back > at && back - at <= SLEEP && !scene.turns.has_acted(at, back))
    };
    // Several blocks that go in one frame are one flicker.
    let mut last_flicker = None;
    let flickers =
        showing.absences().filter(is_flicker).filter(|&(at, _)| last_flicker.replace(at) != Some(at));
    Sight::Seen(Shown {
        first: (first - start).rounded(),
        last: (is_whole && !is_excused).then_some((last - start).rounded()),
        spans: spans
            .iter()
            .map(|span| Span { at: (span.at.max(first) - start).rounded(), ..*span })
            .collect(),
        until: (until - start).rounded(),
        flickers: flickers.count() as u32,
        layout_shift: page.layout_shift(first, until + AT_ONCE),
        offscreen: offscreen(&spans, &showing, first, until).rounded(),
        input_delay: page.input_delay(first, until),
        is_work_reported: page.state.reports_work,
    })
}

/// The time from each frame whose newest text was out of view to the next sight of it.
fn offscreen(spans: &[Span], showing: &Showing, start: Millis, end: Millis) -> Millis {
    let sights = crate::units::sorted(showing.came_into_view().collect());
    let out_of_view = spans.iter().enumerate().filter(|(_, span)| !span.is_in_view).map(|(index, span)| {
        let next_update = spans.get(index + 1).map_or(end, |next| next.at);
        let next_sight = sights.get(sights.partition_point(|&at| at <= span.at));
        Interval::between(span.at, next_sight.map_or(next_update, |&at| at.min(next_update)))
            .overlap(start, end)
    });
    out_of_view.sum()
}
