//! Takes what a channel carries to the answer that it belongs to, and begins one where there is none.

use super::answer::{Answer, Carrier, Origin};
use super::channels::Channel;
use super::deadlines::{QUIET, SOON};
use super::ending::{Cause, Stop};
use super::house_socket::Destination;
use super::turn::Clue;
use super::turns::{Sent, TurnId};
use super::{
    ActionKind, AnswerId, ChannelFact, ChannelId, Headers, HouseMessage, Notice, Opening, Session, Update,
};
use crate::dialect::{is_end_of_speech, mentions};
use crate::json::Parser;
use crate::limits::Limit;
use crate::meter::{Ending, Extractor, Interest, Meter};
use crate::report::Outcome;
use crate::units::Millis;
use crate::wire::socket_io;

/// A command is short. A longer text with one of these words in it is about something else.
const LONGEST_COMMAND: usize = 512;
const STOPS: &str = "stop cancel abort halt interrupt";

/// Whether a voice API's server says that the user has stopped speaking.
fn ends_speech(data: &str) -> bool {
    let mut parser = Parser::default();
    let document = (data.len() <= LONGEST_COMMAND).then(|| parser.parse(data).ok()).flatten();
    document.is_some_and(|document| is_end_of_speech(document.root().get("type").word(), document.root()))
}

impl Session {
    pub(super) fn open_channel(&mut self, at: Millis, id: ChannelId, mut opening: Opening) {
        let body = opening.body.take();
        let mut channel = Channel::new(id, at, opening, None);
        let is_request = channel.awaits_response();
        let is_expected = channel.opening.interest > Interest::StreamingType;
        let sent = match channel.opening.is_standing {
            true => Sent::default(),
            false => self.take_request(at, &channel.opening, body.as_deref()),
        };
        channel.turn = sent.turn;
        channel.note_question(sent.turn.filter(|_| sent.has_question));
        self.scene.channels.add(channel);
        if is_request && (is_expected || sent.has_question) {
            self.begin_response(id, body.as_deref(), sent.has_question);
        }
    }

    pub(super) fn take_channel_fact(&mut self, at: Millis, id: ChannelId, fact: ChannelFact) {
        let Some(channel) = self.scene.channels.get_mut(id) else { return };
        let is_house = channel.house().is_some();
        match fact {
            ChannelFact::Body(body) => self.take_late_body(id, &body),
            ChannelFact::Mark(name) => self.with_response(id, |answer| answer.mark(at, &name)),
            ChannelFact::Dropped => self.drop_channel(id),
            _ if channel.has_ended() => {}
            ChannelFact::Headers(headers) => self.take_headers(id, at, headers),
            ChannelFact::Bytes(bytes) => self.feed(id, at, false, &|meter, at| meter.bytes(at, &bytes)),
            ChannelFact::Whole(bytes)
                if channel.is_socket() && str::from_utf8(&bytes).is_ok_and(ends_speech) =>
            {
                channel.note_speech();
                self.take_action(at, ActionKind::Declared, String::new());
            }
            ChannelFact::Whole(bytes) => {
                let is_document = !channel.is_socket();
                self.feed(id, at, is_document, &|meter, at| meter.whole(at, &bytes, is_document));
            }
            ChannelFact::Message(data, ..) if is_house => self.take_house_text(id, at, &data, true),
            ChannelFact::Message(data, _, event_id) if channel.is_replayed(&event_id, &data) => {}
            ChannelFact::Message(data, ..) if channel.is_socket() && ends_speech(&data) => {
                channel.note_speech();
                self.take_action(at, ActionKind::Declared, String::new());
            }
            ChannelFact::Message(data, event, _) => {
                let event = Some(&*event).filter(|event| !matches!(*event, "" | "message"));
                self.feed(id, at, false, &|meter, at| meter.message(at, &data, event));
            }
            ChannelFact::Sent(data) => self.take_sent(id, at, &data),
            ChannelFact::Extracted(message, is_incoming) if is_house => {
                self.route(id, at, &message, is_incoming)
            }
            ChannelFact::Extracted(message, _) => {
                self.feed(id, at, false, &|meter, at| meter.extracted(at, &message.content()));
            }
            ChannelFact::PastReadAhead => {
                self.with_response(id, |answer| answer.note_limit(Limit::ReadAhead))
            }
            ChannelFact::Interrupted if channel.interrupt(at) => {}
            ChannelFact::Interrupted if channel.headers().is_none() => {
                self.end_answers_on(id, at, Cause::Channel(Ending::Failed))
            }
            ChannelFact::Interrupted => self.end_answers_on(id, at, Cause::Interruption),
            ChannelFact::Ended(ending) => {
                channel.end();
                let (at, cause) = match channel.interrupted_at() {
                    Some(at) => (at, Cause::Interruption),
                    // A house format's answer may end with its response, but not with its socket.
                    None if is_house && ending != Ending::Aborted => {
                        (at, Cause::Channel(Ending::Declared(Outcome::Truncated)))
                    }
                    None => (at, Cause::Channel(ending)),
                };
                self.scene.turns.get_mut(channel.turn).into_iter().for_each(|turn| turn.note_step(at));
                self.end_answers_on(id, at, cause);
            }
        }
    }

