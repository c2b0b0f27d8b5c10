//! The JSON reader, with serde_json as the judge.

use crate::properties::seeded;
use proptest::prelude::*;
use serde_json::Value as Judged;
use streamgauge::json::{Parser, Value};

fn any_json() -> impl Strategy<Value = Judged> {
    let scalar = prop_oneof![
        Just(Judged::Null),
        any::<bool>().prop_map(Judged::from),
        any::<u32>().prop_map(Judged::from),
        (-1e3..1e3_f64, -30..30).prop_map(|(digits, power)| Judged::from(digits * 10_f64.powi(power))),
        prop::collection::vec(any::<char>(), 0..20).prop_map(|text| String::from_iter(text).into()),
    ];
    scalar.prop_recursive(5, 40, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Judged::from),
            prop::collection::vec(("[a-cé]{0,3}", inner), 0..5).prop_map(Judged::from_iter),
        ]
    })
}

fn assert_same(ours: Value, judged: &Judged) {
    assert_eq!(ours.exists(), !judged.is_null());
    match judged {
        Judged::Null => {}
        Judged::Bool(truth) => assert!(ours.is_bool() && ours.is_true() == *truth),
        Judged::Number(number) => {
            let (ours, judged) = (ours.number().unwrap(), number.as_f64().unwrap());
            assert!((ours - judged).abs() <= if number.is_u64() { 0.0 } else { judged.abs() * 1e-13 });
        }
        Judged::String(text) => assert_eq!(&written(ours), text),
        Judged::Array(items) => {
            assert_eq!(ours.items().count(), items.len());
            ours.items().zip(items).for_each(|(ours, judged)| assert_same(ours, judged));
        }
        Judged::Object(members) => {
            assert!(ours.is_object() && !ours.get("absent").exists());
            members.iter().for_each(|(key, judged)| assert_same(ours.get(key), judged));
        }
    }
}

fn written(value: Value) -> String {
    let mut text = String::new();
    value.write(&mut text);
    text
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn values_read_as_serde_json_reads_them(judged in any_json()) {
        let (pretty, mut parser) = (format!("{judged:#}"), Parser::default());
        let document = parser.parse(&pretty).unwrap();
        assert_same(document.root(), &judged);
        if !judged.is_string() {
            assert_eq!(written(document.root()), judged.to_string());
        }
    }

    #[test]
    fn escaped_units_read_as_utf16(units in prop::collection::vec(prop_oneof![any::<u16>(), 0xD800..0xE000_u16], 0..8)) {
        let escaped: String = units.iter().map(|unit| format!("\\u{unit:04x}")).collect();
        let (text, mut parser) = (format!("\"{escaped}\""), Parser::default());
        assert_eq!(written(parser.parse(&text).unwrap().root()), String::from_utf16_lossy(&units));
    }
}

#[test]
fn every_short_run_of_tokens_is_accepted_exactly_if_serde_json_accepts_it() {
    let tokens = ["{", "}", "[", "]", ",", ":", "\"a\"", "null", "1 "];
    let mut parser = Parser::default();
    for length in 0..=6 {
        for number in 0..tokens.len().pow(length) {
            let text: String =
                (0..length).map(|place| tokens[number / tokens.len().pow(place) % tokens.len()]).collect();
            assert_eq!(parser.parse(&text).is_ok(), serde_json::from_str::<Judged>(&text).is_ok(), "{text}");
        }
    }
}

#[test]
fn a_path_takes_the_first_alternative_that_is_not_null() {
    let mut parser = Parser::default();
    let document = parser.parse(r#"{"a":{"b":null,"c":[{"d":1}]},"e":{"f":2}}"#).unwrap();
    assert_eq!(document.root().at("a.b|a.c.d|x.y|e.f|a").number(), Some(2.0));
    assert!(!document.root().has("a.b.c|f"));
}
