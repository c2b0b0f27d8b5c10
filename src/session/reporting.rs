//! Makes an answer's live states and its report.

use super::answer::{Answer, Counting, Source};
use super::privacy::{origin, public_request, public_url};
use super::runs::Run;
use super::screen_only::without_wire;
use super::{Notice, Session, Update, Whereabouts};
use crate::estimate::estimate_tokens;
use crate::meter::{Connection, Interest, MainThread, Origin, Place, Shown, Sight, Surroundings, Thresholds};
use crate::report::{Format, LiveState, Network, Page, Report, Stage, Transport};
use crate::units::Millis;

/// Over a shorter span, a burst would show as an absurd rate.
const SHORTEST_LIVE_SPAN: Millis = Millis(250.0);
/// An entry that ended longer before a response did may be another request's.
const SAME_END: Millis = Millis(50.0);

impl Session {
    /// Takes the answer at `index` off the list, and reports it if it is a model's.
    pub(super) fn report(&mut self, index: usize, is_closing: bool) {
        let answer = &self.answers[index];
        if answer.is_confirmed {
            let report = self.make_report(answer, is_closing);
            if answer.meter.is_unreadable()
                && report.limits.is_empty()
                && answer.interest > Interest::StreamingType
            {
                self.updates.push(Update::Notice(Notice::UnknownFormat));
            }
            // A reply that the user did not wait for has no sample, and leaves none to what follows it.
            let is_reply =
                answer.text_began_at.is_some() && answer.first_in_view().is_some() && self.is_reply(answer);
            if let Some(turn) = self.turns.get_mut(answer.turn) {
                turn.has_headline |= is_reply || report.page.hidden && answer.text_began_at.is_some();
            }
            self.page.remember_cost(answer.started_at, &report);
            self.announced.retain(|(_, live)| live.id != report.id);
            self.updates.push(Update::Report(whereabouts(answer), Box::new(report)));
        }
        let answer = self.answers.remove(index);
        if let Some((channel, (end, _))) = self.find_channel(answer.channel).zip(answer.end) {
            self.page.forget_resource(&self.channels[channel].opening.url, answer.started_at, end);
        }
    }

    fn make_report(&self, answer: &Answer, is_closing: bool) -> Report {
        let (now, start, state) = (self.page.now(), answer.started_at, &self.page.state);
        let channel = self.channel(answer.channel);
        let main_thread = self.page.main_thread(start);
        let defaults = Thresholds::default();
        let mut surroundings = Surroundings {
            thresholds: Thresholds {
                stall: answer.settings.stall_ms.unwrap_or(defaults.stall),
                stall_factor: answer.settings.stall_factor.unwrap_or(defaults.stall_factor),
                reader_tokens_per_second: answer
                    .settings
                    .reader_tokens_per_second
                    .unwrap_or(defaults.reader_tokens_per_second),
            },
            place: self.place(answer),
            sight: self.sight(answer, now, &main_thread),
            main_thread,
            connection: self.connection(answer),
        };
        if let Some((_, headers)) =
            channel.filter(|it| it.opened_at == start).and_then(|it| it.headers.as_ref())
        {
            self.page.add_response(&mut surroundings, headers);
        }
        let token_ends = if let Counting::Done(ends) = &answer.counting { &ends[..] } else { &[] };
        let mut report = answer.meter.report(&surroundings, token_ends);
        match answer.source {
            Source::Learned => report.request.format = Format::Learned,
            Source::Screen => report = without_wire(report),
            _ => {}
        }
        report.id.clone_from(&answer.name);
        report.started_at = (state.clock_origin + start.0).round();
        report.simulated = self.is_simulated(answer);
        report.trace.simulated = report.simulated;
        if let (Some(turn), Some(id)) = (&mut report.turn, answer.turn) {
            turn.id = self.name(2, id);
        }
        report.request.transport = answer.transport;
        report.request.url = channel.and_then(|channel| match self.callbacks.describe(channel.id) {
            Some(url) => public_url(&url),
            None => public_request(&channel.opening.url, &self.page.urls),
        });
        report.network.connection_type.clone_from(&state.connection_type);
        report.page = Page {
            hidden: self.page.first_hidden(start, now).is_some(),
            prerendered: start < state.activated_at,
            closed: is_closing,
            time_zone: state.time_zone.clone(),
            visit: state.visit.clone(),
            device: state.device,
            browser: state.browser,
            ..Page::default()
        };
        report
    }

    fn is_simulated(&self, answer: &Answer) -> bool {
        self.channel(answer.channel)
            .and_then(|channel| channel.headers.as_ref())
            .is_some_and(|(_, headers)| headers.is_simulated)
    }

