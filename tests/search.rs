//! The search for what changed, over made-up traffic with known faults.

use oorandom::Rand64;
use serde_json::json;
use streamgauge::stats::{
    FoundChange, Grouping, Sample, SavedReport, SearchOptions, SearchedFigure, Verdict, find_changes,
};

const DAY_MS: f64 = 86_400_000.0;
/// In the order of their days, which is not that of their names.
const RELEASES: [&str; 4] = ["f3a9", "c071", "9be2", "14dd"];

/// One visit: three answers that share a device, a network and their luck.
struct Visit {
    day: usize,
    hour: f64,
    release: &'static str,
    model: &'static str,
    device: &'static str,
    zone: &'static str,
    /// From 0 to 1, for a case that changes only some visits.
    luck: f64,
    added_ms: f64,
    rate: f64,
    fails: bool,
}

fn traffic(seed: u64, days: usize, visits_a_day: usize, change: impl Fn(&mut Visit)) -> Vec<Sample> {
    let mut random = Rand64::new(seed.into());
    let mut draw = move || random.rand_float();
    let mut samples = Vec::new();
    for index in 0..days * visits_a_day {
        let day = index / visits_a_day;
        let mut pick = |names: &[&'static str]| names[(draw() * names.len() as f64) as usize];
        let mut visit = Visit {
            day,
            release: RELEASES[day],
            model: pick(&["small", "medium", "large"]),
            device: pick(&["phone", "desktop"]),
            zone: pick(&["Tokyo", "Berlin", "Lima", "Lagos", "Delhi"]),
            hour: 24.0 * draw(),
            luck: draw(),
            added_ms: 0.0,
            rate: 50.0,
            fails: draw() < 0.02,
        };
        change(&mut visit);
        let usual_ms = match visit.model {
            "small" => 400.0,
            "medium" => 900.0,
            _ => 2000.0,
        } * (draw() + draw() - 1.0).exp();
        for _ in 0..3 {
            let wait = (!visit.fails).then(|| usual_ms * (0.9 + 0.2 * draw()) + visit.added_ms);
            let report = json!({
                "schema": 1, "startedAt": (20_000.0 + day as f64 + visit.hour / 24.0) * DAY_MS, "simulated": false,
                "outcome": if visit.fails { "error" } else { "complete" }, "labels": { "release": visit.release },
                "request": { "model": wait.map(|_| visit.model) }, "timing": { "visibleLatencyMs": wait },
                "tokens": { "source": "o200k_base" }, "speed": { "tokensPerSecond": wait.map(|_| visit.rate * (0.7 + 0.6 * draw())) },
                "page": { "hidden": false, "visit": index.to_string(), "device": visit.device, "timeZone": visit.zone },
            });
            samples.push(Sample::from(&serde_json::from_value::<SavedReport>(report).unwrap()));
        }
    }
    samples
}

fn search(samples: &[Sample]) -> Vec<FoundChange> {
    let along = vec![Grouping::Label("release".into()), Grouping::Day];
    find_changes(samples, &SearchOptions { along, ..Default::default() }).changes
}

fn found(visits_a_day: usize, change: impl Fn(&mut Visit)) -> Vec<FoundChange> {
    search(&traffic(1, 2, visits_a_day, |visit| {
        if visit.day == 1 {
            change(visit);
        }
    }))
}

/// For whom each change is, such as `small phone`.
fn whom(changes: &[FoundChange]) -> Vec<String> {
    let names = |change: &FoundChange| {
        change.groups.iter().map(|group| &group.name[..]).collect::<Vec<_>>().join(" ")
    };
    changes.iter().map(names).collect()
}

fn assert_moved((before, after): (f64, f64), expected: f64, margin: f64) {
    assert!((after - before - expected).abs() < margin, "from {before} to {after}, and not by {expected}");
}

#[test]
fn one_slower_model_is_found_once_in_the_release_that_brought_it() {
    let changes = search(&traffic(1, 4, 400, |visit| {
        if visit.day >= 2 && visit.model == "medium" {
            visit.added_ms = 400.0;
        }
    }));
    assert_eq!(whom(&changes), ["medium"]);
    let change = &changes[0];
    assert_eq!((&change.by[..], &change.first[..], &change.second[..]), ("labels.release", "c071", "9be2"));
    assert_eq!((change.figure, change.verdict), (SearchedFigure::VisibleLatencyMs, Verdict::Worse));
    assert_moved((change.before, change.after), 400.0, 120.0);
}

#[test]
fn a_change_is_put_down_to_everyone_or_to_just_those_who_have_it() {
    let slower = |whose: fn(&Visit) -> bool| {
        let mut names = whom(&found(900, |visit| visit.rate = if whose(visit) { 30.0 } else { 50.0 }));
        names.sort();
        names
    };
    assert_eq!(slower(|_| true), [""]);
    assert_eq!(slower(|visit| visit.model != "small"), ["large", "medium"]);
    assert_eq!(slower(|visit| visit.model == "small" && visit.device == "phone"), ["small phone"]);
    assert_eq!(slower(|visit| visit.hour as u32 == 14), ["14:00"]);
}

#[test]
fn more_traffic_to_the_slow_model_is_a_change_of_mix() {
    let changes = found(600, |visit| visit.model = if visit.luck < 0.4 { "large" } else { visit.model });
    assert_eq!(changes.len(), 1, "{changes:?}");
    let mix = changes[0].mix.as_ref().unwrap();
    assert_eq!(mix.group.name, "large");
    assert!(changes[0].after > changes[0].before + 300.0);
    assert_moved(mix.shares, 0.27, 0.08);
    assert_moved(mix.at_same_mix, 0.0, 130.0);
}

#[test]
fn a_faster_mix_does_not_hide_a_slower_release() {
    let changes = found(600, |visit| {
        visit.model = if visit.luck < 0.6 { "small" } else { visit.model };
        visit.added_ms = 200.0;
    });
    assert_eq!((changes[0].verdict, changes[0].weighted, &changes[0].mix), (Verdict::Worse, true, &None));
    assert_moved((changes[0].before, changes[0].after), 200.0, 80.0);
}

#[test]
fn a_release_that_moves_everyone_to_another_model_answers_for_it() {
    let changes = search(&traffic(1, 2, 100, |visit| visit.model = ["small", "large"][visit.day]));
    assert_eq!(whom(&changes), [""]);
    assert_eq!((changes[0].verdict, &changes[0].mix), (Verdict::Worse, &None));
}

#[test]
fn failures_are_found_although_they_name_no_model() {
    let changes = found(900, |visit| visit.fails |= visit.zone == "Lima" && visit.luck < 0.4);
    assert_eq!(whom(&changes), ["Lima"]);
    assert_eq!((changes[0].figure, &changes[0].mix), (SearchedFigure::Failures, &None));
    assert_moved((changes[0].before, changes[0].after), 0.4, 0.1);
}

#[test]
fn a_change_with_no_release_is_a_day_s() {
    let changes = found(300, |visit| (visit.release, visit.rate) = (RELEASES[0], 80.0));
    assert_eq!(whom(&changes), [""]);
    assert_eq!((&changes[0].by[..], changes[0].verdict), ("day", Verdict::Better));
}

#[test]
fn neither_a_canary_nor_a_wrong_clock_changes_what_is_compared() {
    let changes = search(&traffic(1, 2, 400, |visit| {
        if visit.day == 1 {
            visit.rate = 40.0;
            visit.hour -= if visit.luck < 0.005 { 24.0 * 400.0 } else { 0.0 };
        } else if visit.hour > 23.3 {
            visit.release = "canary";
        }
    }));
    assert_eq!(
        (&changes[0].first[..], &changes[0].second[..], changes[0].verdict),
        ("f3a9", "c071", Verdict::Worse)
    );
}

#[test]
fn where_nothing_changed_about_one_search_in_twenty_finds_something_at_most() {
    let alarms = (0..40).filter(|&seed| !search(&traffic(seed, 2, 150, |_| ())).is_empty()).count();
    assert!(alarms <= 3, "{alarms} of 40");
}
