//! Unpacks the vocabulary that `build/vocabulary.rs` packed, a few tokens at a time.

use rustc_hash::{FxBuildHasher, FxHashMap};
use tiktoken_rs::Rank;

static PLANES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/merges"));
const SINGLE_BYTES: usize = 256;
const LONGEST_TOKEN: usize = 128;
const TOKENS_A_STEP: usize = 1024;

pub type Ranks = FxHashMap<Vec<u8>, Rank>;

pub struct Vocabulary {
    pub ranks: Ranks,
    /// The tokens so far, end to end, and where each starts. Only unpacking needs them.
    spellings: Vec<u8>,
    starts: Vec<usize>,
}

fn token_count() -> usize {
    PLANES.len() / 6
}

fn read_rank(first_plane: usize, token: usize) -> usize {
    (0..3).map(|byte| usize::from(PLANES[(first_plane + byte) * token_count() + token]) << (8 * byte)).sum()
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            ranks: Ranks::with_capacity_and_hasher(token_count(), FxBuildHasher),
            spellings: PLANES[..SINGLE_BYTES].to_vec(),
            starts: (0..=SINGLE_BYTES).collect(),
        }
    }
}

impl Vocabulary {
    pub fn is_complete(&self) -> bool {
        self.ranks.len() == token_count()
    }

    #[inline]
    pub fn is_token(&self, bytes: &[u8]) -> bool {
        bytes.len() == 1 || (bytes.len() <= LONGEST_TOKEN && self.ranks.contains_key(bytes))
    }

    pub fn unpack_more(&mut self) {
        for rank in (self.ranks.len()..token_count()).take(TOKENS_A_STEP) {
            if rank >= SINGLE_BYTES {
                for half in [read_rank(0, rank), read_rank(3, rank)] {
                    self.spellings.extend_from_within(self.starts[half]..self.starts[half + 1]);
                }
                self.starts.push(self.spellings.len());
            }
            let token = &self.spellings[self.starts[rank]..self.starts[rank + 1]];
            self.ranks.insert(token.to_vec(), rank as Rank);
        }
        if self.is_complete() {
            self.spellings = Vec::new();
            self.starts = Vec::new();
        }
    }
}