    /// A GET may hold the question in its address. A POST with no body that we can read still says something.
    fn take_request(&mut self, at: Millis, opening: &Opening, body: Option<&str>) -> Sent {
        let query = opening
            .url
            .split_once('?')
            .map(|(_, query)| query)
            .filter(|query| self.scene.turns.is_question_in(query));
        let text = body.or(query).or((opening.method != "GET").then_some(""));
        let path = super::privacy::without_query(&opening.url);
        self.take_outgoing(at, text, &path[super::privacy::origin(path).len()..], opening.is_in_action)
    }

    /// What the page sends may ask a question, or tell the server that the user has stopped an answer.
    fn take_outgoing(&mut self, at: Millis, text: Option<&str>, path: &str, is_in_action: bool) -> Sent {
        let was_delivered = self.scene.turns.of_output(at).is_some_and(|turn| turn.delivered_at().is_some());
        let sent = self.scene.turns.take_request(at, text, is_in_action);
        if sent.has_question && !was_delivered {
            // An answer on a standing channel is timed from here, and nothing before this is part of it.
            let is_early = |answer: &Answer| {
                answer.origin().turn == sent.turn
                    && *answer.carrier() == Carrier::Standing
                    && !answer.is_a_models()
            };
            self.scene.answers.ids(&is_early).into_iter().for_each(|id| self.drop_answer(id));
        }
        let click = self.scene.turns.between(at - SOON, at).next_back();
        let Some(click) = click.filter(|turn| turn.used_a_control() && !turn.has_asked()) else {
            return sent;
        };
        let is_named = mentions(path, STOPS)
            || text.is_some_and(|text| text.len() <= LONGEST_COMMAND && mentions(text, STOPS));
        let stop = if is_named { Stop::Named(click.at) } else { Stop::Possible(click.at) };
        let running = self.scene.answers.iter_mut().filter(|answer| answer.end().is_none());
        running
            .filter(|answer| answer.origin().started_at < click.at && (is_named || text.is_some()))
            .for_each(|answer| answer.note_stop(stop));
        sent
    }

    fn take_sent(&mut self, id: ChannelId, at: Millis, data: &str) {
        if socket_io::is_control(data) {
            return;
        }
        let sent = self.take_outgoing(at, Some(data), "", false);
        let Some(channel) = self.scene.channels.get_mut(id) else { return };
        channel.note_question(sent.turn.filter(|_| sent.has_question));
        if let Some(house) = channel.house() {
            house.note_sent(at);
            self.take_house_text(id, at, data, false);
        }
    }

    /// The body may show that the request belongs to another turn than its time suggested.
    fn take_late_body(&mut self, id: ChannelId, body: &str) {
        let Some(channel) = self.scene.channels.get(Some(id)) else { return };
        let (opened_at, opening) = (channel.opened_at, channel.opening.clone());
        let response =
            self.scene.answers.response_of(id).map(|answer| (answer.id, answer.origin().turn, answer.end()));
        if let Some((answer, turn, None)) = response {
            self.scene.turns.get_mut(turn).into_iter().for_each(|turn| turn.leave(answer));
        }
        let sent = self.take_request(opened_at, &opening, Some(body));
        let Some(channel) = self.scene.channels.get_mut(id) else { return };
        channel.turn = sent.turn;
        if channel.awaits_response() && sent.has_question {
            self.begin_response(id, None, false);
        }
        self.with_response(id, |answer| {
            answer.request_body(body, sent.has_question);
            answer.end().is_none().then(|| answer.set_turn(sent.turn));
        });
    }

