//! Gives each answer of a turn its role, and the reply the headline.

use super::answer::{Answer, Carrier};
use super::conversation::Standing;
use super::deadlines::{PATIENCE, SOON};
use super::scene::Scene;
use super::turn::Reply;
use crate::report::Role;
use crate::units::Millis;

/// An answer's role as things stand.
#[derive(Default, Clone, Copy)]
pub struct Casting {
    pub role: Option<Role>,
    pub has_headline: bool,
    /// What the turn must remember, if this is a reply that was shown.
    pub reply: Option<Reply>,
}

/// Where an answer was shown, and when it was first in view.
type Shown = (Standing, Option<Millis>);

fn shown(scene: &Scene, answer: &Answer) -> Option<Shown> {
    let showing = scene.showing(answer)?;
    let (standing, text) = (scene.conversation(answer).standing(showing.home()), answer.meter().answer());
    // A title may be a few of the reply's words. The place is the reply's, which explains more of it.
    let explains_more = |rival: &Answer| {
        let theirs = rival.meter().answer();
        theirs.len() > text.len()
            && theirs.contains(text)
            && scene.showing(rival).is_some_and(|theirs| theirs.home() == showing.home())
    };
    (!rivals(scene, answer).any(explains_more))
        .then(|| (standing, showing.first_in_view(text, &scene.places)))
}

fn rivals<'a>(scene: &'a Scene, answer: &'a Answer) -> impl Iterator<Item = &'a Answer> {
    scene.answers.of_turn(answer.origin().turn).filter(|other| other.id != answer.id && other.is_expected())
}

/// The rival with a better claim: a better place, or one as good in which it was seen sooner.
fn leading_rival(scene: &Scene, answer: &Answer, ours: Option<Shown>) -> Option<Reply> {
    rivals(scene, answer).find_map(|rival| {
        let (standing, seen) = shown(scene, rival).filter(|(standing, _)| standing.is_in_content())?;
        let is_sooner =
            |own: Option<Millis>| seen.is_some() && (own.is_none() || (seen, rival.id) < (own, answer.id));
        let leads = ours.is_none_or(|(own, own_seen)| {
            own.is_below(standing) || (!standing.is_below(own) && is_sooner(own_seen))
        });
        leads.then_some(Reply { member: rival.member(), standing, has_headline: true })
    })
}

pub fn cast(scene: &Scene, answer: &Answer) -> Casting {
    let Some(turn) = scene.turn(answer) else { return Casting::default() };
    let (member, ours) = (answer.member(), shown(scene, answer));
    let rival = leading_rival(scene, answer, ours);
    let reply = turn.reply().or(rival);
    let others = || turn.members().iter().filter(|other| other.answer != answer.id);
    // A tool round or a broken stream leaves the rest of the reply to the next request.
    let is_left_open = |reply: Reply| reply.member.has_tool_calls || reply.member.is_unfinished;
    let role = match (ours, reply) {
        (Some((standing, _)), _) if !standing.is_in_content() => Some(Role::Aside),
        (Some((standing, _)), Some(reply)) if standing.is_below(reply.standing) => Some(Role::Aside),
        (Some(_), Some(reply)) => (is_left_open(reply)
            || reply.member.end.is_none_or(|end| member.start < end))
        .then_some(Role::Reply),
        // The user gave up on the reply, or it failed, and this is what the page did meanwhile.
        (Some((standing, _)), None)
            if standing.is_doubtful()
                && others().any(|other| other.is_unfinished && other.end > Some(member.start)) =>
        {
            Some(Role::Aside)
        }
        (Some((standing, _)), None) if standing.is_outside() && is_asked_elsewhere(scene, answer) => {
            Some(Role::Aside)
        }
        (Some(_), None) => Some(Role::Reply),
        (None, _) if member.has_tool_calls && !member.is_unfinished && member.end.is_some() => {
            Some(Role::Step)
        }
        (None, Some(reply)) if member.end.is_some_and(|end| end <= reply.member.start) => Some(Role::Step),
        (None, Some(reply)) if is_left_open(reply) => Some(Role::Reply),
        (None, Some(_)) => Some(Role::Aside),
        (None, None) => {
            (member.is_unfinished || others().all(|other| other.has_tool_calls)).then_some(Role::Reply)
        }
    };
    let is_reply = role == Some(Role::Reply);
    let has_headline = is_reply && rival.is_none() && reply.is_none_or(|reply| !reply.has_headline);
    // A reply that the user did not wait for has no sample, and leaves none to what follows it.
    let note = |(standing, seen): Shown| Reply {
        member,
        standing,
        has_headline: has_headline && (seen.is_some() || scene.page.is_hidden()),
    };
    Casting { role, has_headline, reply: ours.filter(|_| is_reply).map(note) }
}

/// Whether the question also went out in another way, and a channel may yet bring an answer in a format of its own.
fn is_asked_elsewhere(scene: &Scene, answer: &Answer) -> bool {
    let origin = answer.origin();
    let others = || scene.channels.iter().filter(|channel| Some(channel.id) != origin.channel);
    let is_coming = others().any(|channel| !channel.has_ended())
        || scene.answers.of_turn(origin.turn).any(Answer::is_searching);
    is_coming && others().any(|channel| channel.has_asked_in(origin.turn))
}

/// Whether another of the turn's answers may yet change this one's role. There is no deadline, since a title must
/// not take the place of a reply that is slow.
pub fn awaits_rival(scene: &Scene, answer: &Answer, now: Millis) -> bool {
    let (Some(turn), Some(end)) = (scene.turn(answer), answer.end()) else { return false };
    let ours = shown(scene, answer);
    let is_decided = turn.reply().is_some() || leading_rival(scene, answer, ours).is_some();
    let may_show = |rival: &&Answer| {
        let is_coming = rival.end().is_none() || (rival.text_began_at().is_some() && !rival.is_settled());
        is_coming && shown(scene, rival).is_none() && *rival.carrier() != Carrier::Screen
    };
    let mut awaited = rivals(scene, answer).filter(may_show);
    match ours {
        _ if is_decided || scene.page.is_hidden() => false,
        None => {
            !answer.meter().has_tool_calls() && answer.text_began_at().is_some() && awaited.next().is_some()
        }
        Some((standing, _)) if !standing.is_in_content() || standing.is_sure() => false,
        // The reply's request may not have begun yet.
        Some((standing, _)) if standing.is_doubtful() => {
            now - end.at < SOON
                || awaited.next().is_some()
                || (!standing.is_known() && now - end.at < PATIENCE && is_asked_elsewhere(scene, answer))
        }
        Some((_, seen)) => awaited.any(|rival| Some(rival.origin().started_at) < seen),
    }
}
