//! One answer, from the first that is heard of it to its report.

use super::conversation::Conversation;
use super::deadlines::{QUIET, SOON};
use super::ending::{Cause, End, Stop, ending};
use super::search::Search;
use super::turns::{Member, TurnId, Turns};
use super::{ActionKind, AnswerId, ChannelId, Headers, Settings};
use crate::limits::Limit;
use crate::meter::{Ending, Extractor, Interest, Meter, Relevance, TokenEnds};
use crate::report::{Format, Outcome, Transport};
use crate::screen::{Drawing, Growth, Places, Showing, Sighting};
use crate::units::Millis;

/// More is asked of a screen with no channel to back it up, and of reasoning that only its name vouches for.
const FEWEST_PIECES_ALONE: usize = 5;

/// What brings an answer, and so what can end it.
#[derive(Debug, Clone, PartialEq)]
pub enum Carrier {
    /// The body of a request of its own.
    Response,
    /// A socket or a stream that stays open.
    Standing,
    /// One response after another from the same route.
    Polls,
    /// A socket that the page's `extract` reads, with the id that it gave the answer.
    House(Option<String>),
    /// Nothing but the screen.
    Screen,
}

pub enum State {
    /// Nothing shows yet that it is a model's.
    Possible,
    Open,
    /// The page may still be drawing it. One that was only possible is dropped unless it is now shown.
    Ended(End),
    /// Its tokens are being counted.
    Counting(End),
    /// It waits only for the turn's other answers to show its role.
    Counted(End, Vec<TokenEnds>),
}

/// What is known of an answer before its first byte.
pub struct Origin {
    pub carrier: Carrier,
    pub channel: Option<ChannelId>,
    pub transport: Transport,
    pub interest: Interest,
    pub settings: Settings,
    pub started_at: Millis,
    pub turn: Option<TurnId>,
}

pub struct Answer {
    pub id: AnswerId,
    origin: Origin,
    state: State,
    meter: Meter,
    /// Its content is passed over, and only its times are taken.
    is_unread: bool,
    /// Its request holds the user's question, and the page has shown that as a chat does.
    has_question: bool,
    is_question_shown: bool,
    /// Its response is empty or has a stated length, as a model's stream never has.
    is_empty: bool,
    has_length: bool,
    /// When anything came for it, and when something did that moved it on.
    heard_at: Millis,
    moved_at: Millis,
    stop: Option<Stop>,
    search: Search,
    growth: Growth,
    /// With the time at which its text began.
    sighting: Option<(Millis, Sighting)>,
}

