//! What is known about a request from outside its bytes. Times are counted from the request.

use super::{Connection, MainThread, Thresholds};
use crate::report::{Role, VisibleUnavailable};
use crate::screen::Span;
use crate::units::Millis;

/// A request's place in its turn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub index: u32,
    pub action: Millis,
    pub first_request: Millis,
    pub role: Option<Role>,
    /// Its text is the first of the reply.
    pub has_headline: bool,
}

/// What the user saw of an answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Shown {
    pub first: Millis,
    /// `None` where the end was not seen.
    pub last: Option<Millis>,
    pub spans: Vec<Span>,
    /// The user watched until this time.
    pub until: Millis,
    pub flickers: u32,
    pub layout_shift: Option<f64>,
    pub offscreen: Millis,
    pub input_delay: Option<Millis>,
    /// The browser says when the page's work holds the thread.
    pub is_work_reported: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Sight {
    Seen(Shown),
    Unseen(VisibleUnavailable),
}

/// The default is a stream with no page around it.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub thresholds: Thresholds,
    pub place: Option<Place>,
    pub sight: Sight,
    pub main_thread: MainThread,
    pub connection: Connection,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            thresholds: Thresholds::default(),
            place: None,
            sight: Sight::Unseen(VisibleUnavailable::NoPage),
            main_thread: MainThread::default(),
            connection: Connection::default(),
        }
    }
}

impl Surroundings {
    pub fn shown(&self) -> Option<&Shown> {
        match &self.sight {
            Sight::Seen(shown) => Some(shown),
            Sight::Unseen(_) => None,
        }
    }

    pub fn first_visible(&self) -> Option<Millis> {
        Some(self.shown()?.first)
    }

    /// The headline, for the one request of a turn that has it.
    pub fn visible_latency(&self) -> Option<Millis> {
        let first = self.first_visible()?;
        match self.place {
            Some(place) => place.has_headline.then(|| (first - place.action).rounded()),
            None => Some(first),
        }
    }
}
