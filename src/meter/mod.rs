//! Events and times to a [`Report`](crate::Report).

mod assemble;
mod cadence;
mod chunks;
mod counting;
mod delivery;
mod findings;
mod held_reads;
mod intake;
mod live;
mod main_thread;
mod network;
mod outcome;
mod output;
mod phases;
mod sentence;
mod speed;
mod surroundings;
mod trace;
mod transcript;
pub mod turn;

pub use cadence::{Thresholds, reader_wait};
pub use counting::TokenEnds;
pub use intake::{Extractor, Interest, Meter, Relevance};
pub use main_thread::{Culprit, MainThread};
pub use network::ResourceTiming;
pub use outcome::Ending;
pub use sentence::SentenceEnds;
pub use surroundings::{Sight, Surroundings};

use crate::units::Millis;

/// A heap sort, because the standard library's would add several kilobytes of wasm for each type sorted.
fn sorted<T>(mut items: Vec<T>, key: impl Fn(&T) -> Millis) -> Vec<T> {
    let sift = |heap: &mut [T], mut parent: usize| {
        loop {
            let children = (2 * parent + 1..heap.len()).take(2);
            let largest = children
                .fold(parent, |best, child| if key(&heap[child]) > key(&heap[best]) { child } else { best });
            if largest == parent {
                break;
            }
            heap.swap(parent, largest);
            parent = largest;
        }
    };
    for parent in (0..items.len() / 2).rev() {
        sift(&mut items, parent);
    }
    for end in (1..items.len()).rev() {
        items.swap(0, end);
        sift(&mut items[..end], 0);
    }
    items
}
