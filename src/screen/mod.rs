//! What a page has drawn, and the one matcher that finds a text there, whatever the page did to its markup.

mod figures;
mod growth;
pub(crate) mod letters;
mod markup;
mod places;
mod sighting;
mod sought;
mod trail;

pub use figures::{Total, figures};
pub(crate) use growth::Growth;
pub use places::{Change, PlaceId, Position};
pub(crate) use places::{Drawing, Places};
pub(crate) use sighting::{Showing, Sighting};
pub(crate) use sought::Rest;
pub use trail::Span;

/// Blocks that are drawn or taken away this close together are one change to a message.
const NEXT_BLOCK: crate::units::Millis = crate::units::Millis(250.0);
