//! The time in which a stream stays open while tools run, and the model's wait for its next token after them.

use super::scales::SILENCE;
use crate::report::Interval;
use crate::units::Millis;

#[derive(Default)]
pub struct Waits {
    /// From a whole call to its result, or to the next output where no result is sent.
    pub for_tools: Vec<Interval>,
    /// From a tool's result to the next output or call.
    pub for_model: Vec<Interval>,
    since: Option<Millis>,
    /// Of the latest result. Tools that run side by side have several.
    answered_at: Option<Millis>,
}

impl Waits {
    pub fn is_for_tool(&self) -> bool {
        self.since.is_some() && self.answered_at.is_none()
    }

    pub fn begin(&mut self, at: Millis) {
        if self.answered_at.is_some() {
            self.end(at, false);
        }
        self.since.get_or_insert(at);
    }

    pub fn result(&mut self, at: Millis, last_output: Option<Millis>) {
        let busy_until = self.for_tools.last().map(|wait| wait.end()).into_iter().chain(last_output);
        let busy_until = busy_until.chain(self.for_model.last().map(|wait| wait.end())).reduce(Millis::max);
        // A tool that is announced together with its result ran in the silence before.
        if self.since.is_none_or(|since| since == at) {
            self.since = busy_until.or(Some(at));
        }
        self.answered_at = Some(at);
    }

    pub fn end(&mut self, at: Millis, is_at_call: bool) {
        let Some(since) = self.since.take() else { return };
        let answered_at = self.answered_at.take();
        // Calls made side by side follow each other at once, and no tool runs in between.
        let shortest = if is_at_call && answered_at.is_none() { SILENCE } else { Millis::ZERO };
        let answered_at = answered_at.unwrap_or(at).min(at);
        if answered_at - since > shortest {
            self.for_tools.push(Interval::between(since, answered_at));
        }
        if at > answered_at {
            self.for_model.push(Interval::between(answered_at, at));
        }
    }

    /// The stream ended. A wait with no result is then the page's own to run, and no part of this request.
    pub fn close(&mut self) {
        if let Some(at) = self.answered_at {
            self.end(at, false);
        }
    }
}
