//! Statistics over reports read from JSON, as they are stored.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use streamgauge::report::{FindingCode, Phase};
use streamgauge::stats::{
    CompareOptions, Distribution, Sample, SavedReport, Summary, SummaryOptions, Verdict, compare, summarize,
};

fn stored(started_at: f64, end_ms: f64, tokens: u32, rate: f64) -> Value {
    json!({
        "schema": 1, "startedAt": 1.8e12 + started_at, "simulated": false, "outcome": "complete",
        "request": {}, "timing": { "endMs": end_ms }, "tokens": { "source": "o200k_base", "output": tokens },
        "speed": { "tokensPerSecond": rate }, "page": { "hidden": false },
    })
}

fn sample(report: Value) -> Sample {
    Sample::from(&serde_json::from_value::<SavedReport>(report).unwrap())
}

fn summary_of(reports: impl IntoIterator<Item = Value>) -> Summary {
    summarize(&reports.into_iter().map(sample).collect::<Vec<_>>(), SummaryOptions::default())
}

fn at_rates(rates: &[f64]) -> Vec<Sample> {
    rates.iter().map(|&rate| sample(stored(0.0, 1000.0, 30, rate))).collect()
}

#[test]
fn a_hundred_streams_at_30_make_3000_together() {
    let summary = summary_of((0..100).map(|_| stored(0.0, 10_000.0, 300, 30.0)));
    assert_eq!(summary.tokens_per_second.unwrap().p50, 30.0);
    assert_eq!(summary.system_tokens_per_second, Some(3000.0));
    assert_eq!(summary.mean_concurrency, Some(100.0));
}

#[test]
fn a_side_with_under_five_values_gets_no_verdict() {
    let verdict = |count| {
        let (slow, fast) = (at_rates(&vec![30.0; count]), at_rates(&[45.0; 20]));
        compare(&slow, &fast, CompareOptions::default()).tokens_per_second.unwrap().verdict
    };
    assert_eq!([verdict(1), verdict(4), verdict(5)], [Verdict::Unclear, Verdict::Unclear, Verdict::Better]);
}

#[test]
fn no_change_is_a_percentage_of_zero() {
    let comparison = compare(&at_rates(&[0.0; 9]), &at_rates(&[5.0; 9]), CompareOptions::default());
    assert_eq!(comparison.tokens_per_second, None);
}

fn with(changes: Value) -> Value {
    let mut report = stored(0.0, 2000.0, 30, 30.0);
    for (path, value) in changes.as_object().unwrap() {
        *path.split('.').fold(&mut report, |part, name| &mut part[name]) = value.clone();
    }
    report
}

#[test]
fn a_user_gave_up_who_stopped_before_any_text_was_visible() {
    let stopped = |answer_ms: Option<u32>, visible_ms: Option<u32>, why: Option<&str>| {
        summary_of([with(json!({
            "outcome": "aborted", "timing.userActionMs": -50, "timing.firstAnswerMs": answer_ms,
            "timing.firstVisibleMs": visible_ms, "timing.visibleUnavailable": why,
        }))])
    };
    let waiting = stopped(None, None, Some("no-answer"));
    assert_eq!((waiting.aborted, waiting.gave_up, waiting.gave_up_after_ms.unwrap().p50), (1, 1, 2050.0));
    assert_eq!(stopped(Some(400), None, Some("not-found")).gave_up, 1, "the page held the text back");

    let reading = stopped(Some(400), Some(420), None);
    assert_eq!((reading.aborted, reading.gave_up, reading.gave_up_after_ms), (1, 0, None));
    for why in ["hidden", "away", "overflow", "engine-late", "no-page"] {
        assert_eq!(
            (stopped(Some(400), None, Some(why)).gave_up, stopped(None, None, Some(why)).gave_up),
            (0, 1)
        );
    }
}

