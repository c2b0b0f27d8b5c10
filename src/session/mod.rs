//! The one judge of a page. A [`Session`] takes what the page observed and gives reports. It pairs actions with
//! requests, cuts channels into answers, finds each answer on the screen and keeps every deadline.
//! `docs/session.md` explains its stages.
//!
//! ```
//! use streamgauge::meter::Ending;
//! use streamgauge::report::Transport;
//! use streamgauge::session::{ChannelFact, Fact, Observation, Opening, Session, Update};
//! use streamgauge::units::Millis;
//!
//! let mut session = Session::new(7);
//! let event = br#"data: {"choices":[{"delta":{"content":"Hello"},"finish_reason":"stop"}]}"#;
//! for (at, fact) in [
//!     (0.0, Fact::Opened(1, Box::new(Opening::new(Transport::Fetch, "POST", "/v1/chat/completions")))),
//!     (400.0, Fact::Channel(1, ChannelFact::Bytes(event.to_vec()))),
//!     (410.0, Fact::Channel(1, ChannelFact::Ended(Ending::Closed))),
//! ] {
//!     session.observe(Observation(Millis(at), fact));
//! }
//! let [Update::Count(_, answer, _texts)] = &session.step(Millis(410.0), false).updates[..] else { panic!() };
//! // With no token ends, the counts are estimates.
//! session.counted(*answer, Vec::new());
//! let Update::Report(_, report) = &session.step(Millis(411.0), false).updates[0] else { panic!() };
//! assert_eq!(report.timing.first_output_ms, Some(Millis(400.0)));
//! ```

mod answer;
mod answers;
mod channels;
mod conversation;
mod deadlines;
mod ending;
mod house_socket;
mod lifecycle;
mod long_frames;
mod observation;
mod page;
mod privacy;
mod reasons;
mod reporting;
mod roles;
mod routing;
mod scene;
mod screen_only;
mod search;
mod sight;
mod turn;
mod turns;
mod update;

pub use crate::screen::{Change, PlaceId, Position};
pub use long_frames::LongFrame;
pub use observation::*;
pub use reasons::{PlaceReason, Reasons, SendReason};
pub use update::*;

use crate::meter::TokenEnds;
use crate::report::{LiveState, OutputKind, Stage, Transport};
use crate::units::Millis;
use answer::{Answer, Carrier, Origin};
use reporting::{Names, live, whereabouts};
use scene::Scene;
use std::rc::Rc;
use turn::{Clue, TurnId};

/// The functions that a page's owner may pass as options.
pub trait Callbacks {
    /// Reads one message of a house format, with its event's name. `is_incoming` is false for one that was sent.
    fn extract(
        &self,
        _channel: ChannelId,
        _data: &str,
        _event: Option<&str>,
        _is_incoming: bool,
    ) -> Option<HouseMessage> {
        None
    }

    /// The URL that the channel's reports should have in place of its own.
    fn describe(&self, _channel: ChannelId) -> Option<String> {
        None
    }
}

impl Callbacks for () {}

pub struct Session {
    callbacks: Rc<dyn Callbacks>,
    names: Names,
    scene: Scene,
    /// The live states of the last step, each of which is owed a report or a last word.
    announced: Vec<(Option<ChannelId>, LiveState)>,
    updates: Vec<Update>,
}

impl Session {
    /// The ids of reports and turns are made from `seed`, which should be random.
    pub fn new(seed: u64) -> Self {
        Self::with_callbacks(seed, Rc::new(()))
    }

    pub fn with_callbacks(seed: u64, callbacks: Rc<dyn Callbacks>) -> Self {
        Self {
            callbacks,
            names: Names(seed),
            scene: Scene::default(),
            announced: Vec::new(),
            updates: Vec::new(),
        }
    }

    /// Takes the next observation, in the order in which they were recorded.
    pub fn observe(&mut self, Observation(at, fact): Observation) {
        self.scene.page.hear(at);
        match fact {
            Fact::Acted(kind, question) => self.take_action(at, kind, question),
            Fact::NewLine => self.scene.turns.note_new_line(at),
            Fact::Opened(id, opening) => self.open_channel(at, id, *opening),
            Fact::Channel(id, fact) => self.take_channel_fact(at, id, fact),
            Fact::Ignored => self.scene.turns.note_clue(Clue::IgnoredTraffic),
            Fact::Frame(changes) => self.take_frame(at, changes),
            Fact::Closing => self.close_page(at),
            Fact::Stopped => {
                self.scene.turns.keep_running();
                self.stop_following();
            }
            fact => self.scene.page.take(at, fact),
        }
    }

