//! Bodies with their right answers beside them: the project's fixtures, and a larger corpus where present.

use crate::heard::{EXPECTED, Heard, UNEXPECTED};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};

fn bodies(folder: &Path) -> Vec<PathBuf> {
    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = entries(folder).flat_map(|format| entries(&format).collect::<Vec<_>>());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "body")).collect()
}

/// Every way in which the case at `path` is read wrongly. Only what a case states is checked.
fn faults(path: &Path) -> Vec<String> {
    let expected: Value = serde_json::from_slice(&fs::read(path.with_extension("json")).unwrap()).unwrap();
    let (body, content_type) = (fs::read(path).unwrap(), expected["contentType"].as_str().unwrap());
    let heard = Heard::however_cut(content_type, EXPECTED, &body);
    let failed = expected["status"].as_u64().is_some_and(|status| status != 200);
    if !failed && expected["format"] != "text" {
        assert_eq!(Heard::of(content_type, UNEXPECTED, [&body[..]]), heard, "{path:?} from an unknown path");
    }
    let mut found = json!({
        "format": heard.format,
        "outcome": if failed { "error" } else { heard.outcome() },
        "answer": heard.answer,
        "reasoning": heard.reasoning,
        "toolArguments": heard.arguments,
        "toolCalls": heard.tool_calls,
        "toolWaits": heard.tool_waits,
        "model": heard.model,
        "finishReason": heard.finish,
        "usage": { "input": heard.usage.input, "output": heard.usage.output },
        "cachedInput": heard.usage.cached_input,
        "reasoningUsage": heard.usage.reasoning,
        "server": heard.timings,
        "wholeDocument": heard.whole_document,
    });
    // Most providers' HTTP errors share one envelope. Naming no format is right; naming another is not.
    if failed && heard.format.is_none() {
        found.as_object_mut().unwrap().remove("format");
    }
    let stated = found.as_object().unwrap().iter().filter(|(key, _)| !expected[key].is_null());
    stated
        .filter(|(key, value)| expected[key] != **value)
        .map(|(key, value)| format!("{}: {key} is {value}, not {}", path.display(), expected[key]))
        .collect()
}

fn check(folder: &str) -> usize {
    let paths = bodies(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    let faults: Vec<_> = paths.iter().flat_map(|path| faults(path)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    paths.len()
}

#[test]
fn every_case_of_the_corpus_is_read_right() {
    match check("../shared/streams") {
        0 => eprintln!("skipped: there is no corpus in ../shared/streams"),
        count => eprintln!("{count} cases"),
    }
}
