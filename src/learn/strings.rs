//! Takes a message apart into its strings, however they are wrapped, and says where each stands.

use super::binary;
use super::names::{TYPE, is_label, kind_under};
use crate::dialect::is_one_of;
use crate::json::{Parser, Value};
use crate::report::OutputKind::{self, Answer};
use crate::scan::digest;

/// JSON inside a string inside JSON, and so on.
const MOST_WRAPPINGS: u8 = 3;
/// An id, a label, or what a packet has before its JSON.
const LONGEST_NAME: usize = 48;

const OFFSETS: &str = "start offset position pos from";
/// Short names for a message's type. Under other keys, a number is likelier to count something.
const CODES: &str = "t k op code";

#[derive(Clone, Copy)]
pub enum Message<'a> {
    Json(Value<'a>),
    Text(&'a str),
    Binary(&'a [u8]),
}

/// Digests of the short values beside a string: those that are words, and those with a digit, as ids have.
pub type Labels = [u64; 2];

/// Where a string stands.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    /// A digest of its path, and of the types of the objects along that.
    pub slot: u64,
    pub kind: OutputKind,
    /// The nearest key.
    pub key: &'a str,
    pub labels: Labels,
    /// Where the string is a list's strings joined, a digest of the first.
    pub head: Option<u64>,
    /// A number beside it that may say where in the text it goes.
    pub offset: Option<usize>,
    /// The string is a whole document, whose own strings have been taken.
    pub is_json: bool,
    wrappings: u8,
}

type Take<'t> = &'t mut dyn FnMut(Site, &str);

/// Calls `take` with each string that may be a model's. `name` is the message's own, as an event has.
pub fn each_string(name: &str, message: Message, take: Take) {
    let root = Site {
        slot: 0,
        kind: Answer,
        key: "",
        labels: [0; 2],
        head: None,
        offset: None,
        is_json: false,
        wrappings: 0,
    };
    let Some(root) = root.under(name) else { return };
    match message {
        Message::Json(json) => walk(json, root, take),
        Message::Text(text) => take(root, text),
        Message::Binary(bytes) => {
            // With no tag, a string is named by the one before it, which is its key.
            let mut before = Some(root);
            binary::strings(bytes, &mut |tag, text| {
                let site = tag.map(|tag| Site { slot: tag.into(), ..root }).or(before);
                site.into_iter().for_each(|site| unwrap(text, site, take));
                before = if text.len() <= LONGEST_NAME { root.under(text) } else { Some(root) };
            });
        }
    }
}

/// Where JSON with a string in it may begin, after a packet's type or a row's id.
pub fn json_start(text: &str) -> Option<usize> {
    let mut head = text.bytes().take(LONGEST_NAME).take_while(|&byte| byte != b' ');
    let start = head.position(|byte| byte == b'{' || byte == b'[')?;
    let is_packet = start == 0 || text.starts_with(|c: char| c.is_ascii_digit());
    (is_packet && text.contains('"')).then_some(start)
}

impl Site<'_> {
    /// The site under a key or a type. `None` for one that holds nothing of the model's.
    fn under(self, name: &str) -> Option<Self> {
        Some(Self { slot: digest(self.slot, name.as_bytes()), kind: kind_under(name, self.kind)?, ..self })
    }

    /// Adding the same value again takes it out.
    fn toggle_label(&mut self, key: &str, value: Value) {
        let source = value.source();
        let is_name = value.is_string() || value.is_bool() || value.is_array();
        let is_code = source.len() == 1 && (is_label(key) || is_one_of(key, CODES));
        // A time changes by itself, so it tells nothing apart.
        if (is_name || is_code) && source.len() <= LONGEST_NAME && !source.contains([' ', ':']) {
            let is_id = !is_code && source.bytes().any(|byte| byte.is_ascii_digit());
            self.labels[usize::from(is_id)] ^= digest(digest(0, key.as_bytes()), source.as_bytes());
        }
    }
}

fn unwrap(text: &str, site: Site, take: Take) {
    let json = json_start(text).filter(|_| site.wrappings < MOST_WRAPPINGS).map(|start| &text[start..]);
    let mut parser = Parser::default();
    let document = json.and_then(|json| parser.parse(json).ok());
    if let Some(document) = &document {
        walk(document.root(), Site { wrappings: site.wrappings + 1, ..site }, take);
    }
    take(Site { is_json: document.is_some(), ..site }, text);
}

/// An object's members or a list's items, each with its key. A list of `[key, value]` is a map, written another way.
fn members(value: Value<'_>) -> impl Iterator<Item = (&str, Value<'_>)> {
    let entry = |pair: Value<'_>| {
        pair.is_array()
            && pair.children().count() == 2
            && pair.children().next().is_some_and(Value::is_string)
    };
    let is_map = value.is_array() && value.children().all(entry);
    value.children().map(move |member| match member.children().zip(member.children().skip(1)).next() {
        Some((key, inner)) if is_map => (key.word(), inner),
        _ => (member.key(), member),
    })
}

/// Recurses no deeper than the parser allows.
fn walk<'a>(value: Value<'a>, mut site: Site<'a>, take: Take) {
    if value.is_string() && !value.word().is_empty() {
        // Some servers pad a token, so that its length says nothing.
        return unwrap(value.to_text().trim_end_matches('\0'), site, take);
    }
    if !value.has_children() {
        return;
    }
    (site.slot, site.offset) = (digest(site.slot, value.at(TYPE).word().as_bytes()), None);
    // A list of strings may also be the tokens that came since the last message.
    if value.is_array() && value.children().all(Value::is_string) {
        let head = value.children().next().map(|first| digest(0, first.source().as_bytes()));
        take(
            Site { labels: [0; 2], head, ..site },
            &value.children().map(Value::to_text).collect::<String>(),
        );
    }
    let mut length = 0_u8;
    for (key, member) in members(value) {
        site.toggle_label(key, member);
        let is_tuples_name = length == 0 && key.is_empty() && !member.word().contains(' ');
        match member.number() {
            Some(offset) if is_one_of(key, OFFSETS) => site.offset = Some(offset as usize),
            _ if member.is_true() => site.kind = kind_under(key, site.kind).unwrap_or(site.kind),
            _ if member.is_string() && (is_label(key) || is_tuples_name) => {
                let Some(kind) = kind_under(member.word(), site.kind) else { return };
                site.kind = kind;
            }
            _ => {}
        }
        length = length.saturating_add(1);
    }
    for (index, (key, member)) in
        members(value).enumerate().filter(|(_, (_, member))| member.is_string() || member.has_children())
    {
        let inner = match key {
            // `msg` names a message in some apps, and holds its text in others.
            _ if member.is_string() && is_label(key) && key != "msg" => None,
            // The strings of a tuple differ in meaning, and the objects of a list do not.
            "" if member.is_string() => {
                Some(Site { slot: digest(site.slot, &[index as u8, length]), ..site })
            }
            "" => Some(site),
            _ => Site { key, ..site }.under(key),
        };
        if let Some(mut inner) = inner {
            inner.toggle_label(key, member);
            walk(member, inner, take);
        }
    }
}
