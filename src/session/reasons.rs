//! What spoke for an answer's Send and for its place, so that a developer can check the session's choices.

use super::ActionKind;
use super::answer::Answer;
use super::scene::Scene;
use serde::Serialize;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct Reasons {
    pub send: Option<SendReason>,
    pub place: Option<PlaceReason>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum SendReason {
    Declared,
    QuestionSent,
    QuestionShown,
    LastAction,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub enum PlaceReason {
    InConversation,
    OutsideConversation,
    /// The user's message was not seen, so nothing says where the conversation is.
    FirstToShow,
}

pub fn reasons(scene: &Scene, answer: &Answer) -> Reasons {
    let send = scene.turn(answer).map(|turn| match turn.delivered_at() {
        _ if turn.kind() == ActionKind::Declared => SendReason::Declared,
        Some(_) => SendReason::QuestionSent,
        None if turn.is_delivered() => SendReason::QuestionShown,
        None => SendReason::LastAction,
    });
    let place =
        scene.showing(answer).map(|showing| match scene.conversation(answer).standing(showing.home()) {
            standing if standing.is_outside() => PlaceReason::OutsideConversation,
            standing if standing.is_known() => PlaceReason::InConversation,
            _ => PlaceReason::FirstToShow,
        });
    Reasons { send, place }
}
