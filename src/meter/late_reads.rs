//! Reads that a held thread took late. In the middle of a span they do no harm, since the backlog makes up
//! for the wait. At either end they would shift the span, so it is cut back to reads that were on time.

use super::chunks::Chunk;
use super::main_thread::MainThread;
use super::scales::FRAME;
use crate::report::Interval;
use crate::units::Millis;

/// The longest that a page needs to read what piled up.
const LONGEST_CATCH_UP: Millis = Millis(1000.0);

/// The time in which a read may be late because the thread was blocked or frozen during `hold`. A read that
/// itself set off the hold is stamped in its first frame, and reading the backlog takes up to half as long again.
pub fn late_time(hold: Interval) -> Interval {
    let catching_up = Millis(hold.duration_ms.0 / 2.0).min(LONGEST_CATCH_UP).max(FRAME);
    Interval::between(hold.at_ms + FRAME, hold.end() + catching_up)
}

/// A read of bytes that took what had piled up, and that nothing followed at once, had all that was written by then.
fn has_caught_up(chunk: &Chunk, next: Option<&Chunk>) -> bool {
    chunk.events > 1 && next.is_some_and(|next| next.at - chunk.at > FRAME)
}

pub fn cut_late_ends(chunks: &mut [Chunk], main_thread: &MainThread, reads_bytes: bool) {
    let mut late_times = main_thread.blocks.iter().copied().map(late_time).peekable();
    let mut caught_up_at = Millis(f64::NEG_INFINITY);
    let mut is_late = |at: Millis| {
        while let Some(late) = late_times.next_if(|late| late.at_ms < at) {
            caught_up_at = caught_up_at.max(late.end());
        }
        at <= caught_up_at
    };
    for run in chunks.chunk_by_mut(|_, next| next.gap.is_some()) {
        let mut on_time = None;
        for (index, chunk) in run.iter().enumerate() {
            if !is_late(chunk.at) || (reads_bytes && has_caught_up(chunk, run.get(index + 1))) {
                on_time = Some((on_time.map_or(index, |(first, _)| first), index));
            }
        }
        for (index, chunk) in run.iter_mut().enumerate() {
            if !on_time.is_some_and(|(first, last)| first < index && index <= last) {
                chunk.gap = None;
            }
        }
    }
}
