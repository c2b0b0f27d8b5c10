//! Which action was the Send behind each request, and which requests one Send set off.

use super::deadlines::{ACTION_TO_REQUEST, AT_ONCE, BETWEEN_REQUESTS, PATIENCE, SOON};
use super::turn::Clue;
pub use super::turn::{Member, Turn, TurnId};
use super::{ActionKind, Notice};
use crate::limits::TURNS;
use crate::screen::Drawing;
use crate::units::Millis;

/// What a request or a message of the page's has shown.
#[derive(Default, Clone, Copy)]
pub struct Sent {
    pub turn: Option<TurnId>,
    /// It holds the turn's question.
    pub has_question: bool,
}

#[derive(Default)]
pub struct Turns {
    /// The oldest first.
    list: Vec<Turn>,
    count: TurnId,
}

fn is_running(turn: &Turn, at: Millis) -> bool {
    turn.active_at(at).is_some_and(|active| at - active <= BETWEEN_REQUESTS)
}

/// Whether it has had no reply, and could still get one.
fn is_waiting(turn: &Turn, at: Millis, longest_wait: Millis) -> bool {
    let is_unused = turn.members().is_empty();
    (is_unused && turn.kind() == ActionKind::Declared)
        || (at - turn.at <= longest_wait && (is_unused || (turn.has_asked() && turn.reply().is_none())))
}

impl Turns {
    pub fn begin(&mut self, at: Millis, kind: ActionKind, question: String) -> TurnId {
        // An Enter that only made a new line, or a stray click, has had its chance.
        self.list.pop_if(|last| last.kind() == ActionKind::Click && !last.may_have_asked());
        if self.list.len() == TURNS {
            let unused = self.list.iter().position(|turn| turn.members().is_empty() && !turn.has_question());
            self.list.remove(unused.unwrap_or(0));
        }
        self.count += 1;
        self.list.push(Turn::new(self.count, at, kind, question));
        self.count
    }

    pub fn note_new_line(&mut self, at: Millis) {
        self.list.last_mut().into_iter().for_each(|turn| turn.note_new_line(at));
    }

    pub fn note_clue(&mut self, clue: Clue) {
        self.list.iter_mut().for_each(|turn| turn.note_clue(clue));
    }

    /// Gives the turn whose question the drawing shows, if it does.
    pub fn note_drawing(&mut self, drawing: &Drawing, is_aside: bool) -> Option<TurnId> {
        let mut asking = self.list.iter_mut().rev().filter(|turn| turn.reply().is_none());
        let echoed = asking.find_map(|turn| turn.note_drawing(drawing, is_aside).then_some(turn.id));
        if echoed.is_none() && !drawing.letters.is_empty() {
            self.list.last_mut().into_iter().for_each(|turn| turn.note_clue(Clue::TextWasDrawn));
        }
        echoed
    }

    pub fn get(&self, id: Option<TurnId>) -> Option<&Turn> {
        self.list.iter().rfind(|turn| Some(turn.id) == id)
    }

    pub fn get_mut(&mut self, id: Option<TurnId>) -> Option<&mut Turn> {
        self.list.iter_mut().rfind(|turn| Some(turn.id) == id)
    }

    /// The actions after `start`, up to `end`.
    pub fn between(&self, start: Millis, end: Millis) -> impl DoubleEndedIterator<Item = &Turn> {
        self.list.iter().filter(move |turn| turn.at > start && turn.at <= end)
    }

    /// Whether the user used a control after `start`, up to `end`.
    pub fn has_acted(&self, start: Millis, end: Millis) -> bool {
        self.between(start, end).any(Turn::used_a_control)
    }

