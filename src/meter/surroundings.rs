//! What is known about a request from outside its bytes.

use super::turn::Place;
use super::{MainThread, ResourceTiming, Thresholds};
use crate::report::{Network, VisibleUnavailable};
use crate::units::Millis;

/// What was seen of the answer on screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Sight {
    Seen { first: Millis },
    Unseen(VisibleUnavailable),
}

/// The default is a stream with no page around it.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub thresholds: Thresholds,
    pub place: Option<Place>,
    pub sight: Sight,
    pub main_thread: MainThread,
    pub resource: ResourceTiming,
    /// The parts that need no computing; `resource` fills in the rest.
    pub network: Network,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            thresholds: Thresholds::default(),
            place: None,
            sight: Sight::Unseen(VisibleUnavailable::NoPage),
            main_thread: MainThread::default(),
            resource: ResourceTiming::default(),
            network: Network::default(),
        }
    }
}

impl Surroundings {
    pub fn first_visible(&self) -> Option<Millis> {
        match self.sight {
            Sight::Seen { first } => Some(first),
            Sight::Unseen(_) => None,
        }
    }

    /// The headline, for the one request of a turn that showed text first.
    pub fn visible_latency(&self) -> Option<Millis> {
        let first = self.first_visible()?;
        match self.place {
            Some(place) => place.shows_first.then(|| (first - place.action).rounded()),
            None => Some(first),
        }
    }
}