    /// An answer's place in its turn.
    fn place(&self, answer: &Answer) -> Option<Place> {
        let (turn, start) = (self.turns.get(answer.turn)?, answer.started_at);
        let first_model_request = turn.members.iter().map(|member| member.start).fold(start, Millis::min);
        // A request that says nothing itself, such as a stream's GET, was asked for by an earlier one.
        let is_silent = self.channel(answer.channel).is_some_and(|channel| channel.opening.method == "GET");
        let asked = turn.delivered_at.or(turn.first_sent_at.filter(|_| is_silent));
        let first_request = asked.map_or(first_model_request, |asked| asked.min(first_model_request));
        // The wait for the answer before is not the page's work.
        let queued =
            self.turns.queued_until(turn, first_request).map_or(Millis::ZERO, |until| until - turn.at);
        Some(Place {
            index: turn
                .members
                .iter()
                .filter(|member| (member.start, member.answer) < (start, answer.id))
                .count() as u32,
            action: (turn.at - start).min(Millis::ZERO).rounded(),
            first_request: (first_request - queued - start).rounded(),
            is_reply: self.is_reply(answer),
        })
    }

    /// Whether the answer's own request should have a Resource Timing entry, and none is surely its own yet.
    pub(super) fn expects_resource(&self, answer: &Answer, end: Millis) -> bool {
        let is_http = matches!(answer.transport, Transport::Fetch | Transport::Xhr | Transport::Eventsource);
        let entry = || self.page.resource(&self.channel(answer.channel)?.opening.url, answer.started_at, end);
        is_http
            && answer.source == Source::Response
            && entry().is_none_or(|entry| end - entry.response_end > SAME_END)
    }

    fn connection(&self, answer: &Answer) -> Connection {
        let own = self.channel(answer.channel).filter(|channel| channel.opened_at == answer.started_at);
        let Some((channel, (end, _))) = own.zip(answer.end) else { return Connection::default() };
        let (opening, start) = (&channel.opening, answer.started_at);
        let is_same_origin = self.page.urls.iter().any(|page| origin(page) == origin(&opening.url));
        let encoding = channel.headers.as_ref().map(|(_, headers)| headers.content_encoding.as_deref());
        let compressed = match encoding {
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
        match self.page.resource(&opening.url, start, end) {
            Some(entry) => entry.connection(start, origin, compressed),
            None => Connection { network: Network { compressed, ..Network::default() }, sent_at: None },
        }
    }

    /// Gives the live state of all that is running, and a last one for what has gone without a report.
    pub(super) fn announce(&mut self, now: Millis, runs: &[Run], wants_live: bool) {
        let expected = self.answers.iter().filter(|answer| answer.is_expected() && wants_live);
        let mut states: Vec<_> =
            expected.map(|answer| (whereabouts(answer), self.live(answer, now))).collect();
        states.extend(runs.iter().filter(|_| wants_live).filter_map(|run| self.live_reply(run, now)));
        for (channel, live) in std::mem::take(&mut self.announced) {
            if !states.iter().any(|(_, state)| state.id == live.id) {
                let whereabouts = Whereabouts { channel, ..Whereabouts::default() };
                self.updates.push(Update::Live(whereabouts, LiveState { stage: Stage::Dropped, ..live }));
            }
        }
        for (whereabouts, live) in states {
            self.announced.push((whereabouts.channel, live.clone()));
            self.updates.push(Update::Live(whereabouts, live));
        }
    }

    fn live(&self, answer: &Answer, now: Millis) -> LiveState {
        let start = answer.started_at;
        let sight = match self.first_visible(answer, now, &MainThread::default()) {
            Ok(first) => Sight::Seen(Shown { first: (first - start).rounded(), ..Shown::default() }),
            Err(reason) => Sight::Unseen(reason),
        };
        let live = answer
            .meter
            .live(now - start, &Surroundings { place: self.place(answer), sight, ..Surroundings::default() });
        LiveState { id: answer.name.clone(), simulated: self.is_simulated(answer), ..live }
    }

    /// Until a reply has been looked up, its figures are the screen's and count from the Send.
    fn live_reply(&self, run: &Run, now: Millis) -> Option<(Whereabouts, LiveState)> {
        let turn = self.turns.of_output(run.began_at)?;
        let is_likely = self.grows_by_itself(run) && !turn.has_ignored_traffic;
        let shown = (is_likely && !self.has_read_output(turn, None)).then(|| self.places.text_of(run))?;
        let first = shown.pieces.first()?;
        let (tokens, span) = (estimate_tokens(&shown.text), run.grew_at - first.at);
        let visible =
            shown.pieces.iter().find(|piece| piece.is_in_view).map(|piece| (piece.at - turn.at).rounded());
        let live = LiveState {
            id: self.run_name(run),
            simulated: false,
            role: None,
            stage: Stage::Answering,
            elapsed_ms: (now - turn.at).rounded(),
            user_action_ms: Some(Millis::ZERO),
            first_output_ms: None,
            first_visible_ms: visible,
            visible_latency_ms: visible.filter(|_| !turn.has_headline),
            estimated_tokens: tokens,
            estimated_tokens_per_second: (tokens - estimate_tokens(shown.text_of(first)))
                .per_second(span)
                .filter(|_| span >= SHORTEST_LIVE_SPAN),
        };
        Some((Whereabouts { channel: None, places: run.places.clone(), text: shown.text.clone() }, live))
    }
}

fn whereabouts(answer: &Answer) -> Whereabouts {
    Whereabouts {
        channel: answer.channel,
        places: answer.places.clone(),
        text: answer.meter.answer().to_owned(),
    }
}