    fn take_headers(&mut self, id: ChannelId, at: Millis, headers: Headers) {
        let Some(channel) = self.scene.channels.get_mut(id).filter(|channel| channel.headers().is_none())
        else {
            return;
        };
        channel.set_headers(at, headers.clone());
        match headers.is_stream && channel.awaits_response() {
            true => _ = self.begin_response(id, None, false),
            false => self.with_response(id, |answer| answer.headers(at, &headers)),
        }
    }

    fn with_response(&mut self, channel: ChannelId, change: impl FnOnce(&mut Answer)) {
        let Some(id) = self.scene.answers.response_of(channel).map(|answer| answer.id) else { return };
        self.scene.answers.get_mut(id).into_iter().next().map(change);
        self.review(id);
    }

    /// Gives a read or a message to the channel's answer. `is_document` is for all of a response that is no stream.
    fn feed(&mut self, channel: ChannelId, at: Millis, is_document: bool, read: &dyn Fn(&mut Meter, Millis)) {
        let Some(id) = self.answer_for(channel, at, is_document) else { return };
        let Some(answer) = self.scene.answers.get_mut(id) else { return };
        answer.hear(at, read);
        self.scene
            .turns
            .get_mut(answer.origin().turn)
            .into_iter()
            .for_each(|turn| turn.note_clue(Clue::MessagesCame));
        if self.scene.channels.get(Some(channel)).is_some_and(|channel| channel.is_declared_aborted.take()) {
            self.end_answer(id, at, Cause::Channel(Ending::Declared(Outcome::Aborted)));
        }
        self.review(id);
    }

    fn answer_for(&mut self, id: ChannelId, at: Millis, is_document: bool) -> Option<AnswerId> {
        let (answers, channel) = (&self.scene.answers, self.scene.channels.get(Some(id))?);
        let is_same_route = |answer: &&Answer| {
            let is_poll = is_document && *answer.carrier() == Carrier::Polls && answer.end().is_none();
            is_poll && self.scene.channel(answer).is_some_and(|other| other.route() == channel.route())
        };
        let open = answers.open_on(id).or_else(|| answers.iter().rfind(is_same_route));
        let awaits_response = channel.awaits_response() && !is_document;
        if let Some(answer) = open {
            let (open, since) = (answer.id, answer.heard_at());
            // Observations come in batches, in which no step has looked at the silences.
            let may_be_over = at - since >= QUIET
                || self.scene.turns.between(answer.origin().started_at, at).next().is_some();
            if !may_be_over || !self.end_if_silent(open, at) {
                return Some(open);
            }
        } else if awaits_response {
            return self.begin_response(id, None, false);
        }
        self.begin_shared(id, at, if is_document { Carrier::Polls } else { Carrier::Standing })
    }

    fn origin(channel: &Channel, carrier: Carrier, started_at: Millis, turn: Option<TurnId>) -> Origin {
        let Opening { transport, interest, settings, .. } = &channel.opening;
        let is_own = matches!(carrier, Carrier::Response | Carrier::House(_));
        Origin {
            carrier,
            channel: Some(channel.id),
            transport: *transport,
            interest: if is_own { *interest } else { Interest::StreamingType },
            settings: settings.clone(),
            started_at,
            turn: turn.filter(|_| settings.has_screen),
        }
    }

    fn extractor(&self, channel: &Channel) -> Option<Extractor> {
        let (id, callbacks, is_aborted) =
            (channel.id, self.callbacks.clone(), channel.is_declared_aborted.clone());
        let extractor: Extractor = Box::new(move |data, event| {
            let message = callbacks.extract(id, data, event, true)?;
            is_aborted.set(is_aborted.get() || message.aborted);
            Some(message.content())
        });
        (channel.opening.settings.has_extract && !channel.is_socket()).then_some(extractor)
    }

    fn begin_response(&mut self, id: ChannelId, body: Option<&str>, has_question: bool) -> Option<AnswerId> {
        self.scene.channels.get_mut(id)?.note_answer();
        let channel = self.scene.channels.get(Some(id))?;
        let extractor = self.extractor(channel);
        let answer = self
            .scene
            .answers
            .begin(Self::origin(channel, Carrier::Response, channel.opened_at, channel.turn), extractor);
        body.into_iter().for_each(|body| answer.request_body(body, has_question));
        channel.headers().into_iter().for_each(|(at, headers)| answer.headers(*at, headers));
        let id = answer.id;
        self.review(id);
        Some(id)
    }

