//! Moves each answer on through its states, to its report or to being dropped.

use super::answer::{Carrier, State};
use super::conversation::Conversation;
use super::deadlines::ACTION_TO_REQUEST;
use super::ending::Cause;
use super::reporting::{report, whereabouts};
use super::roles::{awaits_rival, cast};
use super::scene::Scene;
use super::turn::Clue;
use super::{AnswerId, Notice, Session, Update};
use crate::meter::{Interest, Relevance};
use crate::report::{Format, Role};
use crate::screen::Showing;
use crate::units::Millis;

impl Session {
    pub(super) fn advance(&mut self, now: Millis) {
        let all = self.search_all();
        for &id in &all {
            self.end_if_silent(id, now);
            let Some(answer) = self.scene.answers.get(id) else { continue };
            if matches!(*answer.state(), State::Ended(end) if self.scene.is_settled(answer, end, now)) {
                self.settle(id, now);
            }
        }
        for id in all {
            let Some(answer) = self.scene.answers.get(id) else { continue };
            let is_counted = match answer.state() {
                State::Counting(end) => {
                    now - end.known_at >= ACTION_TO_REQUEST || self.scene.is_hidden(answer)
                }
                state => matches!(state, State::Counted(..)),
            };
            if is_counted && !awaits_rival(&self.scene, answer, now) {
                self.report(id, false);
            }
        }
    }

    /// Every report is due, and an answer that is still coming was given up.
    pub(super) fn close_page(&mut self, at: Millis) {
        let all = self.search_all();
        for &id in &all {
            let Some(answer) = self.scene.answers.get_mut(id) else { continue };
            answer.excuse_failure(at);
            let (at, cause) = answer.end_at_close(at);
            self.end_answer(id, at, cause);
            self.settle(id, at);
        }
        self.updates.retain(|update| !matches!(update, Update::Count(..)));
        all.into_iter().for_each(|id| self.report(id, true));
        self.scene.turns.clear();
        self.scene.channels.end_requests();
    }

    /// Gives the ids of all the answers. The screen alone counts only where no channel has one, so it comes last.
    fn search_all(&mut self) -> Vec<AnswerId> {
        let mut all = self.scene.answers.ids(&|answer| *answer.carrier() != Carrier::Screen);
        all.extend(self.scene.answers.ids(&|answer| *answer.carrier() == Carrier::Screen));
        all.iter().for_each(|&id| self.search(id));
        all
    }

    /// Looks for an answer on the screen.
    fn search(&mut self, id: AnswerId) {
        let Scene { answers, turns, places, .. } = &mut self.scene;
        let Some(answer) = answers.get_mut(id) else { return };
        let turn = answer.origin().turn;
        let conversation = Conversation { places, turn: turns.get(turn) };
        if *answer.carrier() == Carrier::Screen && conversation.turn.is_none_or(|turn| turn.explains_growth())
        {
            return self.drop_answer(id);
        }
        let has_earlier_text = answer.search(&conversation);
        answer.follow(places);
        if let Some(place) =
            answer.showing(&conversation).filter(Showing::is_sure).map(|showing| showing.home())
        {
            places.claim(place, id);
        }
        turns
            .get_mut(turn)
            .filter(|_| has_earlier_text)
            .into_iter()
            .for_each(|turn| turn.note_clue(Clue::EarlierText));
        self.review(id);
    }

    /// Draws the conclusions from what an answer has just heard. It may drop the answer.
    pub(super) fn review(&mut self, id: AnswerId) {
        let Some(answer) = self.scene.answers.get_mut(id) else { return };
        let is_new = answer.review();
        let (origin, meter) = (answer.origin(), answer.meter());
        if meter.relevance() == Relevance::Ignored && answer.end().is_none() {
            return self.drop_answer(id);
        }
        if is_new
            && origin.carrier == Carrier::Response
            && origin.interest < Interest::ProvenRoute
            && meter.format() != Format::Unknown
        {
            self.updates.extend(origin.channel.map(Update::ModelRoute));
        }
        let Some(turn) = self.scene.turns.get_mut(origin.turn) else { return };
        if !answer.is_expected() {
            turn.leave(id);
        } else if !turn.join(answer.member()) {
            answer.set_turn(None);
        }
    }