    /// Finds the turn of a request or a message that the page sends, and notes what that shows about the turn.
    /// `text` is what it says, if it says anything.
    pub fn take_request(&mut self, at: Millis, text: Option<&str>, is_in_action: bool) -> Sent {
        let may_send = |turn: &Turn| {
            is_waiting(turn, at, ACTION_TO_REQUEST)
                || is_running(turn, at)
                || self.queued_until(turn, at).is_some()
        };
        let carried =
            text.and_then(|text| self.latest(at, &|turn| may_send(turn) && turn.is_carried_by(text)));
        let chosen = match carried {
            _ if is_in_action => self.latest(at, &|_| true),
            // A request holds the questions before it too, so a later click may be asking one of them again.
            Some(carried) if carried.is_answered() => self
                .latest(at, &|turn| {
                    let is_other_question = turn.is_delivered() || turn.kind() == ActionKind::Click;
                    turn.at > carried.at && is_waiting(turn, at, ACTION_TO_REQUEST) && !is_other_question
                })
                .or(Some(carried)),
            Some(carried) if carried.members().is_empty() => {
                let retry =
                    self.between(carried.at.max(at - AT_ONCE), at).rfind(|turn| turn.used_a_control());
                retry.filter(|_| carried.delivered_at().is_some()).or(Some(carried))
            }
            _ => self.by_time(at, ACTION_TO_REQUEST, &|turn| {
                carried.is_none_or(|carried| turn.id == carried.id || !turn.is_delivered())
            }),
        };
        let earlier = carried.filter(|carried| carried.delivered_at().is_some()).map(Turn::echo_places);
        let Some(turn) = self.get_mut(chosen.map(|turn| turn.id)) else { return Sent::default() };
        let has_question = earlier.is_some() || text.is_some_and(|text| turn.is_carried_by(text));
        earlier.into_iter().for_each(|echoes| turn.ask_again(echoes));
        if text.is_some() {
            turn.note_sent(at, has_question);
        }
        Sent { turn: Some(turn.id), has_question }
    }

    /// The turn of output that begins with no request of its own.
    pub fn of_output(&self, at: Millis) -> Option<&Turn> {
        self.by_time(at, PATIENCE, &Turn::may_have_asked)
    }

    fn latest(&self, at: Millis, test: &dyn Fn(&Turn) -> bool) -> Option<&Turn> {
        self.list.iter().rfind(|turn| turn.at <= at && test(turn))
    }

    /// Where nothing that was sent tells, what followed each action decides.
    fn by_time(&self, at: Millis, longest_wait: Millis, may_be: &dyn Fn(&Turn) -> bool) -> Option<&Turn> {
        let is_waiting = |turn: &Turn| may_be(turn) && is_waiting(turn, at, longest_wait);
        let is_running = |turn: &Turn| may_be(turn) && is_running(turn, at);
        let is_likely = |turn: &Turn| turn.kind() != ActionKind::Click || turn.is_delivered();
        let Some(last) = self.latest(at, &|turn| is_running(turn) || (is_waiting(turn) && is_likely(turn)))
        else {
            return self.latest(at, &is_waiting);
        };
        if last.has_asked() || !last.members().is_empty() {
            return Some(last);
        }
        // The last action may be a stray one, made while an earlier question was on its way.
        let earlier = self.latest(last.at, &|turn| {
            let has_just_stepped = turn.last_step_at().is_some_and(|step| at - step <= AT_ONCE);
            let is_better_question = turn.is_delivered() || (turn.has_question() && !last.has_question());
            let is_asking = match turn.members() {
                [] => is_waiting(turn) && (has_just_stepped || is_better_question),
                _ => is_running(turn) && (has_just_stepped || at - last.at > SOON) && !last.has_question(),
            };
            turn.id != last.id && !turn.is_answered() && is_asking
        });
        earlier.or(Some(last))
    }

    /// When the answer ended that a question had to wait for, if it was typed while that was coming.
    pub fn queued_until(&self, turn: &Turn, at: Millis) -> Option<Millis> {
        let earlier = self.list.iter().filter(|other| other.at < turn.at).flat_map(Turn::members);
        let ends = earlier.filter_map(|member| member.end).filter(|&end| end > turn.at && end <= at);
        ends.reduce(Millis::max).filter(|&end| at - end <= SOON)
    }

    pub fn followed_until(&self, now: Millis) -> Option<Millis> {
        self.list.iter().map(|turn| turn.followed_until(now)).reduce(Millis::max)
    }

    pub fn explanation_due_at(&self) -> Option<Millis> {
        self.list.iter().find_map(Turn::explanation_due_at)
    }

    /// Says why each question that is overdue has had no report.
    pub fn explain(&mut self, now: Millis) -> impl Iterator<Item = Notice> {
        let is_due = move |turn: &&mut Turn| turn.explanation_due_at().is_some_and(|due| due <= now);
        self.list.iter_mut().filter(is_due).map(Turn::explain)
    }

    pub fn is_question_in(&self, text: &str) -> bool {
        self.list.iter().any(|turn| turn.is_carried_by(text))
    }

    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// Keeps only those with a request in flight.
    pub fn keep_running(&mut self) {
        self.list.retain(|turn| turn.members().iter().any(|member| member.end.is_none()));
    }
}
