//! The text in a piece of HTML, with the Markdown that a model would have written for it, so that its tokens
//! count about the same.

use crate::dialect::is_one_of;
use crate::screen::letters::contains;
use std::borrow::Cow;

const BLOCKS: &str = "p div pre ul ol li table tr td h1 h2 h3 h4 blockquote";

/// Whether a server has rendered the text: it opens with an element, or closes a block as a patch does.
pub fn is_html(source: &str) -> bool {
    let html = unescaped(source.trim_ascii());
    let name = |tag: &str| tag.split([' ', '>']).next().unwrap_or_default().to_owned();
    let opening = html.strip_prefix('<').filter(|_| html.ends_with('>')).map(name);
    let closing = html.rsplit_once('<').and_then(|(_, tag)| tag.strip_prefix('/')?.strip_suffix('>'));
    opening.is_some_and(|name| is_one_of(&name, BLOCKS) || name == "span")
        || closing.is_some_and(|name| is_one_of(name, BLOCKS))
}

pub fn text_of(source: &str, is_html: bool) -> Cow<'_, str> {
    if is_html { Cow::Owned(convert(&unescaped(source))) } else { Cow::Borrowed(source) }
}

/// Some apps escape their HTML once more for the journey.
pub fn is_escaped(source: &str) -> bool {
    !source.contains('<') && contains(source.as_bytes(), b"&lt;/")
}

fn unescaped(source: &str) -> Cow<'_, str> {
    if !is_escaped(source) {
        return Cow::Borrowed(source);
    }
    let mut html = String::new();
    push_text(source, &mut html);
    Cow::Owned(html)
}

fn convert(html: &str) -> String {
    let mut text = String::new();
    let mut after_block = false;
    for (index, part) in html.split('<').enumerate() {
        let (tag, content) = match part.split_once('>') {
            // A patch may begin in the middle of a tag.
            Some((tag, content)) if index > 0 || !tag.bytes().any(|byte| byte == b' ') => (tag, content),
            _ if index > 0 => ("lt", part),
            _ => ("", part),
        };
        let is_closing = tag.starts_with('/');
        let name = tag.trim_start_matches('/').split([' ', '/', '\n']).next().unwrap_or_default();
        let (mark, is_block) = match name {
            "lt" => ("<", false),
            // A renderer lets the model's own tags through.
            "think" => (if is_closing { "</think>" } else { "<think>" }, false),
            "strong" | "b" => ("**", false),
            "em" | "i" => ("*", false),
            "br" => ("\n", true),
            "li" => ("\n- ", true),
            "ul" | "ol" => ("\n", true),
            "tr" => (" |\n", true),
            // A renderer fills a row that is still coming with empty cells.
            "td" | "th" => (if content.is_empty() { "" } else { " | " }, true),
            "h1" | "h2" | "h3" | "h4" => ("\n\n## ", true),
            _ if is_one_of(name, BLOCKS) => ("\n\n", true),
            _ => ("", after_block),
        };
        let is_needless = (is_block && is_closing) || (mark == "\n\n" && text.ends_with(mark));
        if !is_needless {
            text.push_str(if text.is_empty() && name != "br" { mark.trim_ascii_start() } else { mark });
        }
        // White space between blocks is only the source's layout.
        let content = if is_block { content.trim_ascii_start() } else { content };
        after_block = is_block && content.is_empty();
        push_text(content, &mut text);
    }
    text
}

fn push_text(escaped: &str, text: &mut String) {
    for (index, part) in escaped.split('&').enumerate() {
        match part.split_once(';').filter(|_| index > 0).and_then(|(name, rest)| Some((entity(name)?, rest)))
        {
            Some((c, rest)) => {
                text.push(c);
                text.push_str(rest);
            }
            None => {
                text.push_str(if index > 0 { "&" } else { "" });
                text.push_str(part);
            }
        }
    }
}

/// The entities that escaping functions write.
fn entity(name: &str) -> Option<char> {
    let number = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    match name.as_bytes() {
        b"lt" => Some('<'),
        b"gt" => Some('>'),
        b"amp" => Some('&'),
        b"quot" => Some('"'),
        b"apos" => Some('\''),
        b"nbsp" => Some(' '),
        [b'#', b'x' | b'X', ..] => number(&name[2..], 16),
        [b'#', ..] => number(&name[1..], 10),
        _ => None,
    }
}
