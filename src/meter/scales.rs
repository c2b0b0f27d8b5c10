//! The few sizes by which all of a stream's timing is judged.

use crate::units::Millis;

/// What happens within one frame happens together, as far as a page can tell.
pub const FRAME: Millis = Millis(16.0);
/// The shortest gap that a person sees as one: four frames.
pub const SILENCE: Millis = Millis(66.0);
/// Longer than a model's step or a network's jitter, so something else went on in it.
pub const PAUSE: Millis = Millis(250.0);
/// No model that streams as it writes is silent for this long between two tokens.
pub const HALT: Millis = Millis(500.0);

/// This many events do not come together by chance.
pub const CLUMP_EVENTS: u32 = 4;
/// What happens this often is a pattern.
pub const REPEATED: usize = 3;
/// A pace that rests on fewer arrivals depends on where they happened to fall.
pub const FEWEST_ARRIVALS: usize = 5;
/// Text that comes this many times faster than it was written had been waiting somewhere.
pub const RUSH: f64 = 3.0;

pub fn is_most(part: f64, whole: f64) -> bool {
    part * 2.0 > whole
}
