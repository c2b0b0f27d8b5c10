//! Chats of two turns, made of seven ordinary traits. Each page keeps its own truth, and the reports are held to it.
//! The first value of a trait is the plain one, so a failure shrinks to the few traits that cause it.

mod drawings;
mod formats;
mod judge;
mod models;
mod wires;

use crate::page::*;
use drawings::{AROUND, Around, DRAWINGS, Drawing, View};
use formats::{FORMATS, Format};
use models::{Event, MODELS, Model, SECOND, TEXTS};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use streamgauge::session::{ActionKind, Fact};
use streamgauge::units::Millis;
use wires::{Line, WIRES, Wire};

const QUESTIONS: [&str; 2] = ["Could you help me with something?", "Why is the tide later each day?"];

#[derive(Debug, Clone, Copy, PartialEq)]
enum User {
    Enters,
    SendsOnKeyUp,
    ClicksSuggestion,
    Scrolls,
    TypesAhead,
    Stops,
    Regenerates,
}

#[derive(Debug, Clone, Copy)]
struct Mix {
    wire: Wire,
    format: Format,
    text: &'static str,
    model: Model,
    drawing: Drawing,
    around: Around,
    user: User,
    /// How far apart the host's batches are.
    batch_ms: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Ending {
    Whole,
    Failed,
    Stopped,
}

/// What really happened in a turn.
struct Truth {
    sent_at: f64,
    pieces: Timed,
    /// The first frame with any of the answer, and the first with a letter of it.
    first_shown_at: [f64; 2],
    ending: Ending,
}

fn send(page: &mut Page, view: &mut View, user: User, index: usize, at: f64) -> &'static str {
    match (user, index) {
        (User::ClicksSuggestion, 0) => page.act(at, ActionKind::Suggestion, QUESTIONS[0]),
        (User::Regenerates, 1) => {
            page.act(at, ActionKind::Suggestion, "Regenerate");
            view.remove_answer(page, at);
            return QUESTIONS[0];
        }
        _ => page.act(at, ActionKind::Control, QUESTIONS[index]),
    }
    if user == User::SendsOnKeyUp {
        page.note(at + 1.0, Fact::NewLine);
    }
    view.show_question(page, at + 2.0, QUESTIONS[index]);
    QUESTIONS[index]
}

fn converse(mix: Mix) -> (Page, Vec<Truth>) {
    let mut page = Page::new();
    page.batch_ms = mix.batch_ms;
    let (mut line, mut view) = (Line::new(mix.wire), View::default());
    let (mut sent_at, mut truths) = (1000.0, Vec::new());
    for (index, (model, text)) in [(mix.model, mix.text), (Model::Steady, SECOND)].into_iter().enumerate() {
        let question = send(&mut page, &mut view, mix.user, index, sent_at);
        let mut events = model.play(text, sent_at + 30.0);
        mix.wire.queue(&mut events);
        let says = || events.iter().filter(|(_, event)| matches!(event, Event::Say(_)));
        let stop_at =
            says().nth(21).map(|(at, _)| at + 40.0).filter(|_| mix.user == User::Stops && index == 0);
        let stop_at = stop_at.filter(|&at| at < events.last().unwrap().0);
        events.retain(|(at, _)| stop_at.is_none_or(|stop| *at <= stop));
        line.carry(&mut page, mix.format, (sent_at + 3.0, question), &events, stop_at);

        let said = |(at, event): &(f64, Event)| {
            if let Event::Say(text) = event { Some((*at, text.clone())) } else { None }
        };
        let pieces: Timed = events.iter().filter_map(said).collect();
        let over_at = stop_at.unwrap_or(events.last().unwrap().0);
        let (first_shown_at, done_at) = view.draw_turn(&mut page, mix, (sent_at, over_at), &events, &pieces);
        match mix.user {
            User::Scrolls => page.note(sent_at + 60.0, Fact::Scrolled),
            User::TypesAhead => (1..14).map(|key| sent_at + 90.0 * f64::from(key)).for_each(|at| {
                page.note(at + PAINT, Fact::Responded(Millis(at)));
            }),
            _ => {}
        }
        let ending = match events.last().unwrap().1 {
            Event::End => Ending::Whole,
            Event::Fail => Ending::Failed,
            _ => Ending::Stopped,
        };
        truths.push(Truth { sent_at, pieces, first_shown_at, ending });
        sent_at = done_at + 1500.0;
    }
    (page, truths)
}

fn mixes() -> impl Strategy<Value = Mix> {
    use User::*;
    let users = [Enters, SendsOnKeyUp, ClicksSuggestion, Scrolls, TypesAhead, Stops, Regenerates];
    let traits =
        (select(WIRES), select(FORMATS), select(TEXTS), select(MODELS), select(DRAWINGS), select(AROUND));
    (traits, select(users.to_vec()), select(&[250.0, 16.0, 600.0][..])).prop_map(
        |((wire, format, text, model, drawing, around), user, batch_ms)| Mix {
            wire,
            format,
            text,
            model,
            drawing,
            around,
            user,
            batch_ms,
        },
    )
}

fn config() -> ProptestConfig {
    let number = |name| std::env::var(name).ok().map(|value| value.parse().unwrap());
    let (cases, seed) = (number("MIXES").unwrap_or(2000), number("MIX_SEED").unwrap_or(1));
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(seed.into()),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn every_figure_is_right(mix in mixes()) {
        let (page, truths) = converse(mix);
        let faults = judge::faults(mix, &truths, &page.reports());
        prop_assert!(faults.is_empty(), "{faults:?}");
    }
}
