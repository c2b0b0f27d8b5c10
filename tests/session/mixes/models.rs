//! What the first answer says, and how it is produced.

use crate::page::tokenize;

pub const SECOND: &str = "The moon moves on along its orbit while the earth turns, so each coast needs about fifty \
                          more minutes to face it again. High water follows the moon, and comes that much later.";

pub const TEXTS: &[&str] = &[
    "Bees find their way home by the sun, even on a cloudy day, because they can see how its light is polarised. \
     Near the hive they go by landmarks instead. A bee that is carried a mile away is usually back within the hour.",
    "## Before you sail\n\nCheck these, whatever the sky says.\n\n1. **Tides**, for the whole day\n2. A chart and a \
     compass\n3. Fuel\n\nTell somebody ashore:\n\n- where you are going\n- when you expect to be back",
    "```python\ndef mean(values):\n    total = 0\n    for value in values:\n        total += value\n    return total \
     / len(values)\n```\n\nIt fails on an empty list, so check first:\n\n```python\nprint(mean([1, 2, 3]))\n```",
    "It is Oslo.",
    "Well done on the exam! Take the evening off, tell your friends the good news, and sleep as long as you like \
     tomorrow. You have earned it 🎉",
    "潮の満ち引きは月と太陽の引力によって起こります。満月と新月のころには二つの力が重なるので、海面の差がいちばん大きくなります。",
    "Sure. 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61",
    "| Boat | Leaves | Arrives |\n|---|---|---|\n| Morning ferry | Harbor | Island |\n| Mail boat | Island | Bridge \
     |\n\nSee [the timetable](https://example.org/ferry/times) for the winter months.",
    "Паром выходит из гавани на рассвете и приходит на остров через час. Билеты продают на борту.",
];

const THOUGHT: &str =
    "The user wants a plain answer here, so I should recall the main facts and then keep it brief.";

#[derive(Debug, Clone, PartialEq)]
pub enum Event {
    Start,
    Think(String),
    Status(&'static str),
    /// A tool begins, or with `true` has ended.
    Tool(bool),
    Say(String),
    Fail,
    End,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Model {
    Steady,
    Fast,
    Slow,
    StartsLate,
    StartsVeryLate,
    Stalls,
    Thinks,
    ShowsSteps,
    WaitsForTool,
    Fails,
    Buffered,
}

use Model::*;
pub const MODELS: &[Model] = &[
    Steady,
    Fast,
    Slow,
    StartsLate,
    StartsVeryLate,
    Stalls,
    Thinks,
    ShowsSteps,
    WaitsForTool,
    Fails,
    Buffered,
];

/// Cut where a token ends with a whole character.
fn tokens(text: &str) -> Vec<String> {
    let ends = tokenize(text).into_iter().map(|end| end as usize).filter(|&end| text.is_char_boundary(end));
    ends.scan(0, |start, end| Some(text[std::mem::replace(start, end)..end].to_owned())).collect()
}

impl Model {
    /// Each event with its time, for a question that reaches the model at `at`.
    pub fn play(self, text: &str, mut at: f64) -> Vec<(f64, Event)> {
        let (first, gap) = match self {
            Fast => (300.0, 4.0),
            Slow => (500.0, 120.0),
            StartsLate => (12_000.0, 25.0),
            StartsVeryLate => (70_000.0, 25.0),
            Buffered => (2000.0, 0.0),
            _ => (500.0, 25.0),
        };
        let mut plan = vec![(0.0, Event::Start)];
        match self {
            Thinks => plan.extend(tokens(THOUGHT).into_iter().map(|token| (gap, Event::Think(token)))),
            ShowsSteps => plan.extend(
                ["Searching the web.", "Reading four pages."].map(|step| (400.0, Event::Status(step))),
            ),
            _ => {}
        }
        let tokens = tokens(text);
        let middle = tokens.len() / 2;
        for (index, token) in tokens.into_iter().enumerate() {
            let wait = match self {
                _ if index == 0 => first,
                Stalls if index == middle => 2600.0,
                Fails if index > middle => break,
                WaitsForTool if index == middle => {
                    plan.extend([(gap, Event::Tool(false)), (40_000.0, Event::Tool(true))]);
                    gap
                }
                _ => gap,
            };
            plan.push((wait, Event::Say(token)));
        }
        plan.push((0.0, if self == Fails { Event::Fail } else { Event::End }));
        for (wait, _) in &mut plan {
            at += *wait;
            *wait = at;
        }
        plan
    }
}
