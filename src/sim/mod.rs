//! The simulator: a [`Profile`] or a measured trace becomes timed output.
//!
//! A [`Source`] gives the times, a [`TokenizedText`] gives the words, and together they make a [`Run`]. A run is
//! written in a provider's format by [`Body`] or laid out for a player by [`Timeline`]. [`Throttle`] gives a
//! real response's bytes the same times. Nothing here waits: callers say what time it is.

mod plan;
mod profile;
mod replay;
mod response;
mod reveal;
mod run;
mod schedule;
mod source;
mod text;
mod throttle;
mod timeline;
mod token_counter;
mod usability;
mod what_if;
mod workload;
mod write;

pub use plan::*;
pub use profile::{MAX_TOKENS, Profile, Stall};
pub use response::{Progress, ResponseStart};
pub use reveal::{Pacing, Reveal, Shown};
pub use run::{Ending, Run};
pub use source::Source;
pub use text::TokenizedText;
pub use throttle::Throttle;
pub use timeline::{Figures, Timeline, View};
pub use what_if::{WhatIf, what_if};
pub use workload::*;
pub use write::{Body, Details, SimulatedFormat};
