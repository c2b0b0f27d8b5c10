//! The meter, driven by made-up time and by real recordings.

mod agents;
mod bare_text;
mod cadence;
mod corpus;
mod counts;
mod diagnosis;
mod generation;
mod late_reads;
mod outcomes;
mod properties;
mod protocols;
mod recordings;
mod speed;
mod streams;
mod voice;
