//! The answers that have yet to be reported or dropped.

use super::answer::{Answer, Carrier, Origin};
use super::turns::TurnId;
use super::{AnswerId, ChannelId};
use crate::limits::OPEN_STREAMS;
use crate::meter::Extractor;

#[derive(Default)]
pub struct Answers {
    /// In the order of their ids.
    list: Vec<Answer>,
    count: AnswerId,
}

impl Answers {
    pub fn begin(&mut self, origin: Origin, extractor: Option<Extractor>) -> &mut Answer {
        self.count += 1;
        let index = self.list.len();
        self.list.push(Answer::new(self.count, origin, extractor, index >= OPEN_STREAMS));
        &mut self.list[index]
    }

    pub fn get(&self, id: AnswerId) -> Option<&Answer> {
        self.list.get(self.find(id)?)
    }

    pub fn get_mut(&mut self, id: AnswerId) -> Option<&mut Answer> {
        self.find(id).map(|index| &mut self.list[index])
    }

    pub fn remove(&mut self, id: AnswerId) -> Option<Answer> {
        self.find(id).map(|index| self.list.remove(index))
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Answer> {
        self.list.iter()
    }

    pub fn iter_mut(&mut self) -> std::slice::IterMut<'_, Answer> {
        self.list.iter_mut()
    }

    pub fn ids(&self, test: &dyn Fn(&Answer) -> bool) -> Vec<AnswerId> {
        self.iter().filter(|answer| test(answer)).map(|answer| answer.id).collect()
    }

    pub fn of_turn(&self, turn: Option<TurnId>) -> impl Iterator<Item = &Answer> {
        self.iter().filter(move |answer| turn.is_some() && answer.origin().turn == turn)
    }

    /// The one that a channel's messages are going to.
    pub fn open_on(&self, channel: ChannelId) -> Option<&Answer> {
        self.iter().rfind(|answer| answer.origin().channel == Some(channel) && answer.end().is_none())
    }

    /// The one that is the channel's own response, until that is reported.
    pub fn response_of(&self, channel: ChannelId) -> Option<&Answer> {
        self.iter().rfind(|answer| {
            answer.origin().channel == Some(channel) && *answer.carrier() == Carrier::Response
        })
    }

    fn find(&self, id: AnswerId) -> Option<usize> {
        self.list.binary_search_by_key(&id, |answer| answer.id).ok()
    }
}
