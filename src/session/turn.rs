//! One action, and what has followed it. Most actions are no Send, and nothing does.

use super::conversation::Standing;
use super::deadlines::{ACTION_TO_REQUEST, BETWEEN_REQUESTS, PATIENCE, SOON};
use super::{ActionKind, AnswerId, ChannelId, Notice};
use crate::limits::TURN_REQUESTS;
use crate::screen::letters::{CONVINCING, contains, first, is_letter, letters};
use crate::screen::{Drawing, PlaceId, Places};
use crate::units::Millis;

/// The words of a question that are looked for in a request.
const WORDS_COMPARED: usize = 8;
/// The letters of a question that are looked for on the screen, and how many of a name or a time may stand beside it.
const LETTERS_COMPARED: usize = 48;

pub type TurnId = u32;

/// A model's request in a turn.
#[derive(Debug, Clone, Copy)]
pub struct Member {
    pub answer: AnswerId,
    pub channel: Option<ChannelId>,
    pub start: Millis,
    pub end: Option<Millis>,
    pub has_output: bool,
    pub has_tool_calls: bool,
    /// It failed or was stopped.
    pub is_unfinished: bool,
    /// It was read from the screen alone.
    pub is_screens: bool,
}

/// What is remembered of a turn's reply once it has been reported.
#[derive(Debug, Clone, Copy)]
pub struct Reply {
    pub member: Member,
    pub standing: Standing,
    pub has_headline: bool,
}

/// Why a Send may have had no report, the gravest last.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Clue {
    Nothing,
    MessagesCame,
    TextWasDrawn,
    /// What grew on the screen may have come from an ignored URL.
    IgnoredTraffic,
    /// What grew on the screen came from a source that was under way before the Send.
    EarlierText,
}

pub struct Turn {
    pub id: TurnId,
    pub at: Millis,
    kind: ActionKind,
    /// What the user had typed, or the label that they clicked.
    question: String,
    /// The start of its letters.
    opening: Vec<u8>,
    members: Vec<Member>,
    reply: Option<Reply>,
    /// The places that have shown the question.
    echoes: Vec<PlaceId>,
    /// When the question last left the screen.
    echo_gone_at: Option<Millis>,
    /// When the question went out in a request or a message.
    delivered_at: Option<Millis>,
    /// When the page first sent anything at all after the action.
    first_sent_at: Option<Millis>,
    /// When the latest of its requests ended, a model's or any other.
    last_step_at: Option<Millis>,
    clue: Clue,
    is_explained: bool,
}

impl Turn {
    pub(super) fn new(id: TurnId, at: Millis, kind: ActionKind, question: String) -> Self {
        let opening = first(&letters(&question), LETTERS_COMPARED).to_vec();
        let (members, reply, echoes, echo_gone_at, delivered_at, first_sent_at, last_step_at) =
            Default::default();
        let (clue, is_explained) = (Clue::Nothing, false);
        Self {
            id,
            at,
            kind,
            question,
            opening,
            members,
            reply,
            echoes,
            echo_gone_at,
            delivered_at,
            first_sent_at,
            last_step_at,
            clue,
            is_explained,
        }
    }

    pub fn kind(&self) -> ActionKind {
        self.kind
    }

    pub fn used_a_control(&self) -> bool {
        matches!(self.kind, ActionKind::Control | ActionKind::Suggestion)
    }

    /// Whether it had a question: typed and sent by a control, or else seen to go out or to be shown.
    pub fn has_question(&self) -> bool {
        self.is_delivered() || (self.kind == ActionKind::Control && !self.question.is_empty())
    }

    pub fn is_delivered(&self) -> bool {
        self.delivered_at.is_some() || !self.echoes.is_empty()
    }

    /// Whether it is surely a Send.
    pub fn has_asked(&self) -> bool {
        self.is_delivered() || self.kind == ActionKind::Declared
    }

    /// Whether an answer could be its own.
    pub fn may_have_asked(&self) -> bool {
        self.has_asked() || self.has_question() || self.first_sent_at.is_some() || !self.members.is_empty()
    }

    /// Whether a request has ended without asking for a tool.
    pub fn is_answered(&self) -> bool {
        self.members.iter().any(|member| member.end.is_some() && !member.has_tool_calls)
    }

    /// Words are compared one by one, since a body escapes what lies between them. A label of one word, such as
    /// "Stop", names a command.
    pub fn is_carried_by(&self, body: &str) -> bool {
        let words =
            || self.question.split(|c| !is_letter(c)).filter(|word| !word.is_empty()).take(WORDS_COMPARED);
        let is_label = self.kind == ActionKind::Suggestion && self.question.is_ascii();
        words().count() > usize::from(is_label)
            && words().all(|word| contains(body.as_bytes(), word.as_bytes()))
    }

    pub fn delivered_at(&self) -> Option<Millis> {
        self.delivered_at
    }

    pub fn first_sent_at(&self) -> Option<Millis> {
        self.first_sent_at
    }

    /// When its question was asked, for an answer that has no request of its own.
    pub fn asked_at(&self) -> Millis {
        self.delivered_at.or(self.first_sent_at).unwrap_or(self.at)
    }

