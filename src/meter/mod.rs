//! Events and times to a [`Report`](crate::Report).

mod assemble;
mod backend_steps;
mod cadence;
mod chunks;
mod counting;
mod delivery;
mod findings;
mod generation;
mod held_reads;
mod intake;
mod late_reads;
mod live;
mod main_thread;
mod network;
mod on_screen;
mod outcome;
mod output;
mod phases;
mod scales;
mod screen_findings;
mod second_opinion;
mod sentence;
mod speed;
mod surroundings;
mod tool_waits;
mod trace;
mod transcript;

pub(crate) use backend_steps::read_steps;
pub use cadence::{Thresholds, reader_wait};
pub use counting::TokenEnds;
pub use intake::{Extractor, Interest, Meter, Relevance};
pub use main_thread::{Culprit, MainThread, Script};
pub use network::{Connection, Origin, ResourceTiming, ServerTiming};
pub use outcome::Ending;
pub use sentence::SentenceEnds;
pub use surroundings::{Place, Shown, Sight, Surroundings};
