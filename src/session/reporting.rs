//! Makes an answer's live states and its report.

use super::answer::{Answer, Carrier, State};
use super::channels::Channel;
use super::privacy::{origin, public_request, public_url};
use super::reasons::reasons;
use super::roles::Casting;
use super::scene::Scene;
use super::screen_only::without_wire;
use super::sight::{first_visible, sight};
use super::{Callbacks, Whereabouts};
use crate::meter::{Connection, MainThread, Origin, Place, Shown, Sight, Surroundings, Thresholds};
use crate::report::{Browser, Device, LiveState, Network, Page, Report, Role, Transport};
use crate::units::Millis;

/// Enough to find the element that holds them all.
const MOST_PLACES: usize = 32;

/// What names a session's reports and turns.
#[derive(Clone, Copy)]
pub struct Names(pub u64);

impl Names {
    pub fn of_answer(self, answer: &Answer) -> String {
        self.name(0, answer.id)
    }

    /// A random-looking id, the same for the same kind and number.
    fn name(self, kind: u8, number: u32) -> String {
        let mut random =
            oorandom::Rand32::new_inc(self.0 ^ u64::from(number), u64::from(kind) << 32 | u64::from(number));
        (0..16).filter_map(|_| char::from_digit(random.rand_u32() >> 28, 16)).collect()
    }
}

pub fn report(
    scene: &Scene,
    answer: &Answer,
    casting: Casting,
    names: Names,
    callbacks: &dyn Callbacks,
) -> Report {
    let (page, origin, channel) = (&scene.page, answer.origin(), scene.channel(answer));
    let (start, settings, state) = (origin.started_at, &origin.settings, &page.state);
    let main_thread = page.main_thread(start);
    let defaults = Thresholds::default();
    let mut surroundings = Surroundings {
        thresholds: Thresholds {
            stall: settings.stall_ms.unwrap_or(defaults.stall),
            stall_factor: settings.stall_factor.unwrap_or(defaults.stall_factor),
            reader_tokens_per_second: settings
                .reader_tokens_per_second
                .unwrap_or(defaults.reader_tokens_per_second),
        },
        place: place(scene, answer, casting),
        sight: sight(scene, answer, &main_thread),
        main_thread,
        connection: connection(scene, answer),
    };
    if let Some((_, headers)) =
        channel.and_then(Channel::headers).filter(|_| origin.carrier == Carrier::Response)
    {
        page.add_response(&mut surroundings, headers);
    }
    let token_ends = if let State::Counted(_, ends) = answer.state() { &ends[..] } else { &[] };
    let mut report = answer.meter().report(&surroundings, token_ends);
    if origin.carrier == Carrier::Screen {
        report = without_wire(report);
    }
    report.id = names.of_answer(answer);
    report.started_at = (state.clock_origin + start.0).round();
    report.simulated = is_simulated(scene, answer);
    report.trace.simulated = report.simulated;
    report.gave_up &= casting.role != Some(Role::Aside);
    if let (Some(turn), Some(id)) = (&mut report.turn, origin.turn) {
        turn.id = names.name(2, id);
    }
    report.request.transport = origin.transport;
    report.request.url = channel.and_then(|channel| match callbacks.describe(channel.id) {
        Some(url) => public_url(&url),
        None => public_request(&channel.opening.url, &page.urls),
    });
    report.network.connection_type.clone_from(&state.connection_type);
    report.page = Page {
        hidden: page.first_hidden(start, page.now()).is_some(),
        prerendered: start < state.activated_at,
        time_zone: state.time_zone.clone(),
        visit: state.visit.clone(),
        device: state.user_agent.as_deref().map(Device::of),
        browser: state.user_agent.as_deref().and_then(Browser::of),
        ..Page::default()
    };
    report
}

