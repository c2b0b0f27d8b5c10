//! Tells a body's layout from its first bytes.

use crate::scan::find;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";
/// No layout needs more than a few bytes past leading white space.
const LONGEST_HEAD: usize = 256;
/// Servers open with a few kilobytes of white space to fill a proxy's buffer.
pub const LONGEST_PADDING: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// SSE, JSON objects, prefixed lines, or a mix.
    Lines,
    /// One JSON array of objects.
    Array,
    Aws,
    Text,
}

/// What the content type says.
#[derive(Clone, Copy)]
pub struct Labelled {
    pub stream: bool,
    text: bool,
    html: bool,
    nothing: bool,
}

impl Labelled {
    pub fn new(content_type: &str, allow_text: bool) -> Self {
        let label = content_type.as_bytes().to_ascii_lowercase();
        let says = |word: &[u8]| find(&label, word).is_some();
        Self {
            stream: says(b"stream") || says(b"ndjson") || says(b"jsonl") || says(b"json-seq"),
            text: allow_text && (label.is_empty() || says(b"text/") || says(b"octet-stream")),
            html: says(b"html"),
            nothing: label.is_empty(),
        }
    }
}

/// `None` while `head` could still begin more than one layout.
pub fn layout(head: &[u8], labelled: Labelled) -> Option<Layout> {
    if head.first() <= Some(&1) {
        let prelude = head.first_chunk()?;
        return Some(if super::aws::is_prelude(prelude) { Layout::Aws } else { Layout::Lines });
    }
    if content(head).len() >= LONGEST_HEAD || head.len() >= LONGEST_PADDING {
        return Some(fallback(head, labelled));
    }
    if BOM.starts_with(head) {
        return None;
    }
    match content(head) {
        [] | [b'0'..=b'9' | b'a'..=b'k'] | [b'0'..=b'9' | b'a'..=b'k', b':'] => None,
        [b':' | 0x1E, ..] | [b'0'..=b'9' | b'a'..=b'k', b':', b'"' | b'{' | b'[', ..] => Some(Layout::Lines),
        [opener @ (b'{' | b'['), rest @ ..] => Some(match (opener, rest.trim_ascii_start().first()?) {
            (b'{', b'"' | b'\'' | b'}') | (b'[', b']') => Layout::Lines,
            (b'[', b'"') if labelled.nothing => Layout::Lines,
            (b'[', b'{') => Layout::Array,
            _ => fallback(head, labelled),
        }),
        start => {
            for field in [&b"data:"[..], b"event:", b"id:", b"retry:"] {
                if field.starts_with(start) {
                    return (field.len() == start.len()).then_some(Layout::Lines);
                }
            }
            Some(fallback(head, labelled))
        }
    }
}

/// The layout of a body that begins like no framing.
pub fn fallback(head: &[u8], labelled: Labelled) -> Layout {
    // Flask labels any stream as HTML, but a real page (a login wall, an app's index) is no answer.
    let is_page = labelled.html && content(head).starts_with(b"<");
    let is_binary = head.first() <= Some(&1);
    if labelled.text && !is_page && !is_binary { Layout::Text } else { Layout::Lines }
}

/// Past a byte order mark and white space.
pub fn content(head: &[u8]) -> &[u8] {
    head.strip_prefix(BOM).unwrap_or(head).trim_ascii_start()
}
