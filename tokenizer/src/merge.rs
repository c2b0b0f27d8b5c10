//! Byte-pair merging, by tiktoken-rs, with a bounded memory of recent results.

use crate::vocabulary::Ranks;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

const SLOTS: usize = 1 << 15;
const STORE_BYTES: usize = 1 << 20;

/// Where a result lies in the store: the bytes that were merged, then the length of each token.
#[derive(Clone, Copy, Default)]
struct Slot {
    start: u32,
    bytes: u32,
    tokens: u32,
}

pub struct Merger {
    slots: Vec<Slot>,
    store: Vec<u8>,
}

impl Default for Merger {
    fn default() -> Self {
        Self { slots: vec![Slot::default(); SLOTS], store: Vec::with_capacity(STORE_BYTES) }
    }
}

impl Merger {
    /// The length of each token that two or more bytes merge into. The longest token has 128 bytes.
    pub fn token_lengths(&mut self, bytes: &[u8], ranks: &Ranks) -> &[u8] {
        let number = FxBuildHasher.hash_one(bytes) as usize % SLOTS;
        let known = self.slots[number];
        if self.store[known.start as usize..][..known.bytes as usize] != *bytes {
            self.slots[number] = self.merge(bytes, ranks);
        }
        let slot = self.slots[number];
        &self.store[(slot.start + slot.bytes) as usize..][..slot.tokens as usize]
    }

    fn merge(&mut self, bytes: &[u8], ranks: &Ranks) -> Slot {
        if self.store.len() + 2 * bytes.len() > STORE_BYTES {
            self.store.clear();
            self.slots.fill(Slot::default());
        }
        let start = self.store.len() as u32;
        let tokens = tiktoken_rs::byte_pair_split(bytes, ranks);
        self.store.extend_from_slice(bytes);
        self.store.extend(tokens.iter().map(|token| token.len() as u8));
        Slot { start, bytes: bytes.len() as u32, tokens: tokens.len() as u32 }
    }
}
