//! The one judge of a page. A [`Session`] takes what the page observed and gives reports. It pairs actions with
//! requests, cuts channels into answers, finds each answer on the screen and keeps every deadline.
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

mod absences;
mod answer;
mod answers;
mod channel;
mod deadlines;
mod headline;
mod house_socket;
mod long_frames;
mod matching;
mod messages;
mod observation;
mod page;
mod places;
mod privacy;
mod replies;
mod reporting;
mod responses;
mod runs;
mod screen_only;
mod sight;
mod turns;
mod update;
mod vanishings;

pub use long_frames::LongFrame;
pub use observation::*;
pub use update::*;

use crate::learn::Fragments;
use crate::meter::TokenEnds;
use crate::report::{LiveState, OutputKind};
use crate::units::Millis;
use answer::{Answer, Counting};
use channel::Channel;
use page::Page;
use places::Places;
use std::rc::Rc;
use turns::Turns;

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
    seed: u64,
    page: Page,
    turns: Turns,
    /// Both in the order of their ids.
    channels: Vec<Channel>,
    answers: Vec<Answer>,
    answer_count: AnswerId,
    places: Places,
    fragments: Fragments,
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
            seed,
            page: Page::default(),
            turns: Turns::default(),
            channels: Vec::new(),
            answers: Vec::new(),
            answer_count: 0,
            places: Places::default(),
            fragments: Fragments::default(),
            announced: Vec::new(),
            updates: Vec::new(),
        }
    }

    /// Takes the next observation, in the order in which they were recorded.
    pub fn observe(&mut self, Observation(at, fact): Observation) {
        self.page.hear(at);
        match fact {
            Fact::Acted(ActionKind::Suggestion, _) => self.take_action(at, ActionKind::Control, String::new()),
            Fact::Acted(kind, draft) => self.take_action(at, kind, draft),
            Fact::NewLine => self.turns.take_back(at),
            Fact::Opened(id, opening) => self.open_channel(at, id, *opening),
            Fact::Channel(id, fact) => self.take_channel_fact(at, id, fact),
            Fact::Ignored => self.turns.list.iter_mut().for_each(|turn| turn.has_ignored_traffic = true),
            Fact::Frame(changes) => self.take_frame(at, changes),
            Fact::Closing => self.close_page(at),
            Fact::Stopped => self.stop_following(),
            fact => self.page.take(at, fact),
        }
    }

    /// Answers an [`Update::Count`] with the byte offset at which each token of each text ends, or with nothing.
    pub fn counted(&mut self, answer: AnswerId, token_ends: Vec<TokenEnds>) {
        if let Some(index) = self.find_answer(answer) {
            self.answers[index].counting = Counting::Done(token_ends);
        }
    }

    /// All of one kind of text that a channel's response has brought, until that is reported.
    pub fn text_of(&self, channel: ChannelId, kind: OutputKind) -> Option<&str> {
        let response = self.find_answer(self.channel(Some(channel))?.response?)?;
        Some(self.answers[response].meter.text(kind))
    }

    /// Decides what is due at `now`. Call it after a batch of observations, and at [`Step::wake_at`].
    pub fn step(&mut self, now: Millis, wants_live: bool) -> Step {
        self.page.hear(now);
        for index in (0..self.answers.len()).rev() {
            self.end_if_silent(index, now);
        }
        let runs = self.end_still_replies(now, false);
        self.ask_for_counts(now);
        self.report_due(now, !runs.is_empty());
        self.announce(now, &runs, wants_live);
        self.explain_silence(now, !runs.is_empty());

        let following_until = self.following_until(now, !runs.is_empty());
        if following_until.is_none() {
            self.forget_screen();
        }
        self.release_channels(following_until.is_some());
        let wake_at = self.wake_at(now, following_until, !runs.is_empty());
        self.page.expect_step(now, wake_at);
        Step {
            updates: std::mem::take(&mut self.updates),
            is_following: following_until.is_some(),
            muted: self.muted(!runs.is_empty()),
            awaits_text: self.awaits_text(),
            wake_at,
        }
    }

    fn take_action(&mut self, at: Millis, kind: ActionKind, draft: String) {
        if !draft.is_empty() || kind == ActionKind::Declared {
            self.end_finished_answers(at);
        }
        self.turns.begin(at, kind, draft);
        if kind != ActionKind::Click {
            self.places.vanishings.forget_shown();
            self.fragments.forget_repeats();
        }
    }

    fn stop_following(&mut self) {
        self.turns.list.retain(|turn| turn.members.iter().any(|member| member.end.is_none()));
        self.forget_screen();
    }

    fn forget_screen(&mut self) {
        (self.places, self.fragments) = Default::default();
        self.page.stop_watching(self.answers.is_empty());
    }

    /// A random-looking id, the same for the same kind and number.
    fn name(&self, kind: u8, number: u32) -> String {
        let mut random = oorandom::Rand32::new_inc(
            self.seed ^ u64::from(number),
            u64::from(kind) << 32 | u64::from(number),
        );
        (0..16).filter_map(|_| char::from_digit(random.rand_u32() >> 28, 16)).collect()
    }
}
