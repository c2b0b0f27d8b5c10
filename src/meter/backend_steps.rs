//! The steps that a backend names, in the syntax of the `Server-Timing` header.

use crate::json::Parser;
use crate::report::ServerTimingEntry;
use crate::units::Millis;

/// Further steps of one list are left out.
const MOST_STEPS: usize = 64;
/// A longer name is left out, since it may be something else.
const LONGEST_NAME: usize = 128;

/// Adds each name and duration of a list such as `db;dur=53, cache;desc="hit, warm"`. Descriptions may hold anything,
/// and are not kept.
pub fn read_steps(list: &str, steps: &mut Vec<ServerTimingEntry>) {
    for entry in split_outside_quotes(list, b',') {
        let mut parts = split_outside_quotes(entry, b';');
        let name = parts.next().unwrap_or_default();
        let is_token =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte));
        if is_token && (1..=LONGEST_NAME).contains(&name.len()) && steps.len() < MOST_STEPS {
            let duration_ms = Millis(parts.find_map(duration).unwrap_or(0.0)).rounded();
            steps.push(ServerTimingEntry { name: name.to_owned(), duration_ms });
        }
    }
}

/// `None` for another parameter. As in browsers, a duration that is no number is zero.
fn duration(parameter: &str) -> Option<f64> {
    let mut parts = split_outside_quotes(parameter, b'=');
    parts.next().filter(|name| name.eq_ignore_ascii_case("dur"))?;
    let value = parts.next().unwrap_or_default();
    let value = value.strip_prefix('"').and_then(|value| value.strip_suffix('"')).unwrap_or(value);
    let number = Parser::default().parse(value).ok().and_then(|json| json.root().number());
    // A report with a larger number could not be read back.
    Some(number.filter(|number| number.abs() < 1e15).unwrap_or(0.0))
}

fn split_outside_quotes(text: &str, mark: u8) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut is_escaped) = (false, false);
    let parts = text.as_bytes().split(move |&byte| {
        is_quoted ^= byte == b'"' && !is_escaped;
        is_escaped = is_quoted && byte == b'\\' && !is_escaped;
        byte == mark && !is_quoted
    });
    parts.map(|part| str::from_utf8(part.trim_ascii()).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn read(list: &str) -> Vec<(String, f64)> {
        let mut steps = Vec::new();
        read_steps(list, &mut steps);
        steps.into_iter().map(|step| (step.name, step.duration_ms.0)).collect()
    }

    #[test]
    fn a_list_reads_as_a_browser_reads_it() {
        let list = r#"miss, db ; DUR = 53.25;dur=9,, app;desc="a, \"b;dur=1";dur="47", odd;dur=soon, a b;dur=1, 東;dur=1"#;
        let expected = [("miss", 0.0), ("db", 53.25), ("app", 47.0), ("odd", 0.0)];
        assert_eq!(read(list), expected.map(|(name, duration)| (name.to_owned(), duration)));
        assert_eq!(read(&"step;dur=1e999,".repeat(1000)), vec![("step".to_owned(), 0.0); MOST_STEPS]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn no_description_changes_the_steps(text in r#"[a-z ,;="\\東]{0,24}"#, duration in 0..100_000_u32) {
            let quoted = text.replace('\\', r"\\").replace('"', r#"\""#);
            let steps = read(&format!(r#"first;desc="{quoted}";dur={duration}, second;dur=2, {text}"#));
            prop_assert_eq!(&steps[..2], [("first".to_owned(), duration.into()), ("second".to_owned(), 2.0)]);
        }
    }
}
