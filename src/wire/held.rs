//! The bytes of an unfinished frame, within the limit on an event's size.

use super::{Emit, Framing, send};
use crate::limits::EVENT_BYTES;

/// One huge event must not pin its memory for the rest of the stream.
const BYTES_KEPT: usize = 64 << 10;

#[derive(Default)]
pub struct Held {
    bytes: Vec<u8>,
    oversized: bool,
}

impl Held {
    /// Past the limit this drops the frame, says so once, and ignores the rest of it.
    pub fn push(&mut self, bytes: &[u8], emit: Emit) {
        if self.oversized {
            return;
        }
        if self.bytes.len() + bytes.len() > EVENT_BYTES {
            self.discard();
            return send(Framing::Oversized, b"", b"", b"", emit);
        }
        self.bytes.extend_from_slice(bytes);
    }

    /// Drops the frame, and ignores the rest of it.
    pub fn discard(&mut self) {
        *self = Self { bytes: Vec::new(), oversized: true };
    }

    /// `None` for a frame that was dropped.
    #[inline(always)]
    pub fn bytes(&self) -> Option<&[u8]> {
        if self.oversized { None } else { Some(&self.bytes) }
    }

    pub fn clear(&mut self) {
        if self.bytes.len() > BYTES_KEPT {
            self.bytes = Vec::new();
        }
        self.bytes.clear();
        self.oversized = false;
    }
}
