//! The simulator: a [`Profile`] or a measured trace becomes timed output.
//!
//! A [`Source`] gives the beats, a [`Passage`] gives the words, and together they make a [`Run`]. A run is
//! written in a provider's format by [`Body`] or laid out for a player by [`Timeline`]. [`Throttle`] puts a
//! real response's bytes on the same beats. Nothing here waits: callers say what time it is.

mod beats;
mod passage;
mod plan;
mod profile;
mod replay;
mod reveal;
mod run;
mod tally;
mod throttle;
mod timeline;
mod what_if;
mod workload;
mod write;

pub use passage::Passage;
pub use plan::*;
pub use profile::{MAX_TOKENS, Profile, Source, Stall};
pub use reveal::{Reveal, Shown};
pub use run::{Ending, Run};
pub use throttle::Throttle;
pub use timeline::{Figures, Timeline};
pub use what_if::{WhatIf, what_if};
pub use workload::*;
pub use write::{Body, SimulatedFormat};
