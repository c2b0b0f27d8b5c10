//! What each agent protocol's own server library made of one scripted model. `npm run test:protocols` records
//! them afresh, and names that folder in `PROTOCOL_RECORDINGS`.

use crate::streams::counted;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use streamgauge::meter::{Ending, Interest, Meter, Relevance, Surroundings};
use streamgauge::report::{FindingCode, Outcome, OutputKind};
use streamgauge::units::Millis;

fn read(path: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/protocols")
}

/// The file's name and its content, for each protocol that has this scenario.
fn recordings(scenario: &str) -> Vec<(String, Value)> {
    let folder = std::env::var("PROTOCOL_RECORDINGS").map_or(folder().join("recorded"), PathBuf::from);
    let names =
        std::fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let found: Vec<_> = names
        .filter(|name| name.ends_with(&format!(".{scenario}.json")))
        .map(|name| (name.clone(), read(&folder.join(name))))
        .collect();
    assert!(!found.is_empty());
    found
}

fn script(key: &str) -> Value {
    read(&folder().join("script.json"))[key].take()
}

fn time(value: &Value) -> Millis {
    Millis(value.as_f64().unwrap())
}

/// A meter that has had the reads for which `takes` is true, up to the first for which it is not.
fn fed(recording: &Value, takes: impl Fn(&str) -> bool) -> Meter {
    let mut meter = Meter::new(Interest::StreamingType, None);
    meter.request_body(recording["request"].as_str().unwrap());
    meter.headers(time(&recording["headersAtMs"]), 200, recording["contentType"].as_str().unwrap());
    let reads = recording["chunks"]
        .as_array()
        .unwrap()
        .iter()
        .map(|read| (time(&read[0]), read[1].as_str().unwrap()));
    reads.take_while(|(_, text)| takes(text)).for_each(|(at, text)| meter.bytes(at, text.as_bytes()));
    meter
}

fn replayed(recording: &Value) -> Meter {
    let mut meter = fed(recording, |_| true);
    meter.end(time(&recording["endAtMs"]), serde_json::from_value(recording["ending"].clone()).unwrap());
    meter
}

fn outcome(meter: &Meter) -> Outcome {
    meter.report(&Surroundings::default(), &[]).outcome
}

#[test]
fn a_run_with_a_tool_says_each_thing_once() {
    for (name, recording) in recordings("tool") {
        let meter = replayed(&recording);
        let report = counted(&meter, &Surroundings::default());
        assert!(name.starts_with(json!(report.request.format).as_str().unwrap()), "{name}");
        assert_eq!((report.outcome, meter.relevance()), (Outcome::Complete, Relevance::Reported), "{name}");
        assert_eq!(meter.answer(), script("answer"), "{name}");
        assert_eq!(meter.text(OutputKind::Reasoning), script("thought"), "{name}");
        assert_eq!(meter.text(OutputKind::ToolCall), script("arguments")["tool"].to_string(), "{name}");
        assert_eq!((report.tool_calls, report.timing.tool_waits.len()), (1, 1), "{name}");
        let wait = report.timing.tool_waits[0];
        assert!(wait.duration_ms.0 > time(&script("toolMs")).0 / 2.0, "{name}: {wait:?}");
        assert!(
            report.cadence.stalls.iter().all(|stall| stall.overlap(wait.at_ms, wait.end()).0 == 0.0),
            "{name}"
        );
        assert!(report.speed.tokens_per_second.is_some(), "{name}: {:?}", report.speed.unavailable);
        let usage = report.tokens.provider.unwrap();
        let sum = |at: usize| {
            ["call", "answer"].map(|step| script("usage")[step][at].as_u64().unwrap()).iter().sum::<u64>()
        };
        assert_eq!(json!([usage.total_input, usage.total_output]), json!([sum(0), sum(1)]), "{name}");
    }
}

#[test]
fn a_failure_is_an_error_and_its_message_is_no_answer() {
    let words = script("wordsBeforeFailure").as_u64().unwrap() as usize;
    let said = script("answer").as_str().unwrap().split(' ').take(words).collect::<Vec<_>>().join(" ");
    for (name, recording) in recordings("failure") {
        let meter = replayed(&recording);
        assert_eq!((outcome(&meter), meter.answer()), (Outcome::Error, &*said), "{name}");
    }
}

#[test]
fn a_stop_during_a_tool_is_aborted_and_a_break_there_is_truncated() {
    for (name, recording) in recordings("stop") {
        let meter = replayed(&recording);
        assert_eq!((outcome(&meter), meter.relevance()), (Outcome::Aborted, Relevance::Reported), "{name}");

        let mut meter = fed(&recording, |read| {
            !["CANCELED", "canceled", "interrupted"].iter().any(|word| read.contains(word))
        });
        assert!(meter.has_tool_calls() && !meter.is_over(), "{name}");
        meter.end(time(&recording["endAtMs"]), Ending::Failed);
        assert_eq!(outcome(&meter), Outcome::Truncated, "{name}");
    }
}

#[test]
fn interleaved_messages_count_once_and_have_a_rate() {
    let sorted_words = |text: &str| {
        // Neither message begins with a space.
        let mut words: Vec<_> =
            text.replace("On", " On").replace("The", " The").split_whitespace().map(String::from).collect();
        words.sort();
        words
    };
    let both =
        [script("answer"), script("otherAnswer")].map(|text| text.as_str().unwrap().to_owned()).concat();
    for (name, recording) in recordings("parallel") {
        let meter = replayed(&recording);
        let report = counted(&meter, &Surroundings::default());
        assert_eq!(sorted_words(meter.answer()), sorted_words(&both), "{name}");
        assert_eq!(report.outcome, Outcome::Complete, "{name}");
        let span = report.timing.last_output_ms.unwrap() - report.timing.first_output_ms.unwrap();
        let overall = report.tokens.output.unwrap().per_second(span).unwrap();
        let rate = report.speed.tokens_per_second.unwrap_or_default();
        assert!((0.7..1.3).contains(&(rate / overall)), "{name}: {rate} against {overall}");
        assert_eq!(
            json!(report.tokens.provider.unwrap().output),
            script("usage")["answer"][1].as_u64().unwrap() * 2,
            "{name}"
        );
        assert!(
            report.diagnosis.findings.iter().all(|finding| finding.code != FindingCode::CountMismatch),
            "{name}"
        );
    }
}

#[test]
fn a_request_about_a_task_is_no_answer() {
    for (name, mut recording) in [recordings("get"), recordings("cancel")].concat() {
        assert_eq!(replayed(&recording).relevance(), Relevance::Ignored, "{name}");
        // Only in version 0.3 is a finished task's record the same as a reply.
        recording["request"] = json!("");
        assert_eq!(
            replayed(&recording).relevance() == Relevance::Ignored,
            name != "a2a-status.get.json",
            "{name}"
        );
    }
}
