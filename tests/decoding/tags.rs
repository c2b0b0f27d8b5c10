//! Reasoning that comes inside the answer's own text.

use crate::heard::*;
use serde_json::json;
use streamgauge::dialect::Decoder;

#[track_caller]
fn assert_split(tags: &[(&str, &str)], text: &str, reasoning: &str, answer: &str) {
    let characters: Vec<char> = text.chars().collect();
    // A lone `[` is not held back, so a tag that begins with one has to come with more of it.
    for size in if text.starts_with('[') { 2 } else { 1 }..=characters.len() {
        let (mut decoder, mut heard) = (Decoder::new(SSE, EXPECTED), Heard::default());
        decoder.set_reasoning_tags(tags.iter().map(|&(open, close)| (open.into(), close.into())).collect());
        for piece in characters.chunks(size) {
            decoder.message(&chat(&String::from_iter(piece)), None, &mut heard);
        }
        decoder.finish(&mut heard);
        assert_eq!((&*heard.reasoning, &*heard.answer), (reasoning, answer), "{text} by {size}");
    }
}

#[test]
fn tags_are_found_wherever_events_cut_them() {
    for (text, reasoning, answer) in [
        ("<think>a < b</think>é", "a < b", "é"),
        ("\n<think>a</think>b<think>c</think>d", "ac", "\nbd"),
        ("<think>never closed </thi", "never closed </thi", ""),
        ("opened in the prompt</think>b", "opened in the prompt", "b"),
        ("<think>a</think>b</think>c", "a", "b</think>c"),
        ("<<think><think></think>", "<think>", "<"),
        ("\n<thinking>a</thinking> <thi", "a", "\n <thi"),
        ("◁think▷a◁/think▷b", "a", "b"),
        ("[THINK]a.[/THINK]b", "a.", "b"),
        ("<think>Use `a`</think>b", "Use `a`", "b"),
        ("<think>so be it </think>b", "so be it ", "b"),
        ("<think>```\ncut short\n</think>b", "```\ncut short\n", "b"),
        ("```\na\n```\n</think>b", "```\na\n```\n", "b"),
    ] {
        assert_split(&[], text, reasoning, answer);
    }
}

#[test]
fn a_tag_that_is_talked_about_is_text() {
    for text in [
        "Write `<think>` and `</think>`.",
        "It puts <think> first and </think> last.",
        "```\n<think>\na\n</think>\n```",
        "~~~\n```\n<think>\na\n~~~",
        "raw.split(\"</think>\")",
        "Like so:\n<thinking>a</thinking>",
    ] {
        assert_split(&[], text, "", text);
    }
    assert_split(&[], "<think>a `</think>` b</think>c", "a `</think>` b", "c");
    assert_split(&[], "<think>```\n</think>\n```\n</think>c", "```\n\n```\n</think>", "c");
}

#[test]
fn the_users_own_tags_count_as_think_does() {
    let tags = [("", "x"), ("<plan>", "</plan>"), ("%%", "%%")];
    assert_split(&tags, "a\n<plan>b</plan>x%%d%%", "bd", "a\nx");
    assert_split(&tags, "b.</plan>c", "b.", "c");
    assert_split(&tags, "<think>b</think>c", "b", "c");
}

#[test]
fn harmony_channels_are_told_apart() {
    let analysis = "<|channel|>analysis<|message|>Hm<|end|><|start|>assistant<|channel|>";
    assert_split(&[], &format!("{analysis}final<|message|>Hi<|return|>"), "Hm", "Hi");
    let heard = hear([chat(&format!(
        "{analysis}commentary to=functions.f <|constrain|>json<|message|>{{}}<|call|>"
    ))]);
    assert_eq!((heard.tool_calls, &*heard.arguments, &*heard.answer), (1, "{}", ""));
}

#[test]
fn a_tag_is_text_where_reasoning_has_a_field_of_its_own() {
    let heard =
        hear([json!({ "choices": [{ "delta": { "reasoning": "Hm." } }] }).to_string(), chat("So.</think>")]);
    assert_eq!((&*heard.reasoning, &*heard.answer), ("Hm.", "So.</think>"));
}

#[test]
fn only_a_possible_tag_is_held_back() {
    let (mut decoder, mut heard) = (Decoder::new(SSE, EXPECTED), Heard::default());
    for (text, so_far) in [("a <b", "a <b"), ("\n<th", "a <b\n"), ("ere", "a <b\n<there")] {
        decoder.message(&chat(text), None, &mut heard);
        assert_eq!(heard.answer, so_far);
    }
}