fn rendered(render_ms: u32, updates: u32, freeze_ms: u32) -> Value {
    with(json!({
        "timing.firstVisibleMs": 400 + render_ms, "timing.lastVisibleMs": 2000 + render_ms,
        "diagnosis.phases": [
            { "name": "server", "durationMs": 400 },
            { "name": "first-render", "durationMs": render_ms },
            { "name": "of-a-later-release", "durationMs": 1 },
        ],
        "screen": { "updates": updates, "longestFreezeMs": freeze_ms, "lagMs": { "p50": render_ms } },
    }))
}

#[test]
fn a_slower_render_is_blamed_on_the_page_and_not_the_model() {
    let side = |render_ms: u32, updates: u32, freeze_ms| -> Vec<Sample> {
        (0..9).map(|jitter: u32| sample(rendered(render_ms + jitter, updates + jitter, freeze_ms))).collect()
    };
    let comparison = compare(&side(10, 134, 0), &side(210, 77, 600), CompareOptions::default());
    let phases: Vec<_> =
        comparison.phases.iter().map(|(&name, it)| (name, it.difference, it.verdict)).collect();
    assert_eq!(
        phases,
        [
            (Phase::Server, 0.0, Verdict::Unclear),
            (Phase::Tool, 0.0, Verdict::Unclear),
            (Phase::FirstRender, 200.0, Verdict::Worse),
        ]
    );
    let screen = comparison.screen.unwrap();
    let (updates, freeze) = (screen.updates.unwrap(), screen.longest_freeze_ms.unwrap());
    assert_eq!((updates.before, updates.after, updates.verdict), (138.0, 81.0, Verdict::Worse));
    assert_eq!((freeze.difference_interval, freeze.verdict), ((600.0, 600.0), Verdict::Worse));
    assert_eq!(screen.layout_shift, None);
    assert_eq!(comparison.last_visible_ms.unwrap().verdict, Verdict::Worse);
    assert_eq!(comparison.tokens_per_second.unwrap().verdict, Verdict::Unclear);
}

#[test]
fn time_spent_elsewhere_is_no_sample_of_the_screen() {
    for why in ["hidden", "away", "overflow"] {
        let mut report = rendered(9000, 1, 9000);
        report["timing"]["visibleUnavailable"] = json!(why);
        let summary = summary_of([report]);
        assert_eq!((summary.last_visible_ms, summary.screen, summary.phases.len()), (None, None, 0));
        assert_eq!(summary.end_ms.unwrap().count, 1);
    }
}

#[test]
fn cache_writes_are_part_of_anthropics_prompt() {
    let usage = json!({ "input": 100, "cachedInput": 500, "cacheWrite": 400 });
    let summary = summary_of([with(json!({ "request.format": "anthropic", "tokens.provider": usage }))]);
    assert_eq!((summary.prompt_tokens.unwrap().p50, summary.cached_prompt_share.unwrap().p50), (1000.0, 0.5));
}

fn with_role(role: Option<&str>, first_output_ms: u32) -> Value {
    with(
        json!({ "turn.role": role, "timing.firstOutputMs": first_output_ms, "tokens.prompt": first_output_ms }),
    )
}

#[test]
fn an_aside_is_counted_and_is_in_no_figure() {
    let mut title = with_role(Some("aside"), 9);
    title["outcome"] = json!("aborted");
    title["diagnosis"] = json!({ "findings": [{ "code": "stall" }] });
    title["network"] = json!({ "serverTiming": [{ "name": "title", "durationMs": 5 }] });
    let timed = || [with_role(Some("reply"), 400), with_role(Some("step"), 300), with_role(None, 500)];
    let summary = summary_of(timed().into_iter().chain([title]));
    assert_eq!((summary.requests, summary.replies, summary.asides, summary.aborted), (4, 2, 1, 1));
    assert_eq!(summary.first_output_ms.map(|spread| (spread.count, spread.min)), Some((3, 300.0)));
    assert_eq!(
        Summary { requests: 3, asides: 0, aborted: 0, visits: 3, exact: 3, ..summary },
        summary_of(timed())
    );
}