    /// Says whether the answer is over.
    pub(super) fn end_if_silent(&mut self, id: AnswerId, now: Millis) -> bool {
        let is_silent = |scene: &Scene| {
            scene.answers.get(id).is_some_and(|answer| answer.end().is_none() && scene.is_silent(answer, now))
        };
        if is_silent(&self.scene) {
            // The screen may show that it has begun after all.
            self.search(id);
        }
        let Some(answer) = self.scene.answers.get(id) else { return true };
        if is_silent(&self.scene) {
            match self.scene.channel(answer).and_then(|channel| channel.interrupted_at()) {
                Some(at) => self.end_answer(id, at, Cause::Interruption),
                None if !answer.has_begun() && !answer.meter().is_over() && answer.stop().is_none() => {
                    self.drop_answer(id)
                }
                None => self.end_answer(id, answer.active_at(), Cause::Silence),
            }
        }
        self.scene.answers.get(id).is_none_or(|answer| answer.end().is_some())
    }

    pub(super) fn end_answer(&mut self, id: AnswerId, at: Millis, cause: Cause) {
        let Some(answer) = self.scene.answers.get_mut(id).filter(|answer| answer.end().is_none()) else {
            return;
        };
        answer.close(at, cause, self.scene.page.now());
        let turn = self.scene.turns.get_mut(answer.origin().turn).filter(|_| answer.is_a_models());
        turn.into_iter().for_each(|turn| turn.note_step(at));
        self.review(id);
    }

    fn settle(&mut self, id: AnswerId, now: Millis) {
        let Scene { answers, turns, channels, .. } = &mut self.scene;
        let Some(answer) = answers.get_mut(id).filter(|answer| matches!(answer.state(), State::Ended(_)))
        else {
            return;
        };
        if !answer.is_a_models() {
            return self.drop_answer(id);
        }
        let origin = answer.origin();
        let (channel, turn) = (origin.channel, origin.turn);
        let is_own = origin.carrier != Carrier::Standing
            || channels.get(channel).is_some_and(|channel| channel.turn == turn);
        self.updates.push(Update::Count(channel, id, answer.settle(now, turns, is_own)));
        self.review(id);
    }

    fn report(&mut self, id: AnswerId, is_closing: bool) {
        let scene = &self.scene;
        let Some(answer) = scene.answers.get(id) else { return };
        let casting = cast(scene, answer);
        // An app may use its model's route for other work, beside the reply.
        if casting.role == Some(Role::Aside)
            && answer.meter().is_unreadable()
            && answer.origin().interest == Interest::ProvenRoute
        {
            return self.drop_answer(id);
        }
        let mut report = report(scene, answer, casting, self.names, &*self.callbacks);
        report.page.closed = is_closing;
        if answer.meter().is_unreadable()
            && report.limits.is_empty()
            && answer.origin().interest > Interest::StreamingType
        {
            self.updates.push(Update::Notice(Notice::UnknownFormat));
        }
        let (whereabouts, started_at) = (whereabouts(scene, answer), answer.origin().started_at);
        self.scene.page.remember_cost(started_at, &report);
        self.announced.retain(|(_, live)| live.id != report.id);
        self.updates.push(Update::Report(whereabouts, Box::new(report)));

        let Scene { answers, turns, channels, page, .. } = &mut self.scene;
        let Some(answer) = answers.remove(id) else { return };
        let origin = answer.origin();
        turns
            .get_mut(origin.turn)
            .zip(casting.reply)
            .into_iter()
            .for_each(|(turn, reply)| turn.note_reply(reply));
        if let Some((channel, end)) = channels.get(origin.channel).zip(answer.end()) {
            page.forget_resource(&channel.opening.url, origin.started_at, end.at);
        }
    }

    /// It gets no report, and takes no part in its turn.
    pub(super) fn drop_answer(&mut self, id: AnswerId) {
        let turn = self.scene.answers.remove(id).and_then(|answer| answer.origin().turn);
        self.scene.turns.get_mut(turn).into_iter().for_each(|turn| turn.leave(id));
    }
}
