//! The simulator in made-up time, judged by our own decoder and meter.

mod formats;
mod planning;
mod profiles;
mod replay;
mod reveals;
mod support;
mod throttle;
