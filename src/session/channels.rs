//! A channel is anything that carries bytes: one response, a standing stream, a socket or a poll.

use super::house_socket::HouseSocket;
use super::privacy::without_query;
use super::turns::TurnId;
use super::{ChannelId, Headers, Opening};
use crate::dialect::Replay;
use crate::limits::ENDED_CHANNELS;
use crate::meter::Interest;
use crate::report::Transport;
use crate::units::Millis;
use std::cell::Cell;
use std::rc::Rc;

pub struct Channel {
    pub id: ChannelId,
    pub opened_at: Millis,
    pub opening: Opening,
    /// The turn in which the page opened it.
    pub turn: Option<TurnId>,
    /// Set by the page's `extract`, in the middle of a read.
    pub is_declared_aborted: Rc<Cell<bool>>,
    headers: Option<(Millis, Headers)>,
    house: Option<HouseSocket>,
    /// The turn whose question last went out on it.
    asked_in: Option<TurnId>,
    has_had_answer: bool,
    has_spoken: bool,
    replay: Option<Replay>,
    interrupted_at: Option<Millis>,
    has_ended: bool,
}

impl Channel {
    pub fn new(id: ChannelId, opened_at: Millis, opening: Opening, turn: Option<TurnId>) -> Self {
        let is_house = opening.transport == Transport::Websocket
            && opening.interest == Interest::Requested
            && opening.settings.has_extract;
        Self {
            id,
            opened_at,
            opening,
            turn,
            is_declared_aborted: Rc::default(),
            headers: None,
            house: is_house.then(HouseSocket::default),
            asked_in: None,
            has_had_answer: false,
            has_spoken: false,
            replay: None,
            interrupted_at: None,
            has_ended: false,
        }
    }

    /// Its URL without the query.
    pub fn route(&self) -> &str {
        without_query(&self.opening.url)
    }

    pub fn is_socket(&self) -> bool {
        self.opening.transport == Transport::Websocket
    }

    /// Whether it is a request, recorded from its start, whose response has yet to be taken for an answer.
    pub fn awaits_response(&self) -> bool {
        !self.is_socket() && !self.opening.is_standing && !self.has_had_answer
    }

    pub fn note_answer(&mut self) {
        self.has_had_answer = true;
    }

    /// A spoken question has no Send that would have the socket recorded again, so it is kept.
    pub fn note_speech(&mut self) {
        self.has_spoken = true;
    }

    pub fn note_question(&mut self, turn: Option<TurnId>) {
        self.asked_in = turn.or(self.asked_in);
    }

    pub fn has_asked_in(&self, turn: Option<TurnId>) -> bool {
        turn.is_some() && self.asked_in == turn
    }

    pub fn headers(&self) -> Option<&(Millis, Headers)> {
        self.headers.as_ref()
    }

    pub fn set_headers(&mut self, at: Millis, headers: Headers) {
        self.headers = Some((at, headers));
    }

    pub fn house(&mut self) -> Option<&mut HouseSocket> {
        self.house.as_mut()
    }

    /// Takes an event, and says whether it is one that a server sends again after a reconnection.
    pub fn is_replayed(&mut self, id: &str, data: &str) -> bool {
        self.interrupted_at = None;
        !id.is_empty() && self.replay.get_or_insert_default().repeats(id, data)
    }

    /// Says whether the answer can go on, which it does only where its events have ids.
    pub fn interrupt(&mut self, at: Millis) -> bool {
        self.interrupted_at.get_or_insert(at);
        self.replay.is_some()
    }

    pub fn interrupted_at(&self) -> Option<Millis> {
        self.interrupted_at
    }

    pub fn end(&mut self) {
        self.has_ended = true;
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }
}

/// In the order of their ids.
#[derive(Default)]
pub struct Channels(Vec<Channel>);

impl Channels {
    pub fn add(&mut self, channel: Channel) {
        if self.0.last().is_none_or(|last| last.id < channel.id) {
            self.0.push(channel);
        }
    }

    pub fn get(&self, id: Option<ChannelId>) -> Option<&Channel> {
        self.0.get(self.find(id?)?)
    }

    pub fn get_mut(&mut self, id: ChannelId) -> Option<&mut Channel> {
        self.find(id).map(|index| &mut self.0[index])
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Channel> {
        self.0.iter()
    }

    /// What a page that was closed still hears of its responses is of answers that have been reported.
    pub fn end_requests(&mut self) {
        self.0.iter_mut().filter(|channel| channel.has_had_answer).for_each(Channel::end);
    }

    pub fn remove(&mut self, id: ChannelId) {
        self.0.retain(|channel| channel.id != id);
    }

    /// Forgets those that are of no more use, and gives their ids.
    pub fn release(&mut self, is_following: bool, is_in_use: impl Fn(ChannelId) -> bool) -> Vec<ChannelId> {
        let mut excess =
            self.0.iter().filter(|channel| channel.has_ended).count().saturating_sub(ENDED_CHANNELS);
        let mut released = Vec::new();
        self.0.retain(|channel| {
            // A request that has no headers yet may still be a stream.
            let is_awaited = channel.awaits_response() && channel.headers.is_none();
            let is_spare = match channel.has_ended {
                true => !is_following || excess > 0,
                false => !is_following && channel.house.is_none() && !channel.has_spoken && !is_awaited,
            };
            let is_released = is_spare && !is_in_use(channel.id);
            if is_released {
                excess = excess.saturating_sub(1);
                released.push(channel.id);
            }
            !is_released
        });
        released
    }

    fn find(&self, id: ChannelId) -> Option<usize> {
        self.0.binary_search_by_key(&id, |channel| channel.id).ok()
    }
}
