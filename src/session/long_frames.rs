//! Which parts of a long frame were the page's own work, and which scripts are ours.

use super::privacy::without_query;
use crate::meter::{Culprit, LONG_WORK, Script};
use crate::units::Millis;
use serde::Deserialize;

/// The package's files that run in a page. `index.js` is left out: it only taps, and is what many apps are called.
const OUR_FILES: &str =
    "recorder engine captions widget views stats export read tokenizer simulate benchmark";

/// A Long Animation Frames entry: a frame, or a script within one.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export_to = "session.ts"))]
pub struct LongFrame {
    pub start_time: Millis,
    pub duration: Millis,
    /// Zero where nothing was drawn.
    pub style_and_layout_start: Millis,
    pub scripts: Vec<LongFrame>,
    #[serde(rename = "sourceURL")]
    pub source_url: String,
    pub source_function_name: String,
    /// -1 where it is not known.
    pub source_char_position: Option<f64>,
    pub invoker: String,
}

impl LongFrame {
    /// A frame may be long because the whole machine is busy, so only the page's scripts and layout count.
    pub(super) fn work(self) -> Vec<Culprit> {
        let at = self.style_and_layout_start;
        let layout = if at > Millis::ZERO { self.start_time + self.duration - at } else { Millis::ZERO };
        if layout + self.scripts.iter().map(|script| script.duration).sum() < LONG_WORK {
            return Vec::new();
        }
        let layout = (layout >= LONG_WORK).then(|| Culprit { at, duration: layout, ..Culprit::default() });
        self.scripts.into_iter().map(Self::into_culprit).chain(layout).collect()
    }

    fn into_culprit(self) -> Culprit {
        // Only a task's entry point is named. For these it is our tap, even inside the page's own bundle.
        let is_tapped =
            ["ReadableStream", "Response", "Window.fetch"].map(|name| self.invoker.starts_with(name));
        let script = Script {
            url: self.source_url,
            function: self.source_function_name,
            position: self.source_char_position.filter(|position| *position >= 0.0),
            ..Script::default()
        };
        let script = if is_tapped.contains(&true) { Script::default() } else { script };
        Culprit { at: self.start_time, duration: self.duration, script, is_read: is_tapped[0] }
    }
}

/// `engine` is the address of our engine's script, which our other files are beside. The page may have a
/// `widget.js` of its own somewhere else, and a bundler may make ours `widget-4f2a.js`.
pub(super) fn is_ours(url: &str, engine: Option<&str>) -> bool {
    let (folder, file) = folder_and_file(url);
    let stem = file.split(|&byte| byte == b'.' || byte == b'-').next().unwrap_or_default();
    let engine = engine.map(folder_and_file);
    let has_our_name = OUR_FILES.as_bytes().split(|&byte| byte == b' ').any(|name| name == stem);
    stem == b"streamgauge" || (has_our_name && engine.is_none_or(|(ours, _)| ours == folder))
}

fn folder_and_file(url: &str) -> (&[u8], &[u8]) {
    let path = without_query(url).as_bytes();
    path.split_at(path.iter().rposition(|&byte| byte == b'/').map_or(0, |at| at + 1))
}
