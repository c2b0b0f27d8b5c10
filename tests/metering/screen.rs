use streamgauge::screen::{AnswerOnScreen, OtherText, Resemblance};
use streamgauge::units::Millis;

fn arrived(text: &str) -> AnswerOnScreen {
    let mut screen = AnswerOnScreen::default();
    text.chars().for_each(|c| screen.push(c.encode_utf8(&mut [0; 4])));
    screen
}

fn resemblance(answer: &str, text: &str, before: &str) -> Resemblance {
    let prompt = ["Hello".to_owned(), "Say: the quick brown fox jumps over the dog, please".to_owned()];
    let other = OtherText { prompt: &prompt, reasoning: "They greet me. I should say: Good morning to you" };
    arrived(answer).resemblance(text, before, other)
}

#[test]
fn the_opening_is_recognised_after_rendering() {
    for (answer, text) in [
        ("**Paris** is", "Paris"),
        ("# Title\n", "T"),
        ("1. First step", "First step"),
        ("```python\nimport os", "import"),
        ("<p>Hello there", "Hello there"),
        ("![a cat](cat.png) Cats purr", "Cats"),
        ("{\"city\": \"Paris\"}", "Paris"),
        ("{\"city\": \"Paris\"}", "{\"city\":"),
        ("It's \"fine\"", "It’s “fine”"),
        ("Sure", "Assistant: Sure▍"),
        ("你好，世界", "你好"),
        ("👍", "👍"),
    ] {
        assert_eq!(resemblance(answer, text, ""), Resemblance::Opening, "{answer} as {text}");
    }
    assert_eq!(resemblance("Sure", "You: hi\nBot Sure", "You: hi\nBot "), Resemblance::Opening);
}

#[test]
fn other_text_is_not() {
    for (answer, text, before) in [
        ("Thinking about it", "Thinking…", ""),
        ("Thinking about it", "Thinking..", "Thinking."),
        ("The answer", "Typing", ""),
        ("A cat", "Send a", ""),
        ("the quick brown fox", "Say: the quick brown fox jumps over the dog, please", ""),
        ("Good morning to you", "They greet me. I should say: Good morning to you", "They greet me."),
    ] {
        assert_eq!(resemblance(answer, text, before), Resemblance::None, "{answer} as {text}");
    }
    assert_eq!(resemblance("Hello to you", "Hello", ""), Resemblance::OpeningOrEcho);
    assert_eq!(resemblance("Hello to you", "Hello to", "Hello"), Resemblance::Opening);
}

#[test]
fn text_from_the_middle_counts_where_the_start_is_typeset() {
    let text = "is the ratio that we were looking for";
    assert_eq!(resemblance(&format!("$\\frac{{a}}{{b}}$ {text}"), text, ""), Resemblance::Excerpt);
}

#[test]
fn the_end_is_the_frame_that_shows_the_last_mark() {
    let mut screen = arrived("The capital of France is Paris.");
    screen.follow(Millis(10.0), "The capital of");
    assert_eq!(screen.end_shown_at(), None);
    screen.follow(Millis(20.0), "The capital of France is Paris");
    assert!(!screen.is_end_certain());
    screen.follow(Millis(30.0), "The capital of France is Paris.");
    screen.follow(Millis(40.0), "The capital of France is Paris. Copy");
    assert_eq!((screen.end_shown_at(), screen.is_end_certain()), (Some(Millis(30.0)), true));
}

#[test]
fn the_end_is_found_behind_markup_and_before_buttons() {
    for (answer, text) in [
        ("Read more in [the manual](https://example.com/docs).", "Read more in the manual. Copy Retry"),
        ("Steps to take:\n1. Open\n2. Close", "Steps to take:OpenClose"),
        ("Use this one:\n```js\nlet a = b<c\n```", "Use this one:let a = b<c"),
        ("Odd <img src=x> ![pixel](/p.png) [link](f:a(1)) done.", "Odd <img src=x> pixel link done."),
        ("Fish &amp; chips for all 🎉", "Fish & chips for all"),
    ] {
        let mut screen = arrived(answer);
        screen.follow(Millis(5.0), text);
        assert_eq!(screen.end_shown_at(), Some(Millis(5.0)), "{answer}");
    }
}

#[test]
fn a_refrain_is_not_the_end_while_the_page_goes_on() {
    let refrain = "and the river runs on down to the sea, as it always has";
    let song = format!("First verse {refrain}, a second verse about other things, {refrain}");
    let mut screen = arrived(&song);
    let second_verse = song.find("other").unwrap();
    for shown in 1..=song.len() {
        screen.follow(Millis(shown as f64), &song[..shown]);
        assert!(shown != second_verse || screen.end_shown_at().is_none());
    }
    assert_eq!(screen.end_shown_at(), Some(Millis(song.len() as f64)));
}

#[test]
fn an_answer_that_repeats_itself_ends_when_the_page_stops() {
    let mut screen = arrived(&"again ".repeat(100));
    for count in 1..=100 {
        screen.follow(Millis(count as f64), &"again ".repeat(count));
    }
    assert_eq!((screen.end_shown_at(), screen.is_end_certain()), (Some(Millis(100.0)), false));
}