#[test]
fn a_title_does_not_hide_a_later_first_token() {
    let side = |first_output_ms: u32| -> Vec<Sample> {
        let replies = (0..5).map(|jitter| with_role(Some("reply"), first_output_ms + jitter));
        replies.chain([with_role(Some("aside"), 150)]).map(sample).collect()
    };
    let change = compare(&side(300), &side(1600), CompareOptions::default()).first_output_ms.unwrap();
    assert_eq!((change.difference, change.verdict, change.too_few), (1300.0, Verdict::Worse, false));
}

#[test]
fn the_total_time_is_to_the_last_visible_text() {
    let total = |changes| summary_of([with(changes)]).total_ms.map(|spread| spread.p50);
    assert_eq!(total(json!({ "timing.userActionMs": -100, "timing.lastVisibleMs": 5000 })), Some(5100.0));
    assert_eq!(total(json!({ "timing.lastVisibleMs": 5000, "outcome": "unknown" })), Some(5000.0));
    assert_eq!(total(json!({ "timing.lastVisibleMs": 5000, "turn.role": "step" })), None);
    assert_eq!(total(json!({ "timing.visibleUnavailable": "not-found" })), None);
    assert_eq!(total(json!({ "timing.visibleUnavailable": "no-page" })), Some(2000.0));
}

fn with_causes(retrieval_ms: f64, codes: &[&str]) -> Value {
    let step = |name, duration: f64| json!({ "name": name, "durationMs": duration });
    let half = step("retrieval", retrieval_ms / 2.0);
    with(json!({
        "network.serverTiming": [half, half, step("auth", 20.0), step("cache", 0.0), step("clock", -5.0)],
        "diagnosis.findings": codes.iter().map(|code| json!({ "code": code })).collect::<Vec<_>>(),
    }))
}

#[test]
fn causes_and_backend_steps_add_up() {
    let summary = summary_of([
        with_causes(1400.0, &["stall", "slow-backend-step", "of-a-later-release"]),
        with_causes(1200.0, &["slow-backend-step", "slow-backend-step"]),
        with_causes(100.0, &[]),
        with(json!({})),
    ]);
    let causes: Vec<_> = summary.causes.iter().map(|cause| (cause.code, cause.share)).collect();
    assert_eq!(causes, [(FindingCode::SlowBackendStep, 0.5), (FindingCode::Stall, 0.25)]);
    let steps: Vec<_> =
        summary.backend_steps.iter().map(|(name, it)| (&name[..], it.count, it.p50)).collect();
    assert_eq!(steps, [("auth", 3, 20.0), ("retrieval", 3, 1200.0)]);
}

#[test]
fn a_comparison_leads_with_the_cause_that_grew() {
    let side = |retrieval_ms, codes| vec![sample(with_causes(retrieval_ms, codes)); 6];
    let before = side(100.0, &["stall", "flicker"]);
    let comparison =
        compare(&before, &side(1400.0, &["flicker", "slow-backend-step"]), CompareOptions::default());
    let causes: Vec<_> =
        comparison.causes.iter().map(|it| (it.code, it.share.difference, it.share.verdict)).collect();
    assert_eq!(
        causes,
        [
            (FindingCode::SlowBackendStep, 1.0, Verdict::Worse),
            (FindingCode::Flicker, 0.0, Verdict::Unclear),
            (FindingCode::Stall, -1.0, Verdict::Better),
        ]
    );
    let steps: Vec<_> = comparison.backend_steps.values().map(|it| (it.difference, it.verdict)).collect();
    assert_eq!(steps, [(0.0, Verdict::Unclear), (1300.0, Verdict::Worse)]);
}

