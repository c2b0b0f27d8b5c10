//! The tool calls that a stream has begun, so that each is counted once and its arguments are too.

use crate::wire::scan::digest;

/// Far more than a model opens at once. Past it the oldest is forgotten, which keeps lookups quick.
const REMEMBERED: usize = 256;

#[derive(Default, Clone, Copy)]
pub struct Call {
    key: u64,
    /// The provider runs it, so it is neither counted nor output.
    pub by_provider: bool,
    pub has_arguments: bool,
}

#[derive(Default)]
pub struct ToolCalls {
    ring: Vec<Call>,
    begun: usize,
}

impl ToolCalls {
    /// The latest call that was begun under this id.
    pub fn find(&mut self, id: &str) -> Option<&mut Call> {
        let key = digest(0, id.as_bytes());
        self.ring.iter_mut().rev().find(|call| call.key == key)
    }

    /// Begins a call, in place of any earlier one with its id.
    pub fn begin(&mut self, id: &str, by_provider: bool) {
        let call = Call { key: digest(0, id.as_bytes()), by_provider, has_arguments: false };
        if let Some(earlier) = self.find(id) {
            return *earlier = call;
        }
        match self.ring.get_mut(self.begun % REMEMBERED) {
            Some(oldest) => *oldest = call,
            None => self.ring.push(call),
        }
        self.begun = self.begun.wrapping_add(1);
    }

    /// Forgets a call, since some servers give the next one the same id.
    pub fn end(&mut self, id: &str) {
        if let Some(call) = self.find(id) {
            call.key = !call.key;
        }
    }
}