pub fn live(scene: &Scene, answer: &Answer, casting: Casting, names: Names) -> LiveState {
    let start = answer.origin().started_at;
    let sight = match first_visible(scene, answer, scene.showing(answer).as_ref(), &MainThread::default()) {
        Ok(first) => Sight::Seen(Shown { first: (first - start).rounded(), ..Shown::default() }),
        Err(reason) => Sight::Unseen(reason),
    };
    let surroundings =
        Surroundings { place: place(scene, answer, casting), sight, ..Surroundings::default() };
    let live = answer.meter().live(scene.page.now() - start, &surroundings);
    LiveState {
        id: names.of_answer(answer),
        simulated: is_simulated(scene, answer),
        first_output_ms: live.first_output_ms.filter(|_| *answer.carrier() != Carrier::Screen),
        ..live
    }
}

pub fn whereabouts(scene: &Scene, answer: &Answer) -> Whereabouts {
    let mut places: Vec<_> =
        scene.showing(answer).map(|showing| showing.places().collect()).unwrap_or_default();
    if places.len() > MOST_PLACES {
        places.drain(MOST_PLACES / 2..places.len() - MOST_PLACES / 2);
    }
    let text = answer.meter().answer().to_owned();
    Whereabouts { channel: answer.origin().channel, places, text, reasons: reasons(scene, answer) }
}

fn is_simulated(scene: &Scene, answer: &Answer) -> bool {
    // With no channel of its own, any of its turn's may have brought it.
    let origin = answer.origin();
    let is_meant =
        |channel: &&Channel| origin.channel.map_or(channel.turn == origin.turn, |id| channel.id == id);
    scene
        .channels
        .iter()
        .filter(is_meant)
        .filter_map(Channel::headers)
        .any(|(_, headers)| headers.is_simulated)
}

/// An answer's place in its turn.
fn place(scene: &Scene, answer: &Answer, casting: Casting) -> Option<Place> {
    let (turn, start) = (scene.turn(answer)?, answer.origin().started_at);
    let first_model_request = turn.members().iter().map(|member| member.start).fold(start, Millis::min);
    // A request that says nothing itself, such as a stream's GET, was asked for by an earlier one.
    let is_silent = scene.channel(answer).is_some_and(|channel| channel.opening.method == "GET");
    let asked = turn.delivered_at().or(turn.first_sent_at().filter(|_| is_silent));
    let first_request = asked.map_or(first_model_request, |asked| asked.min(first_model_request));
    // The wait for the answer before is not the page's work.
    let queued = scene.turns.queued_until(turn, first_request).map_or(Millis::ZERO, |until| until - turn.at);
    let earlier = turn.members().iter().filter(|member| (member.start, member.answer) < (start, answer.id));
    Some(Place {
        index: earlier.count() as u32,
        action: (turn.at - start).min(Millis::ZERO).rounded(),
        first_request: (first_request - queued - start).rounded(),
        role: casting.role,
        has_headline: casting.has_headline,
    })
}

fn connection(scene: &Scene, answer: &Answer) -> Connection {
    let own = scene.channel(answer).filter(|_| *answer.carrier() == Carrier::Response);
    let Some((channel, end)) = own.zip(answer.end()) else { return Connection::default() };
    let (opening, start) = (&channel.opening, channel.opened_at);
    let is_same_origin = scene.page.urls.iter().any(|page| origin(page) == origin(&opening.url));
    let compressed = match channel.headers().map(|(_, headers)| headers.content_encoding.as_deref()) {
        Some(Some(encoding)) => Some(encoding != "identity"),
        // Another origin's header is hidden unless it is exposed, so its absence says nothing.
        Some(None) if is_same_origin && opening.transport != Transport::Eventsource => Some(false),
        _ => None,
    };
    let origin = match &*opening.method {
        _ if is_same_origin => Origin::Same,
        "GET" | "POST" if !opening.has_headers => Origin::Other,
        _ => Origin::OtherWithPreflight,
    };
    match scene.page.resource(&opening.url, start, end.at) {
        Some(entry) => entry.connection(start, origin, compressed),
        None => Connection { network: Network { compressed, ..Network::default() }, sent_at: None },
    }
}