#[test]
fn many_answers_of_a_few_visits_are_too_few() {
    let side = |visits: u32, rate: u32| -> Vec<Sample> {
        let answer =
            |index: u32| json!({ "page.visit": (index % visits).to_string(), "speed.tokensPerSecond": rate });
        (0..50).map(answer).map(with).map(sample).collect()
    };
    let comparison = compare(&side(4, 30), &side(5, 45), CompareOptions::default());
    let change = comparison.tokens_per_second.unwrap();
    assert_eq!((change.verdict, change.too_few, comparison.before.visits), (Verdict::Unclear, true, 4));
    assert!(comparison.warnings[0].message.ends_with("5 visits a side. There are 4 and 5."));
}

#[test]
fn users_who_differ_from_each_other_are_no_change() {
    let mut random = oorandom::Rand64::new(3);
    let mut visit = |name: u32| {
        let (own_ms, stalls) = (300.0 + 900.0 * random.rand_float(), random.rand_float() < 0.3);
        let findings = if stalls { json!([{ "code": "stall" }]) } else { json!([]) };
        let answer = |_| {
            let first_output_ms = own_ms + 100.0 * random.rand_float();
            sample(with(json!({
                "page.visit": name.to_string(), "timing.firstOutputMs": first_output_ms, "diagnosis.findings": findings,
            })))
        };
        (0..8).map(answer).collect::<Vec<_>>()
    };
    let (mut times, mut causes) = (0, 0);
    for _ in 0..60 {
        let [before, after] = [(); 2].map(|()| (0..15).flat_map(&mut visit).collect::<Vec<_>>());
        let comparison = compare(&before, &after, CompareOptions::default());
        times += u32::from(comparison.first_output_ms.unwrap().verdict != Verdict::Unclear);
        causes += u32::from(comparison.causes[0].share.verdict != Verdict::Unclear);
    }
    // Three are to be expected. Taking the answers as unrelated gives about thirty.
    assert!(times <= 7 && causes <= 7, "{times} and {causes} of 60");
}

fn any_json() -> impl Strategy<Value = Value> {
    prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        (0.0..1e15).prop_map(Value::from),
        ".{0,8}".prop_map(Value::from),
        Just(json!({})),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_percentile_is_the_least_value_with_that_share_at_or_below_it(
        values in prop::collection::vec((0..50_u32).prop_map(f64::from), 1..300),
    ) {
        let spread = Distribution::of(values.clone()).unwrap();
        for (percent, found) in [(1, spread.p1), (10, spread.p10), (50, spread.p50), (75, spread.p75), (90, spread.p90), (99, spread.p99)] {
            let covers = |limit: &f64| values.iter().filter(|value| *value <= limit).count() * 100 >= percent * values.len();
            prop_assert_eq!(Some(found), values.iter().copied().filter(covers).min_by(f64::total_cmp));
        }
    }

    #[test]
    fn the_system_rate_counts_each_busy_millisecond_once(
        flights in prop::collection::vec((0..400_u32, 1..80_u32), 1..20),
    ) {
        let busy = (0..500).filter(|at| flights.iter().any(|&(start, length)| (start..start + length).contains(at))).count();
        let summary = summary_of(flights.iter().map(|&(start, length)| stored(start.into(), length.into(), 7, 1.0)));
        prop_assert_eq!(summary.system_tokens_per_second, Some(flights.len() as f64 * 7000.0 / busy as f64));
    }

    #[test]
    fn a_damaged_report_is_refused_or_gives_finite_figures(
        field in prop::sample::select(vec!["/startedAt", "/timing", "/timing/endMs", "/tokens/output", "/speed/tokensPerSecond", "/outcome"]),
        value in any_json(),
    ) {
        let mut report = stored(0.0, 1000.0, 30, 30.0);
        *report.pointer_mut(field).unwrap() = value;
        if let Ok(report) = serde_json::from_value::<SavedReport>(report) {
            let summary = summarize(&[Sample::from(&report)], SummaryOptions { by: "dayHour".parse().ok(), ..Default::default() });
            let printed = format!("{summary:?}");
            prop_assert!(!printed.contains("NaN") && !printed.contains(": inf") && !printed.contains("(inf"), "{}", printed);
        }
    }
}
