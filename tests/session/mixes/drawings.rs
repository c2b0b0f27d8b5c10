//! How the page draws an answer, and what else it shows. The differences between frames become changes, as the
//! recorder makes them.

use super::Mix;
use super::models::Event;
use crate::page::*;
use serde_json::json;
use std::collections::BTreeMap;
use streamgauge::meter::{Ending, Interest};
use streamgauge::report::Transport;
use streamgauge::session::{Change, ChannelFact, Fact, Opening, PlaceId, Position};

const FRAME_MS: f64 = 16.0;
const LOG: [u32; 4] = [1, 2, 3, 4];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Drawing {
    Appends,
    /// Markdown, all in one place.
    Markdown,
    /// Markdown, with a place for each block.
    Blocks,
    Throttled,
    Typewriter,
    /// Raw text, which the saved message then replaces.
    SavedCopy,
    AtTheEnd,
    /// It is drawn hidden, and shown after its end.
    Revealed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Around {
    Nothing,
    /// "Thinking 0.1s" ticks in the answer's own place.
    Timer,
    Title,
    /// The title's list has no tag that says what it is.
    PlainTitle,
    Sources,
    FollowUps,
    Counter,
    /// The list of chats shows the answer's start as it comes.
    Preview,
    /// It shows the last words that have come.
    LatestWords,
    /// A copy for screen readers lies off the page.
    LiveRegion,
}

use {Around::*, Drawing::*};
pub const DRAWINGS: &[Drawing] =
    &[Appends, Markdown, Blocks, Throttled, Typewriter, SavedCopy, AtTheEnd, Revealed];
pub const AROUND: &[Around] =
    &[Nothing, Timer, Title, PlainTitle, Sources, FollowUps, Counter, Preview, LatestWords, LiveRegion];

/// The text of each block, as a renderer leaves it.
fn markdown(source: &str) -> Vec<String> {
    let is_shown =
        |line: &&str| !line.starts_with("```") && !line.starts_with("|-") && !line.trim().is_empty();
    let render = |line: &str| {
        let numbered = line.split_once('.').filter(|(number, _)| number.parse::<u8>().is_ok());
        let line = numbered.map_or(line, |(_, rest)| rest).trim_start_matches(['#', '-', ' ']);
        let (label, address) = line.split_once("](").unwrap_or((line, ")"));
        [label, address.split_once(')').map_or("", |(_, rest)| rest)].concat().replace(['*', '|', '['], "")
    };
    source.lines().filter(is_shown).map(render).collect()
}

fn frame_after(at: f64) -> f64 {
    (at / FRAME_MS).floor() * FRAME_MS + FRAME_MS
}

#[derive(Default)]
pub struct View {
    shown: BTreeMap<PlaceId, (Position, String)>,
    last: Option<PlaceId>,
    answer: Vec<PlaceId>,
}

impl View {
    fn add(&mut self, ancestors: &[u32], is_aside: bool) -> PlaceId {
        let place = self.shown.len() as PlaceId + 1;
        let is_in_log = ancestors.starts_with(&LOG);
        let position =
            Position { after: self.last.filter(|_| is_in_log), ancestors: ancestors.to_vec(), is_aside };
        self.last = if is_in_log { Some(place) } else { self.last };
        self.shown.insert(place, (position, String::new()));
        place
    }

    fn set(&mut self, page: &mut Page, at: f64, place: PlaceId, text: &str, is_in_view: bool) {
        let (position, shown) = self.shown.get_mut(&place).unwrap();
        let same = shown
            .chars()
            .zip(text.chars())
            .take_while(|(old, new)| old == new)
            .map(|(c, _)| c.len_utf8())
            .sum();
        // In text that was rewritten, the recorder takes a short likeness for chance.
        let same = if same < 8 && same < shown.len() { 0 } else { same };
        let (text, removed) = (text[same..].to_owned(), shown.split_off(same));
        *shown += &text;
        if text != removed {
            let (removed, position) =
                (Some(removed).filter(|removed| !removed.is_empty()), Some(position.clone()));
            page.note(
                frame_after(at),
                Fact::Frame(vec![Change { place, text, removed, is_in_view, position }]),
            );
        }
    }

    fn show(&mut self, page: &mut Page, at: f64, ancestors: &[u32], text: &str) {
        let place = self.add(ancestors, false);
        self.set(page, at, place, text, true);
    }

    pub fn show_question(&mut self, page: &mut Page, at: f64, question: &str) {
        self.show(page, at, &LOG, question);
    }

    pub fn remove_answer(&mut self, page: &mut Page, at: f64) {
        std::mem::take(&mut self.answer).into_iter().for_each(|place| self.set(page, at, place, "", true));
    }

    /// Gives the times of the first frames with the answer's text, and the time at which the page is done.
    pub fn draw_turn(
        &mut self,
        page: &mut Page,
        mix: Mix,
        (sent_at, over_at): (f64, f64),
        events: &[(f64, Event)],
        pieces: &Timed,
    ) -> ([f64; 2], f64) {
        let message = [&LOG[..], &[100 + self.shown.len() as u32]].concat();
        let (notes, body) = ([&message[..], &[5]].concat(), [&message[..], &[6]].concat());
        let (thought, mut thoughts) = (self.add(&notes, false), String::new());
        for (at, event) in events {
            match event {
                Event::Think(text) => {
                    thoughts += text;
                    self.set(page, *at, thought, &thoughts, true);
                }
                Event::Status(text) => self.show(page, *at, &notes, text),
                _ => {}
            }
        }
        self.answer = vec![self.add(&body, false)];
        let versions = versions(mix.drawing, pieces, over_at);
        self.surround(page, mix.around, (sent_at, versions[0].0), pieces, &message);

        let (mut first_at, mut first_letter_at) = (None, None);
        for (at, source) in &versions {
            let blocks = match mix.drawing {
                Appends | SavedCopy => vec![source.clone()],
                Blocks => markdown(source),
                _ => vec![markdown(source).concat()],
            };
            for (index, block) in blocks.iter().enumerate() {
                if index == self.answer.len() {
                    let place = self.add(&body, false);
                    self.answer.push(place);
                }
                self.set(page, *at, self.answer[index], block, true);
                first_at = first_at.or((!block.is_empty()).then(|| frame_after(*at)));
                first_letter_at =
                    first_letter_at.or(block.contains(char::is_alphanumeric).then(|| frame_after(*at)));
            }
        }
        let (mut done_at, whole) = versions.last().cloned().unwrap();
        if mix.drawing == Revealed {
            page.reveals.push(frame_after(done_at));
        } else if mix.drawing == SavedCopy {
            done_at = over_at + 150.0;
            self.remove_answer(page, done_at);
            self.answer = vec![self.add(&message, false)];
            self.set(page, done_at, self.answer[0], &markdown(&whole).concat(), true);
        }
        if mix.around == FollowUps {
            for (at, text) in [(200.0, "Can you say more about that?"), (260.0, "Is there a simpler way?")] {
                self.show(page, done_at + at, &message, text);
            }
        }
        ([first_at.unwrap(), first_letter_at.unwrap()], done_at.max(over_at))
    }

    fn surround(
        &mut self,
        page: &mut Page,
        around: Around,
        (sent_at, drawn_at): (f64, f64),
        pieces: &Timed,
        message: &[u32],
    ) {
        let ticks = |until: f64| {
            (1..)
                .map(move |tick| sent_at + 100.0 * f64::from(tick))
                .take_while(move |&at| at < until)
                .take(60)
        };
        match around {
            Timer => {
                for at in ticks(drawn_at - FRAME_MS) {
                    self.set(
                        page,
                        at,
                        self.answer[0],
                        &format!("Thinking {:.1}s", (at - sent_at) / 1000.0),
                        true,
                    );
                }
                self.set(page, drawn_at, self.answer[0], "", true);
            }
            Title | PlainTitle if sent_at == 1000.0 => {
                let opening =
                    Opening::new(Transport::Fetch, "POST", &format!("{ORIGIN}/aside/v1/chat/completions"));
                let channel =
                    page.open(sent_at + 20.0, Opening { interest: Interest::KnownRoute, ..opening });
                let (title, place) = (
                    paced("A request for some friendly help", sent_at + 100.0, 25.0),
                    self.add(&[1, 2, 7, 8], around == Title),
                );
                page.respond(channel, sent_at + 30.0, "text/event-stream");
                page.stream(channel, &title);
                so_far(&title).iter().for_each(|(at, text)| self.set(page, *at, place, text, true));
            }
            Sources => {
                let (found, search) = (
                    ["A field guide for beginners.", "Notes from the archive."],
                    page.request(sent_at + 20.0, "GET", "/search", None),
                );
                page.respond(search, sent_at + 150.0, "application/json");
                page.on(search, sent_at + 150.0, ChannelFact::Whole(json!(found).to_string().into_bytes()));
                page.on(search, sent_at + 150.0, ChannelFact::Ended(Ending::Closed));
                found.iter().for_each(|text| self.show(page, sent_at + 160.0, message, text));
            }
            Counter => {
                let place = self.add(message, false);
                for at in ticks(pieces.last().unwrap().0) {
                    let count = pieces.iter().filter(|piece| piece.0 <= at).count();
                    self.set(page, at, place, &format!("{count} tokens · 12:00:{:.1}", at / 1000.0), true);
                }
            }
            LatestWords => {
                let place = self.add(&[1, 2, 7, 8], false);
                for (index, (at, _)) in pieces.iter().enumerate() {
                    let latest =
                        pieces[index.saturating_sub(7)..=index].iter().map(|(_, piece)| piece.as_str());
                    self.set(page, *at, place, &latest.collect::<String>(), true);
                }
            }
            Preview | LiveRegion => {
                let place = if around == Preview {
                    self.add(&[1, 2, 7, 8], false)
                } else {
                    self.add(&LOG[..3], false)
                };
                let copies =
                    so_far(pieces).into_iter().filter(|(_, text)| around == LiveRegion || text.len() < 60);
                copies.for_each(|(at, text)| self.set(page, at, place, &text, around == Preview));
            }
            _ => {}
        }
    }
}

/// The source that the page draws at each time.
fn versions(drawing: Drawing, pieces: &Timed, over_at: f64) -> Timed {
    let all = so_far(pieces);
    let by = |at: f64| all.iter().rfind(|(arrival, _)| *arrival <= at).unwrap().1.clone();
    let (first_at, whole) = (all[0].0, by(over_at));
    match drawing {
        Throttled => {
            let mut times: Vec<f64> = Vec::new();
            for (at, _) in &all {
                times.extend(times.last().is_none_or(|last| at > last).then_some(at + 120.0));
            }
            let early = times.into_iter().filter(|&at| at < over_at).map(|at| (at, by(at) + " ▌"));
            early.chain([(over_at, whole)]).collect()
        }
        Typewriter => {
            let (mut at, mut typed) = (first_at, Timed::new());
            for (end, _) in whole.char_indices().skip(2).step_by(2).chain([(whole.len(), ' ')]) {
                at = (at + FRAME_MS).max(all.iter().find(|(_, text)| text.len() >= end).unwrap().0);
                typed.push((at, whole[..end].to_owned()));
            }
            typed
        }
        AtTheEnd => vec![(over_at + 5.0, whole)],
        Revealed => vec![(over_at + 700.0, whole)],
        _ => all,
    }
}
