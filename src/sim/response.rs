//! Tells from its label and its first bytes whether a real response is one to slow.

use crate::dialect::{Decoder, Event, Hints, Sink};
use crate::report::Format;
use serde::Deserialize;

/// What a content type says of a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum BodyKind {
    Events,
    Text,
    Document,
}

impl BodyKind {
    pub fn of(content_type: &str) -> Self {
        let label = content_type.to_ascii_lowercase();
        match () {
            _ if ["stream", "ndjson", "jsonl"].iter().any(|word| label.contains(word)) => Self::Events,
            _ if label.is_empty() || label.contains("text/") => Self::Text,
            _ => Self::Document,
        }
    }
}

/// What follows the first line, if that holds a whole JSON object.
pub(super) fn after_json_line(bytes: &[u8]) -> Option<&[u8]> {
    let members = bytes.strip_prefix(b"{")?;
    let (line, rest) = members.split_at(members.iter().position(|&byte| byte == b'\n')?);
    line.trim_ascii().ends_with(b"}").then(|| rest.trim_ascii())
}

/// How much of a body has been looked at.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Progress {
    Headers,
    /// What came along with the headers. More is to come.
    Start,
    Whole,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResponseStart {
    pub content_type: String,
    /// The request was a POST or the like, or followed a Send, so it may have asked for an answer.
    pub may_hold_prompt: bool,
    /// The label alone is not enough, because the page's other requests come this way too.
    pub only_answers: bool,
    pub progress: Progress,
}

struct HasOutput(bool);

impl Sink for HasOutput {
    fn event(&mut self, event: Event<'_>) {
        self.0 |= matches!(event, Event::Output(..));
    }
}

impl ResponseStart {
    /// `None` asks for the bytes that came with the headers.
    pub fn should_slow(&self, bytes: &[u8]) -> Option<bool> {
        let kind = BodyKind::of(&self.content_type);
        let is_expected = self.may_hold_prompt || !self.only_answers;
        match kind {
            BodyKind::Events if is_expected => Some(true),
            BodyKind::Text if !self.only_answers => Some(true),
            BodyKind::Text | BodyKind::Document if !is_expected => Some(false),
            _ if self.progress == Progress::Headers => None,
            _ if self.is_known_format(bytes) => Some(true),
            BodyKind::Document if self.is_json_lines(bytes) => Some(true),
            _ if self.progress == Progress::Whole => Some(false),
            BodyKind::Events => Some(false),
            BodyKind::Text => Some(true),
            // Servers keep the connection of a slow answer alive with white space, or open its list of events.
            BodyKind::Document => Some(matches!(bytes.trim_ascii(), b"" | b"[")),
        }
    }

    /// A whole object on a line, with more to come. The decoder needs several before it can tell which text is prose.
    fn is_json_lines(&self, bytes: &[u8]) -> bool {
        after_json_line(bytes).is_some_and(|rest| {
            rest.starts_with(b"{") || (rest.is_empty() && self.progress == Progress::Start)
        })
    }

    fn is_known_format(&self, bytes: &[u8]) -> bool {
        let mut decoder = Decoder::new(&self.content_type, Hints { expected: true, ..Hints::default() });
        let mut has_output = HasOutput(false);
        decoder.push(bytes, &mut has_output);
        if self.progress == Progress::Whole {
            decoder.finish(&mut has_output);
        }
        let may_have_output = has_output.0 || self.progress != Progress::Whole;
        may_have_output && !matches!(decoder.format(), Format::Unknown | Format::Text)
    }
}
