//! The ways to show an answer, and their figures.

use crate::support::*;
use streamgauge::report::OutputKind::Answer;
use streamgauge::sim::{Profile, Reveal, SimulatedFormat, Source, Timeline};

fn timeline(profile: Profile, text: &str) -> Timeline {
    Timeline::paced(run_of(&Source::Profile(profile), tokenized(text)), PACING)
}

fn figures(timeline: &Timeline, reveal: Reveal) -> (Option<f64>, f64, Option<f64>) {
    let figures = timeline.view(reveal).figures;
    (figures.first_visible_ms.map(|at| at.0), figures.total_ms.0, figures.reader_wait_ms.map(|wait| wait.0))
}

#[test]
fn a_worked_answer() {
    // Eight tokens, 500 ms apart from 1 s on. The reader needs 200 ms for each.
    let timeline = timeline(Profile::steady(1000.0, 2.0), "It is late. We should go.");
    assert_eq!(figures(&timeline, Reveal::AsItComes), (Some(1000.0), 5000.0, Some(7.0 * 300.0)));
    assert_eq!(figures(&timeline, Reveal::Smoothed), figures(&timeline, Reveal::AsItComes));
    // " We" at 3 s proves the first sentence over; its four tokens last until 3.8 s, and the close is at 5 s.
    assert_eq!(figures(&timeline, Reveal::BySentence), (Some(3000.0), 5000.0, Some(1200.0)));
    assert_eq!(figures(&timeline, Reveal::WhenComplete), (Some(5000.0), 5000.0, Some(0.0)));
}

#[test]
fn as_it_comes_agrees_with_the_meter() {
    let profile =
        Profile { jitter: 1.0, stalls: vec![stall(9, 4000.0, false)], ..Profile::steady(300.0, 6.0) };
    let run = prose(&profile, 80);
    let report = measure(&run, SimulatedFormat::OpenaiChat);
    let timeline = Timeline::new(run);
    let figures = timeline.view(Reveal::AsItComes).figures;
    assert!(figures.reader_wait_ms.unwrap().0 > 1000.0);
    assert_eq!(figures.reader_wait_ms, report.cadence.reader_wait_ms);
    assert_eq!(figures.first_visible_ms, report.timing.first_answer_ms);
}

#[test]
fn by_sentence_shows_whole_sentences() {
    let timeline = timeline(Profile::steady(0.0, 50.0), "Pi is 3.14 or so. Really?\n你好。再见");
    let answer = timeline.run().text(Answer);
    let shown: Vec<_> =
        timeline.steps(Reveal::BySentence).iter().map(|step| answer.slice(0, step.tokens)).collect();
    assert_eq!(
        shown,
        [
            "Pi is 3.14 or so.",
            "Pi is 3.14 or so. Really?\n",
            "Pi is 3.14 or so. Really?\n你好。",
            answer.as_str()
        ]
    );
}

#[test]
fn smoothing_fills_a_proxys_silences_and_never_runs_ahead() {
    let timeline = timeline(Profile { buffer_bytes: 4096, ..Profile::steady(300.0, 50.0) }, PROSE);
    let (arrived, smoothed) = (timeline.steps(Reveal::AsItComes), timeline.steps(Reveal::Smoothed));
    let longest_gap = |steps: &[streamgauge::sim::Shown]| {
        steps.windows(2).map(|pair| (pair[1].at - pair[0].at).0).fold(0.0, f64::max)
    };
    assert!(longest_gap(&arrived) > 400.0 && longest_gap(&smoothed) < 50.0);
    assert_eq!(smoothed[0].at, arrived[0].at);
    assert!(
        smoothed
            .iter()
            .all(|step| arrived.iter().any(|come| come.at <= step.at && come.tokens >= step.tokens))
    );
}

#[test]
fn blank_text_is_not_visible() {
    assert_eq!(
        figures(&timeline(Profile::steady(100.0, 10.0), "\n\nHello"), Reveal::AsItComes).0,
        Some(200.0)
    );
    assert_eq!(
        figures(&timeline(Profile::steady(100.0, 10.0), ""), Reveal::WhenComplete),
        (None, 100.0, None)
    );
}

#[test]
fn a_fixed_pace_for_each_word_holds_a_fast_model_back() {
    // Each " word" is one token, so 10 ms a word is 100 tokens a second.
    let fast = timeline(Profile::steady(500.0, 350.0), &" word".repeat(350));
    let (paced, plain) = (fast.screen(Reveal::WordPace).unwrap(), fast.screen(Reveal::AsItComes).unwrap());
    assert_near(paced.tokens_per_second.unwrap(), 100.0, 0.02);
    assert_near(paced.lag_ms.unwrap().max.0, 2500.0, 0.02);
    assert_near(plain.tokens_per_second.unwrap(), 350.0, 0.02);
    assert!(plain.lag_ms.unwrap().max.0 < 17.0);
    // A slow model pays only the wait for the space after each word.
    let slow = timeline(Profile::steady(500.0, 10.0), "It is late");
    assert_eq!(figures(&slow, Reveal::WordPace), (Some(600.0), 800.0, Some(0.0)));
}

#[test]
fn a_redraw_interval_shows_the_first_text_at_once_and_the_rest_in_steps() {
    let timeline = timeline(Profile::steady(500.0, 40.0), &" word".repeat(11));
    let steps: Vec<_> = timeline.steps(Reveal::RedrawInterval).iter().map(|s| (s.at.0, s.tokens)).collect();
    assert_eq!(steps, [(500.0, 1), (600.0, 5), (700.0, 9), (800.0, 11)]);
    assert_eq!(timeline.screen(Reveal::RedrawInterval).unwrap().updates, 4);
}

#[test]
fn a_fade_ends_after_the_last_text_and_holding_text_back_is_a_freeze() {
    let timeline = timeline(Profile::steady(500.0, 10.0), "It is late. We should all go home now.");
    assert_eq!(figures(&timeline, Reveal::FadeIn), (Some(500.0), 1800.0, Some(0.0)));
    assert!(timeline.screen(Reveal::FadeIn).unwrap().freezes.is_empty());
    assert_near(timeline.screen(Reveal::BySentence).unwrap().longest_freeze_ms.0, 700.0, 0.03);
}

#[test]
fn text_that_waits_before_any_is_shown_is_a_freeze_too() {
    // The first word comes at 600 ms, " We" at 1 s, and the close at 1.6 s.
    let timeline = timeline(Profile::steady(500.0, 10.0), "\n\nIt is late. We should all go home.");
    let first_freeze = |reveal| timeline.view(reveal).figures.first_freeze_ms.0;
    let reveals = [Reveal::AsItComes, Reveal::WordPace, Reveal::BySentence, Reveal::WhenComplete];
    assert_eq!(reveals.map(first_freeze), [0.0, 0.0, 400.0, 1000.0]);
}