    /// On a channel that may carry many answers, the clock starts at the question, or at the end of the one before.
    fn begin_shared(&mut self, id: ChannelId, at: Millis, carrier: Carrier) -> Option<AnswerId> {
        let channel =
            self.scene.channels.get(Some(id)).filter(|channel| channel.opening.settings.has_screen)?;
        let turn = self.scene.turns.of_output(at)?;
        let is_own = channel.turn == Some(turn.id) && carrier == Carrier::Standing;
        let earlier = turn.members().iter().filter(|member| member.channel == Some(id) && member.has_output);
        let asked_at = if is_own { channel.opened_at } else { turn.asked_at() };
        let started_at = earlier.filter_map(|member| member.end).fold(asked_at, Millis::max).min(at);
        let extractor = self.extractor(channel).filter(|_| carrier == Carrier::Standing);
        let answer =
            self.scene.answers.begin(Self::origin(channel, carrier, started_at, Some(turn.id)), extractor);
        channel.headers().into_iter().for_each(|(_, headers)| answer.set_content_type(&headers.content_type));
        Some(answer.id)
    }

    fn take_house_text(&mut self, id: ChannelId, at: Millis, data: &str, is_incoming: bool) {
        let packet = socket_io::unwrap(data);
        let (event, payload) =
            packet.as_ref().map_or((None, data), |(name, payload)| (Some(name.as_str()), payload));
        if let Some(message) = self.callbacks.extract(id, payload, event, is_incoming) {
            self.route(id, at, &message, is_incoming);
        }
    }

    fn route(&mut self, channel: ChannelId, at: Millis, message: &HouseMessage, is_incoming: bool) {
        let is_open = |answer: &&Answer| answer.origin().channel == Some(channel) && answer.end().is_none();
        let open: Vec<_> = self.scene.answers.iter().filter(is_open).collect();
        let Some(house) = self.scene.channels.get_mut(channel).and_then(Channel::house) else { return };
        let id = match house.route(message, is_incoming, &open) {
            Destination::Answer(id) => Some(id),
            Destination::Start { replaces } => {
                replaces.into_iter().for_each(|id| self.end_answer(id, at, Cause::Channel(Ending::Aborted)));
                self.begin_house_answer(channel, at)
            }
            Destination::Unannounced { asked_at } => {
                let unanswered = self.scene.turns.of_output(at).filter(|turn| turn.members().is_empty());
                let start = unanswered.map(|turn| turn.asked_at()).or(asked_at);
                self.updates.extend(start.is_none().then_some(Update::Notice(Notice::NoStart)));
                start.and_then(|start| self.begin_house_answer(channel, start))
            }
            Destination::Nowhere => None,
        };
        let Some(answer) = id.and_then(|id| self.scene.answers.get_mut(id)) else { return };
        let (id, is_last) = (answer.id, message.done || message.error || message.aborted);
        let house_id = answer.name_in_house(&message.id);
        if message.has_output() || is_last || !message.start {
            answer.hear(at, &|meter, at| meter.extracted(at, &message.content()));
        }
        if is_last {
            let house = self.scene.channels.get_mut(channel).and_then(Channel::house);
            house.zip(house_id).into_iter().for_each(|(house, id)| house.note_finished(&id));
            let ending = if message.aborted { Ending::Declared(Outcome::Aborted) } else { Ending::Closed };
            self.end_answer(id, at, Cause::Channel(ending));
        }
        self.review(id);
    }

    fn begin_house_answer(&mut self, channel: ChannelId, at: Millis) -> Option<AnswerId> {
        let turn = self.scene.turns.take_request(at, None, false).turn;
        let origin = Self::origin(self.scene.channels.get(Some(channel))?, Carrier::House(None), at, turn);
        Some(self.scene.answers.begin(origin, None).id)
    }

    /// The next poll may go on with an answer.
    fn end_answers_on(&mut self, channel: ChannelId, at: Millis, cause: Cause) {
        let is_on =
            |answer: &Answer| answer.origin().channel == Some(channel) && *answer.carrier() != Carrier::Polls;
        self.scene.answers.ids(&is_on).into_iter().for_each(|id| self.end_answer(id, at, cause));
    }

    fn drop_channel(&mut self, id: ChannelId) {
        self.scene.channels.remove(id);
        let answers = self.scene.answers.ids(&|answer| answer.origin().channel == Some(id));
        answers.into_iter().for_each(|answer| self.drop_answer(answer));
        self.updates.push(Update::Released(id));
    }
}
