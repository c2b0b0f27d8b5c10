//! Finds where every o200k_base token of a text ends. All work comes in short steps, so that a page's main
//! thread can do it between frames.

mod class;
#[cfg(target_arch = "wasm32")]
mod exports;
mod merge;
mod split;
mod vocabulary;

use merge::Merger;
use split::Scan;
use std::ops::Range;
use vocabulary::Vocabulary;

/// tiktoken-rs's public merge takes quadratic time, so a longer piece is given to it this much at a time.
const WINDOW_BYTES: usize = 128;
const MERGED_BYTES_A_STEP: usize = 1024;
const SCANNED_BYTES_A_STEP: usize = 1 << 16;

/// A text on its way through a [`Tokenizer`].
#[derive(Default)]
pub struct Job {
    text: Vec<u8>,
    ends: Vec<u32>,
    /// The piece that the last token is in.
    piece: Range<usize>,
    /// The search for the next piece's end, where one step was too short for it.
    paused: Option<Scan>,
}

impl Job {
    /// `text` is UTF-8, and under 4 GB. Special-token strings in it are plain text.
    pub fn new(text: Vec<u8>) -> Self {
        // Room for the most there can be, since moving a huge list would be one long step.
        Self { ends: Vec::with_capacity(text.len()), text, ..Self::default() }
    }

    /// The byte offset of the end of each token. The last few may change until the job is done.
    pub fn ends(&self) -> &[u32] {
        &self.ends
    }

    /// Where the first `tokens` tokens end.
    fn offset_after(&self, tokens: usize) -> usize {
        tokens.checked_sub(1).map_or(0, |last| self.ends[last] as usize)
    }

    fn covered(&self) -> usize {
        self.offset_after(self.ends.len())
    }

    fn append(&mut self, token_lengths: &[u8]) {
        let mut end = self.covered() as u32;
        self.ends.extend(token_lengths.iter().map(|&length| {
            end += u32::from(length);
            end
        }));
    }
}

/// The vocabulary, which its first steps unpack, and what it has lately merged.
#[derive(Default)]
pub struct Tokenizer {
    vocabulary: Vocabulary,
    merger: Merger,
}

impl Tokenizer {
    /// Does a little more of the job, and says whether it is done.
    pub fn step(&mut self, job: &mut Job) -> bool {
        if !self.vocabulary.is_complete() {
            self.vocabulary.unpack_more();
            return false;
        }
        let mut at = job.covered();
        let pause_at = job.text.len().min(at + MERGED_BYTES_A_STEP);
        while at < pause_at {
            if at == job.piece.end {
                let mut scan = job.paused.take().unwrap_or(Scan::new(at));
                let Some(end) = scan.resume(&job.text, SCANNED_BYTES_A_STEP) else {
                    job.paused = Some(scan);
                    return false;
                };
                job.piece = at..end;
                let piece = &job.text[job.piece.clone()];
                if self.vocabulary.is_token(piece) {
                    at = job.piece.end;
                    job.ends.push(at as u32);
                    continue;
                }
            }
            at = job.piece.end.min(at + WINDOW_BYTES);
            self.merge_up_to(at, job);
        }
        at == job.text.len()
    }

    /// Extends the tokens of the current piece to those of its bytes up to `end`.
    ///
    /// A row of tokens is what merging gives if, and only if, each two neighbours are what their own bytes
    /// merge into. So the last tokens are merged again along with the new bytes. If the first of them comes
    /// out as it was, it still fits the one before, and the whole row is exact. If not, go further back.
    fn merge_up_to(&mut self, end: usize, job: &mut Job) {
        let mut kept = job.ends.len();
        let mut stride = 1;
        loop {
            for _ in 0..stride {
                kept -= usize::from(job.offset_after(kept) > job.piece.start);
            }
            let start = job.offset_after(kept);
            let lengths = self.merger.token_lengths(&job.text[start..end], &self.vocabulary.ranks);
            if start == job.piece.start || start + usize::from(lengths[0]) == job.offset_after(kept + 1) {
                job.ends.truncate(kept);
                return job.append(lengths);
            }
            stride *= 2;
        }
    }
}
