//! All that a session knows. Its judgements only read this.

use super::answer::{Answer, Carrier};
use super::answers::Answers;
use super::channels::{Channel, Channels};
use super::conversation::Conversation;
use super::deadlines::*;
use super::ending::{Cause, End};
use super::page::Page;
use super::turns::{Turn, Turns};
use crate::meter::Ending;
use crate::report::Format;
use crate::screen::{Places, Rest, Showing};
use crate::units::Millis;

#[derive(Default)]
pub struct Scene {
    pub page: Page,
    pub turns: Turns,
    pub channels: Channels,
    pub answers: Answers,
    pub places: Places,
}

impl Scene {
    pub fn turn(&self, answer: &Answer) -> Option<&Turn> {
        self.turns.get(answer.origin().turn)
    }

    pub fn channel(&self, answer: &Answer) -> Option<&Channel> {
        self.channels.get(answer.origin().channel)
    }

    /// A phone may kill a hidden page without another event, so nothing is waited for there.
    pub fn is_hidden(&self, answer: &Answer) -> bool {
        answer.origin().settings.has_screen && self.page.is_hidden()
    }

    pub fn conversation(&self, answer: &Answer) -> Conversation<'_> {
        Conversation { places: &self.places, turn: self.turn(answer) }
    }

    pub fn showing<'a>(&self, answer: &'a Answer) -> Option<Showing<'a>> {
        answer.showing(&self.conversation(answer))
    }

    /// Whether the user has asked another question, to which what comes next may belong.
    pub fn is_superseded(&self, answer: &Answer, now: Millis) -> bool {
        let turn = self.turn(answer);
        let since = turn.map_or(answer.origin().started_at, |turn| turn.at);
        if !answer.has_begun() {
            let is_awaited = *answer.carrier() == Carrier::Response
                && turn.is_some_and(|turn| turn.has_question() && !turn.is_answered());
            return !is_awaited && self.turns.of_output(now).is_some_and(|later| later.at > since);
        }
        // Regenerate may send no question, but it takes the old answer away.
        let has_replaced = |later: &Turn| {
            let is_gone =
                |showing: Showing| showing.absences().any(|(at, back)| at >= later.at && back.is_none());
            later.used_a_control()
                && later.first_sent_at().is_some()
                && self.showing(answer).is_some_and(is_gone)
        };
        self.turns.between(since, now).any(|later| later.has_asked() || has_replaced(later))
    }

    /// Whether an answer that has not ended has been silent for too long.
    pub fn is_silent(&self, answer: &Answer, now: Millis) -> bool {
        let channel = self.channel(answer);
        let circumstances = Circumstances {
            is_interrupted: channel.is_some_and(|channel| channel.interrupted_at().is_some()),
            // LangGraph's stream of events is a POST that outlives each run.
            may_stay_open: channel.is_some_and(|channel| channel.opening.method == "GET")
                || (answer.meter().format() == Format::Langgraph && answer.meter().needs_end_event()),
            is_superseded: self.is_superseded(answer, now),
        };
        // Nothing can be heard while the thread is held.
        let silence = || now - answer.active_at().max(self.page.last_held_until());
        longest_silence(answer, &circumstances)
            .is_some_and(|longest| longest == Millis::ZERO || silence() >= longest)
    }

    /// Whether the page has no more to say of an answer that has ended.
    pub fn is_settled(&self, answer: &Answer, end: End, now: Millis) -> bool {
        let has_screen = answer.origin().settings.has_screen;
        let since_end = now - end.at.max(self.page.last_held_until());
        // A browser breaks a page's connections a moment before it says that the page is closing.
        let least = if end.cause == Cause::Channel(Ending::Failed) { SOON } else { AT_ONCE };
        match answer.is_a_models() {
            false => !answer.is_searching() || since_end >= self.wait_for_first_paint(answer),
            true if self.is_hidden(answer) => true,
            // The last render and the Resource Timing entry come a moment after the end.
            true if self.page.exists() && answer.origin().channel.is_some() && since_end < least => false,
            true => !has_screen || self.is_painted(answer, since_end, now),
        }
    }

    /// A copy out of view, or outside the conversation, may be drawn before the answer is.
    fn is_seen(&self, answer: &Answer, showing: &Showing) -> bool {
        showing.first_in_view(answer.meter().answer(), &self.places).is_some()
            && !self.conversation(answer).standing(showing.home()).is_outside()
    }

    /// A page that has shown the question and no reply may be slow, and that is what is most worth knowing.
    fn wait_for_first_paint(&self, answer: &Answer) -> Millis {
        let is_awaited = |turn: &Turn| turn.reply().is_none() && turn.echoes(&self.places).next().is_some();
        if self.turn(answer).is_some_and(is_awaited) { SILENCE } else { PAINT_WAIT }
    }

    /// There is no deadline while the page goes on drawing, however far behind it is.
    fn is_painted(&self, answer: &Answer, since_end: Millis, now: Millis) -> bool {
        let Some(showing) = self.showing(answer) else {
            return since_end >= self.wait_for_first_paint(answer)
                || (answer.text_began_at().is_none() && !answer.is_searching());
        };
        let text = answer.meter().answer();
        let taken_away = showing.absences().filter(|(_, back)| back.is_none()).map(|(at, _)| at).last();
        let still = since_end.min(now - showing.drawn_at());
        let wait = match showing.rest(text) {
            _ if !self.is_seen(answer, &showing) || answer.is_searching() => PAINT_WAIT,
            _ if taken_away.is_some_and(|at| now - at < SOON && !self.turns.has_acted(at - SOON, at)) => SOON,
            Rest::Nothing => STEP,
            Rest::Markup => QUIET,
            Rest::Figure | Rest::Words => PAINT_WAIT,
        };
        still >= wait
    }

    /// Until when the screen and the channels of unknown content are of use.
    pub fn following_until(&self, now: Millis) -> Option<Millis> {
        // A stream that has yet to show its format may be a model's that is slow to begin.
        let may_be_reported = |answer: &Answer| {
            let is_new =
                *answer.carrier() == Carrier::Response && now - answer.origin().started_at < BETWEEN_REQUESTS;
            answer.is_expected() || is_new || (answer.is_promising() && now - answer.heard_at() < PATIENCE)
        };
        let is_awaited = self.page.exists() && self.answers.iter().any(may_be_reported);
        let until = self.turns.followed_until(now).into_iter().chain(is_awaited.then_some(now + SILENCE));
        until.reduce(Millis::max).filter(|&until| until > now)
    }

    /// Whether text that the page has drawn and hidden may be an answer that is about to show.
    pub fn awaits_text(&self) -> bool {
        let is_behind = |answer: &Answer| match self.showing(answer) {
            _ if answer.is_searching() => true,
            Some(showing) => {
                !self.is_seen(answer, &showing) || showing.rest(answer.meter().answer()) == Rest::Words
            }
            None => answer.text_began_at().is_some(),
        };
        self.answers.iter().any(|answer| answer.origin().settings.has_screen && is_behind(answer))
    }

    pub fn wake_at(&self, now: Millis, following_until: Option<Millis>) -> Option<Millis> {
        let steps = self.answers.iter().filter_map(|answer| match answer.end() {
            Some(end) if now - end.at < AT_ONCE => Some(end.at + AT_ONCE),
            Some(end) if now - end.known_at < SOON => Some(now + AT_ONCE),
            // It may be silent for good.
            None if answer.is_expected() && now - answer.heard_at() > PATIENCE => Some(now + SILENCE),
            None if !answer.is_expected() && !answer.has_begun() => None,
            _ => Some(now + STEP),
        });
        let explanation = self.turns.explanation_due_at().map(|due| due.max(now + STEP));
        steps.chain(explanation).chain(following_until).reduce(Millis::min)
    }
}