    /// Answers an [`Update::Count`] with the byte offset at which each token of each text ends, or with nothing.
    pub fn counted(&mut self, answer: AnswerId, token_ends: Vec<TokenEnds>) {
        if let Some(answer) = self.scene.answers.get_mut(answer) {
            answer.counted(token_ends);
        }
    }

    /// All of one kind of text that a channel's response has brought, until that is reported.
    pub fn text_of(&self, channel: ChannelId, kind: OutputKind) -> Option<&str> {
        Some(self.scene.answers.response_of(channel)?.meter().text(kind))
    }

    /// Decides what is due at `now`. Call it after a batch of observations, and at [`Step::wake_at`].
    pub fn step(&mut self, now: Millis, wants_live: bool) -> Step {
        self.scene.page.hear(now);
        self.advance(now);
        self.announce(wants_live);
        self.updates.extend(self.scene.turns.explain(now).map(Update::Notice));

        let following_until = self.scene.following_until(now);
        if following_until.is_none() {
            self.stop_following();
        }
        let Scene { channels, answers, .. } = &mut self.scene;
        let is_in_use = |id| answers.iter().any(|answer| answer.origin().channel == Some(id));
        self.updates
            .extend(channels.release(following_until.is_some(), is_in_use).into_iter().map(Update::Released));
        let wake_at = self.scene.wake_at(now, following_until);
        self.scene.page.expect_step(now, wake_at);
        Step {
            updates: std::mem::take(&mut self.updates),
            is_following: following_until.is_some(),
            awaits_text: self.scene.awaits_text(),
            wake_at,
        }
    }

    fn take_action(&mut self, at: Millis, kind: ActionKind, question: String) {
        let turn = self.scene.turns.begin(at, kind, question);
        if kind == ActionKind::Declared {
            self.watch_for_growth(turn, at);
        }
    }

    fn take_frame(&mut self, at: Millis, changes: Vec<Change>) {
        for change in changes {
            let Scene { places, turns, answers, .. } = &mut self.scene;
            places.take(at, change);
            let [.., drawing] = places.drawings_after(0) else { continue };
            let echoed = turns.note_drawing(drawing, places.position(drawing.place).is_aside);
            let alone =
                answers.iter_mut().filter(|answer| *answer.carrier() == Carrier::Screen && echoed.is_none());
            for answer in alone {
                answer.hear_screen(
                    drawing,
                    &conversation::Conversation { places, turn: turns.get(answer.origin().turn) },
                );
            }
            if let Some(turn) = turns.get(echoed).filter(|turn| turn.echoes(places).count() == 1) {
                let (turn, at) = (turn.id, turn.at);
                self.watch_for_growth(turn, at);
            }
        }
        let Scene { places, answers, .. } = &mut self.scene;
        answers.iter_mut().for_each(|answer| answer.follow(places));
    }

    /// Once a question has been shown, text that grows after it may be an answer whose bytes cannot be read.
    fn watch_for_growth(&mut self, turn: TurnId, started_at: Millis) {
        let settings = self.scene.page.state.settings.clone();
        let is_watched =
            self.scene.answers.of_turn(Some(turn)).any(|answer| *answer.carrier() == Carrier::Screen);
        if settings.has_screen && !is_watched {
            // What grows from here on is no answer to an earlier question that has had none.
            let is_idle = |answer: &Answer| *answer.carrier() == Carrier::Screen && !answer.has_begun();
            self.scene.answers.ids(&is_idle).into_iter().for_each(|id| self.drop_answer(id));
            let (transport, interest) = (Transport::Screen, crate::meter::Interest::StreamingType);
            let carrier = Carrier::Screen;
            let origin = Origin {
                carrier,
                channel: None,
                transport,
                interest,
                settings,
                started_at,
                turn: Some(turn),
            };
            self.scene.answers.begin(origin, None);
        }
    }

    /// What was kept in case it was an answer is now forgotten.
    fn stop_following(&mut self) {
        let is_spare = |answer: &Answer| {
            !answer.is_expected() && (*answer.carrier() != Carrier::Response || answer.has_texts())
        };
        self.scene.answers.ids(&is_spare).into_iter().for_each(|id| self.drop_answer(id));
        self.scene.places.forget();
        self.scene.page.stop_watching(self.scene.answers.iter().len() == 0);
    }

    /// Gives the live state of all that is running, and a last one for what has gone without a report.
    fn announce(&mut self, wants_live: bool) {
        let scene = &self.scene;
        let running = scene.answers.iter().filter(|answer| wants_live && answer.is_expected());
        let state = |answer| {
            (whereabouts(scene, answer), live(scene, answer, roles::cast(scene, answer), self.names))
        };
        let states: Vec<_> = running.map(state).collect();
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
}