impl Answer {
    pub fn new(id: AnswerId, origin: Origin, extractor: Option<Extractor>, is_unread: bool) -> Self {
        let mut meter = Meter::new(origin.interest, extractor);
        meter.set_reasoning_tags(origin.settings.reasoning_tags.clone());
        if origin.turn.is_some() {
            meter.keep_texts();
        }
        if is_unread {
            meter.note_limit(Limit::Streams);
        }
        let search = Search::new(origin.carrier == Carrier::Response);
        let (heard_at, moved_at, state) = (origin.started_at, origin.started_at, State::Possible);
        let (has_question, is_question_shown, is_empty, has_length, stop, growth, sighting) =
            Default::default();
        Self {
            id,
            origin,
            state,
            meter,
            is_unread,
            has_question,
            is_question_shown,
            is_empty,
            has_length,
            heard_at,
            moved_at,
            stop,
            search,
            growth,
            sighting,
        }
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn carrier(&self) -> &Carrier {
        &self.origin.carrier
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    pub fn end(&self) -> Option<End> {
        match self.state {
            State::Possible | State::Open => None,
            State::Ended(end) | State::Counting(end) | State::Counted(end, _) => Some(end),
        }
    }

    pub fn set_turn(&mut self, turn: Option<TurnId>) {
        self.origin.turn = turn.filter(|_| self.origin.settings.has_screen);
    }

    /// Gives it the id that `extract` found, unless it has one, and returns the one that it has.
    pub fn name_in_house(&mut self, id: &Option<String>) -> Option<String> {
        let Carrier::House(own) = &mut self.origin.carrier else { return None };
        *own = own.take().or_else(|| id.clone());
        own.clone()
    }

    /// For a channel whose headers are not this answer's own.
    pub fn set_content_type(&mut self, content_type: &str) {
        self.meter.set_content_type(content_type);
    }

    pub fn request_body(&mut self, body: &str, has_question: bool) {
        self.meter.request_body(body);
        self.has_question = has_question;
    }

    pub fn headers(&mut self, at: Millis, headers: &Headers) {
        let length = headers.content_length.as_deref();
        self.has_length = length.is_some();
        self.is_empty = matches!(headers.status, 204 | 205) || (headers.status < 300 && length == Some("0"));
        self.meter.headers(at - self.origin.started_at, headers.status, &headers.content_type);
    }

    /// Lets `feed` give the meter something that came at `at`, with that time on the meter's clock.
    pub fn hear(&mut self, at: Millis, feed: &dyn Fn(&mut Meter, Millis)) {
        let (before, since_start) = (self.meter.progress(), at - self.origin.started_at);
        match self.is_unread {
            true => self.meter.message(since_start, "", None),
            false => feed(&mut self.meter, since_start),
        }
        self.heard_at = self.heard_at.max(at);
        if self.meter.progress() != before {
            self.moved_at = self.heard_at;
        }
    }

    pub fn mark(&mut self, at: Millis, name: &str) {
        self.meter.mark(at - self.origin.started_at, name);
    }

    pub fn note_limit(&mut self, limit: Limit) {
        self.meter.note_limit(limit);
    }

    /// For an answer that has nothing but the screen. Only what follows the user's message counts.
    pub fn hear_screen(&mut self, drawing: &Drawing, conversation: &Conversation) {
        let standing = conversation.standing(drawing.place);
        if self.end().is_none() && !standing.is_doubtful() {
            let mut growth = std::mem::take(&mut self.growth);
            let pass_on = &mut |at, text: &str| self.hear(at, &|meter, at| meter.drawn(at, text));
            growth.take(drawing, conversation.places, pass_on);
            self.growth = growth;
        }
    }

    pub fn heard_at(&self) -> Millis {
        self.heard_at
    }

    /// When it last did something. On a channel that it shares, other traffic says nothing of it.
    pub fn active_at(&self) -> Millis {
        let prose_at = self.meter.learner().and_then(|learner| learner.activity().0);
        match self.origin.carrier {
            Carrier::Response if self.meter.is_over() => self.heard_at,
            _ => prose_at.map_or(self.moved_at, |at| self.moved_at.max(self.origin.started_at + at)),
        }
    }

    /// Whether any output has come, or any text that may prove to be output.
    pub fn has_begun(&self) -> bool {
        self.meter.has_output()
            || self.meter.has_audio()
            || self.meter.learner().is_some_and(|learner| learner.activity().0.is_some())
    }

    pub fn has_texts(&self) -> bool {
        self.meter.learner().is_some_and(|learner| !learner.texts().is_empty())
    }

    pub fn is_settled(&self) -> bool {
        matches!(self.state, State::Counting(_) | State::Counted(..))
    }

    /// Whether it gets a report, as things stand.
    pub fn is_a_models(&self) -> bool {
        let (meter, origin) = (&self.meter, &self.origin);
        // From a path that only looks like a model's, these are ordinary replies.
        let is_word = meter.format() == Format::Text && (self.has_length || meter.is_one_unasked_read());
        match (&origin.carrier, meter.relevance()) {
            _ if origin.transport == Transport::Recording => true,
            (_, relevance) if origin.interest == Interest::Requested => relevance == Relevance::Reported,
            _ if self.is_empty || is_word => false,
            (Carrier::Response, Relevance::Reported) => !meter.is_stored_answer(),
            (Carrier::Response, _) => {
                self.has_question && self.is_question_shown && meter.has_failed_to_answer()
            }
            (Carrier::Screen, _) => meter.chunks() >= FEWEST_PIECES_ALONE && self.text_began_at().is_some(),
            _ if meter.format() == Format::Learned && self.text_began_at().is_none() => {
                meter.chunks() >= FEWEST_PIECES_ALONE
            }
            (_, Relevance::Reported) => {
                !meter.is_stored_answer() && (self.has_begun() || meter.is_over() || self.stop.is_some())
            }
            _ => false,
        }
    }

    /// Whether the page's developer would expect a report of it, as things stand.
    pub fn is_expected(&self) -> bool {
        self.is_a_models() || (self.origin.interest > Interest::StreamingType && self.end().is_none())
    }

    /// Whether it is worth waiting for, though nothing shows yet that it is a model's.
    pub fn is_promising(&self) -> bool {
        self.has_question || self.meter.awaits_tool()
    }

    pub fn member(&self) -> Member {
        Member {
            answer: self.id,
            channel: self.origin.channel,
            start: self.origin.started_at,
            end: self.end().map(|end| end.at),
            has_output: self.meter.has_output(),
            has_tool_calls: self.meter.has_tool_calls(),
            is_unfinished: self.end().is_some()
                && !matches!(self.meter.outcome(), Outcome::Complete | Outcome::Unknown),
            is_screens: self.origin.carrier == Carrier::Screen,
        }
    }

    /// Moves between possible and open, and says whether it has just been found to be a model's.
    pub fn review(&mut self) -> bool {
        let was_possible = matches!(self.state, State::Possible);
        if self.end().is_none() {
            self.state = if self.is_a_models() { State::Open } else { State::Possible };
        }
        was_possible && matches!(self.state, State::Open)
    }

    /// Lets the screen say which of its channel's texts it is. Says whether one of them was growing before the Send.
    pub fn search(&mut self, conversation: &Conversation) -> bool {
        // An answer comes after the page has asked for it.
        let has_asked = conversation
            .turn
            .is_some_and(|turn| turn.first_sent_at().is_some() || turn.kind() == ActionKind::Declared);
        let may_be = has_asked || matches!(self.origin.carrier, Carrier::Response | Carrier::Screen);
        self.is_question_shown =
            conversation.turn.is_some_and(|turn| turn.echoes(conversation.places).next().is_some());
        let Some(learner) =
            self.meter.learner().filter(|_| !self.is_settled() && conversation.turn.is_some())
        else {
            return false;
        };
        self.search.look(learner, self.origin.started_at, conversation);
        let choice = self.search.choice(learner, conversation);
        let is_earlier = self.search.has_text_under_way(learner) || (choice.is_some() && !may_be);
        if self.meter.choose(choice.filter(|_| may_be)) {
            self.sighting = None;
        }
        is_earlier
    }

    /// Whether a text that may be the reply has yet to be shown.
    pub fn is_searching(&self) -> bool {
        self.origin.turn.is_some()
            && self.meter.learner().is_some_and(|learner| self.search.is_unfinished(learner))
    }

    /// Catches up with its text and with the page.
    pub fn follow(&mut self, places: &Places) {
        // What was taken for the answer may have turned out to be reasoning.
        let began_at = self.text_began_at().filter(|_| self.origin.settings.has_screen);
        if self.sighting.as_ref().map(|(at, _)| *at) != began_at {
            self.sighting = began_at.map(|at| (at, Sighting::new(at, places)));
        }
        self.sighting.iter_mut().for_each(|(_, sighting)| sighting.follow(self.meter.answer(), places));
    }

    pub fn text_began_at(&self) -> Option<Millis> {
        Some(self.origin.started_at + self.meter.first_answer_at()?)
    }

    pub fn showing(&self, conversation: &Conversation) -> Option<Showing<'_>> {
        let places = conversation.places;
        let rank = |place| (conversation.standing(place), !places.is_anothers(place, self.id));
        self.sighting.as_ref()?.1.showing(places, rank)
    }

    pub fn note_stop(&mut self, stop: Stop) {
        if stop.may_have_ended(self) && !matches!(self.stop(), Some(Stop::Named(_))) {
            self.stop = Some(stop);
        }
    }

    pub fn stop(&self) -> Option<Stop> {
        self.stop.filter(|stop| !stop.is_outlasted_by(self))
    }

    /// Only the first end counts.
    pub fn close(&mut self, at: Millis, cause: Cause, known_at: Millis) {
        if self.end().is_none() {
            let since_start = at - self.origin.started_at;
            match cause {
                Cause::Channel(ending) => self.meter.end(since_start, ending),
                Cause::Interruption => self.meter.end(since_start, Ending::Closed),
                Cause::Silence => self.meter.end_in_silence(since_start),
            }
            self.state = State::Ended(End { at, cause, known_at });
        }
    }

    /// How it ends when its page is closed: it was given up, unless it seems to have been over.
    pub fn end_at_close(&self, at: Millis) -> (Millis, Cause) {
        let has_no_end = self.origin.carrier != Carrier::Response && !self.meter.needs_end_event();
        match self.meter.is_over() || (has_no_end && self.has_begun() && at - self.active_at() >= QUIET) {
            true => (self.active_at(), Cause::Silence),
            false => (at, Cause::Channel(Ending::Aborted)),
        }
    }

    /// A browser breaks a page's connections when the user leaves it, which is no failure of the service.
    pub fn excuse_failure(&mut self, closed_at: Millis) {
        if let State::Ended(end) = &mut self.state
            && end.cause == Cause::Channel(Ending::Failed)
            && closed_at - end.at < SOON
        {
            end.cause = Cause::Channel(Ending::Aborted);
        }
    }

    /// The screen has no more to say of it. This settles how it ended, and gives the texts to count.
    pub fn settle(&mut self, now: Millis, turns: &Turns, has_own_channel: bool) -> Vec<String> {
        let State::Ended(end) = self.state else { return Vec::new() };
        self.meter.correct_ending(ending(self, end, turns, has_own_channel));
        self.state = State::Counting(End { known_at: now, ..end });
        self.meter.texts_to_count().into_iter().map(str::to_owned).collect()
    }

    pub fn counted(&mut self, token_ends: Vec<TokenEnds>) {
        if let State::Counting(end) = self.state {
            self.state = State::Counted(end, token_ends);
        }
    }
}
