//! Reads a format that nobody has described. The strings of its messages are grouped into texts by where they
//! stand. Which text is the answer is for the screen to say, or, where there is none, for the text's own shape.

mod binary;
mod html;
mod learner;
mod names;
mod strings;
mod text;
mod versions;

pub use html::is_html;
pub use learner::{Choice, Learner, Part, Said};
pub use names::Signal;
pub use strings::{Message, json_start};
pub use text::{Seam, Text, TextId};
