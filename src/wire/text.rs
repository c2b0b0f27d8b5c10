//! Plain text: each read is a frame, less a character that it leaves unfinished.

use super::{Emit, Framing, send};

pub struct Characters {
    held: Vec<u8>,
}

impl Characters {
    pub fn starting_with(head: &[u8]) -> Self {
        Self { held: head.to_vec() }
    }

    pub fn push(&mut self, bytes: &[u8], emit: Emit) {
        self.held.extend_from_slice(bytes);
        let (whole, unfinished) = self.held.split_at(self.held.len() - unfinished_bytes(&self.held));
        if !whole.is_empty() {
            send(Framing::Text, whole, b"", b"", emit);
        }
        self.held = unfinished.to_vec();
    }

    pub fn finish(&mut self, emit: Emit) {
        if !self.held.is_empty() {
            send(Framing::Text, &self.held, b"", b"", emit);
        }
    }
}

fn unfinished_bytes(bytes: &[u8]) -> usize {
    match bytes {
        [.., 0xC2..=0xF4] => 1,
        [.., 0xE0..=0xF4, 0x80..=0xBF] => 2,
        [.., 0xF0..=0xF4, 0x80..=0xBF, 0x80..=0xBF] => 3,
        _ => 0,
    }
}
