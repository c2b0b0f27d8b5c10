//! Where a place stands to the user's message, which is all that shows where the conversation is.

use super::turns::Turn;
use crate::screen::{PlaceId, Places};

/// The greater is the likelier to be the reply's.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Standing {
    /// It is in no sidebar, header or button, unless the message is too.
    is_in_content: bool,
    /// Most of the elements around the message are around it too.
    is_near: bool,
    follows_message: bool,
    /// All of them are.
    is_beside_message: bool,
    /// The message was seen, so the rest is more than a guess.
    is_known: bool,
}

impl Standing {
    /// It is known to lie outside the conversation.
    pub fn is_outside(self) -> bool {
        self.is_known && !(self.is_in_content && (self.is_near || self.follows_message))
    }

    /// Other text may have a better claim to be the reply.
    pub fn is_doubtful(self) -> bool {
        !(self.is_in_content && self.is_near && self.follows_message)
    }

    /// No text could have a better one.
    pub fn is_sure(self) -> bool {
        !self.is_doubtful() && self.is_beside_message
    }

    pub fn is_known(self) -> bool {
        self.is_known
    }

    pub fn is_in_content(self) -> bool {
        self.is_in_content || !self.is_known
    }

    pub fn better(self, other: Self) -> Self {
        if other > self { other } else { self }
    }

    /// Whether the other is clearly likelier. A long text between the message and a place hides that it follows.
    pub fn is_below(self, other: Self) -> bool {
        let likelihood = |standing: Self| Self { follows_message: true, ..standing };
        likelihood(self) < likelihood(other)
    }
}

pub struct Conversation<'a> {
    pub places: &'a Places,
    pub turn: Option<&'a Turn>,
}

impl Conversation<'_> {
    pub fn standing(&self, place: PlaceId) -> Standing {
        let ours = self.places.position(place);
        let beside = |message: PlaceId| {
            let theirs = self.places.position(message);
            let shared = ours.shared_with(theirs);
            Standing {
                is_in_content: !ours.is_aside || theirs.is_aside,
                is_near: shared * 2 > theirs.ancestors.len(),
                follows_message: self.places.follows(place, message),
                is_beside_message: shared == theirs.ancestors.len(),
                is_known: true,
            }
        };
        let echoes = || self.turn.into_iter().flat_map(|turn| turn.echoes(self.places));
        // A sidebar may show the message too, as the chat's first title.
        let is_any_in_content = echoes().any(|echo| !self.places.position(echo).is_aside);
        let messages = echoes().filter(|&echo| !is_any_in_content || !self.places.position(echo).is_aside);
        messages.map(beside).reduce(Standing::better).unwrap_or(Standing {
            is_in_content: !ours.is_aside,
            is_near: true,
            follows_message: true,
            is_beside_message: false,
            is_known: false,
        })
    }
}