    pub(super) fn note_sent(&mut self, at: Millis, has_question: bool) {
        self.first_sent_at.get_or_insert(at);
        self.delivered_at = self.delivered_at.or(has_question.then_some(at));
    }

    /// An Enter that made a new line is no Send, unless the page sends the question all the same.
    pub(super) fn note_new_line(&mut self, at: Millis) {
        if at - self.at <= SOON && self.members.is_empty() && self.kind == ActionKind::Control {
            self.kind = ActionKind::Click;
        }
    }

    pub fn note_step(&mut self, at: Millis) {
        self.last_step_at = Some(at);
    }

    pub(super) fn last_step_at(&self) -> Option<Millis> {
        self.last_step_at
    }

    /// Says whether the drawing shows the question.
    pub(super) fn note_drawing(&mut self, drawing: &Drawing, is_aside: bool) -> bool {
        if contains(&drawing.removed, &self.opening) && !contains(&drawing.letters, &self.opening) {
            self.echo_gone_at = Some(drawing.at);
        }
        let (shown, opening) = (&drawing.letters, &self.opening);
        let is_whole = opening.len() >= CONVINCING || shown.starts_with(opening) || shown.ends_with(opening);
        let is_echo = contains(shown, opening)
            && is_whole
            && (opening.len() == LETTERS_COMPARED || shown.len() <= opening.len() + LETTERS_COMPARED)
            // A button is drawn again with its own label.
            && !(is_aside && self.kind == ActionKind::Suggestion)
            && !self.members.iter().any(|member| member.has_output && !self.echoes.is_empty());
        if is_echo && self.echoes.len() < WORDS_COMPARED {
            self.echoes.push(drawing.place);
        }
        is_echo
    }

    /// The places that show the user's message. A list of chats may show it too, until it has a title.
    pub fn echoes<'a>(&'a self, places: &'a Places) -> impl Iterator<Item = PlaceId> {
        let is_there = |id: &PlaceId| contains(places.letters(*id), &self.opening);
        let is_any_there = self.echoes.iter().any(is_there);
        self.echoes
            .iter()
            .copied()
            .filter(move |id| if is_any_there { is_there(id) } else { places.knows(*id) })
    }

    pub(super) fn echo_places(&self) -> Vec<PlaceId> {
        self.echoes.clone()
    }

    /// A question that is asked again stays where it was shown.
    pub(super) fn ask_again(&mut self, echoes: Vec<PlaceId>) {
        if self.echoes.is_empty() {
            self.echoes = echoes;
        }
    }

    pub fn echo_gone_at(&self) -> Option<Millis> {
        self.echo_gone_at
    }

    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Adds a member or brings it up to date. Says whether there was room.
    pub fn join(&mut self, member: Member) -> bool {
        match self.members.iter().rposition(|known| known.answer == member.answer) {
            Some(index) => self.members[index] = member,
            None if self.members.len() < TURN_REQUESTS => self.members.push(member),
            None => return false,
        }
        true
    }

    pub fn leave(&mut self, answer: AnswerId) {
        self.members.retain(|member| member.answer != answer);
    }

    pub fn reply(&self) -> Option<Reply> {
        self.reply
    }

    pub fn note_reply(&mut self, reply: Reply) {
        let has_headline = reply.has_headline || self.reply.is_some_and(|earlier| earlier.has_headline);
        self.reply = Some(Reply { has_headline, ..reply });
    }

    /// When its model requests were last at work, which is `now` while one is in flight.
    pub(super) fn active_at(&self, now: Millis) -> Option<Millis> {
        self.members.iter().map(|member| member.end.unwrap_or(now)).reduce(Millis::max)
    }

    /// Until when the screen and the channels are of use to it.
    pub(super) fn followed_until(&self, now: Millis) -> Millis {
        match self.active_at(now) {
            Some(active) if self.reply.is_some() && self.is_answered() => active + ACTION_TO_REQUEST,
            Some(active) => (active + BETWEEN_REQUESTS).max(self.at + PATIENCE),
            None if self.has_question() || self.has_asked() => self.at + PATIENCE,
            None if self.first_sent_at.is_some() => self.at + BETWEEN_REQUESTS,
            None => self.at + ACTION_TO_REQUEST,
        }
    }

    /// Whether text that grows on the screen has another source: it is then an answer's reasoning, or the page's
    /// version of an answer, or nobody's answer.
    pub fn explains_growth(&self) -> bool {
        self.clue >= Clue::IgnoredTraffic
            || self.members.iter().any(|member| member.has_output && !member.is_screens)
    }

    pub fn note_clue(&mut self, clue: Clue) {
        if clue > self.clue {
            self.clue = clue;
        }
    }

    /// When it is time to say why a question has had no report.
    pub(super) fn explanation_due_at(&self) -> Option<Millis> {
        (self.has_question() && self.members.is_empty() && !self.is_explained)
            .then_some(self.at + ACTION_TO_REQUEST)
    }

    pub(super) fn explain(&mut self) -> Notice {
        self.is_explained = true;
        match self.clue {
            Clue::Nothing => Notice::NothingHappened,
            Clue::MessagesCame => Notice::NothingShown,
            Clue::TextWasDrawn | Clue::EarlierText => Notice::NothingGrew,
            Clue::IgnoredTraffic => Notice::Ignored,
        }
    }
}
