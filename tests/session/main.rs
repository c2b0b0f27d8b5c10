//! The session, driven by logs of observations with made-up time.

mod agents;
mod blame;
mod channels;
mod learned;
mod mixes;
mod no_answer;
mod page;
mod privacy;
mod properties;
mod recorder;
mod screen;
mod slow;
mod turns;
