//! A page that is blocked or frozen reads late. Every model here writes 50 tokens a second.

use crate::streams::*;
use streamgauge::Report;
use streamgauge::meter::{Ending, Interest, MainThread, Meter, Surroundings};
use streamgauge::report::{Delivery, Interval, SpeedUnavailable};
use streamgauge::units::Millis;

fn intervals(spans: impl IntoIterator<Item = (f64, f64)>) -> Vec<Interval> {
    spans.into_iter().map(|(start, end)| Interval::between(Millis(start), Millis(end))).collect()
}

/// 200 tokens from 500 ms on. Each is read once the page is free, and `turn` ms after the one before at best.
fn read_by(main_thread: MainThread, turn: f64) -> Report {
    let mut free_at = 0.0_f64;
    let mut reads = evenly(500.0, 20.0, 200, &tokens(1));
    for (at, _) in &mut reads {
        *at = at.max(free_at);
        let mut busy = main_thread.blocks.iter().chain(&main_thread.frozen);
        if let Some(busy) = busy.find(|busy| (busy.at_ms.0..busy.end().0).contains(at)) {
            *at = busy.end().0;
        }
        free_at = *at + turn;
    }
    counted(&finished(&reads), &Surroundings { main_thread, ..Surroundings::default() })
}

#[test]
fn a_block_anywhere_leaves_the_rate_alone_and_is_no_stall() {
    for block in [(0.0, 1500.0), (2001.0, 3000.0), (4301.0, 5500.0)] {
        for turn in [0.0, 0.5, 5.0] {
            let report = read_by(MainThread { blocks: intervals([block]), ..MainThread::default() }, turn);
            assert_near(report.speed.tokens_per_second, 50.0);
            assert_eq!(report.cadence.stalls, [], "{block:?} {turn}");
        }
    }
}

#[test]
fn a_page_that_blocks_throughout_gets_the_true_rate_or_none() {
    for (blocked, period) in [(60.0, 200.0), (80.0, 85.0), (400.0, 410.0), (900.0, 1000.0)] {
        for turn in [0.0, 3.0, 30.0] {
            let starts = (0..400).map(|index| f64::from(index) * period + 1.0);
            let blocks = intervals(starts.map(|start| (start, start + blocked)));
            let speed = read_by(MainThread { blocks, ..MainThread::default() }, turn).speed;
            match speed.tokens_per_second {
                // A page that needs 30 ms for each read, in tasks too short to be seen, sets the pace itself.
                Some(_) if turn == 30.0 && blocked == 60.0 => {}
                Some(rate) => assert!((rate - 50.0).abs() < 1.0, "{rate} at {blocked} {turn}"),
                None => assert_eq!(speed.unavailable, Some(SpeedUnavailable::Buffered)),
            }
        }
    }
}

#[test]
fn a_page_that_falls_ever_further_behind_its_messages_has_no_rate() {
    // It needs 30 ms for each, which the browser reports only once its frames have grown long.
    let main_thread = MainThread { blocks: intervals([(1500.0, 6500.0)]), ..MainThread::default() };
    let mut meter = Meter::new(Interest::Requested, None);
    for (at, event) in evenly(500.0, 30.0, 200, &tokens(1)) {
        meter.message(Millis(at), event.trim().trim_start_matches("data: "), None);
    }
    meter.end(Millis(6500.0), Ending::Closed);
    let speed = counted(&meter, &Surroundings { main_thread, ..Surroundings::default() }).speed;
    assert_eq!((speed.tokens_per_second, speed.unavailable), (None, Some(SpeedUnavailable::Buffered)));
}

#[test]
fn a_page_that_is_always_busy_has_a_rate_where_each_read_takes_all_that_has_come() {
    let ten = tokens(1).repeat(10);
    // The model is done at 4,480, long before the last read.
    let reads = [evenly(700.0, 200.0, 19, &ten), vec![(5400.0, ten.clone())]].concat();
    let starts = (0..19).map(|index| 500.0 + f64::from(index) * 200.0);
    let blocks = intervals(starts.map(|start| (start, start + 199.0)).chain([(4300.0, 5399.0)]));
    let main_thread = MainThread { blocks, ..MainThread::default() };
    let report = counted(&finished(&reads), &Surroundings { main_thread, ..Surroundings::default() });
    assert_near(report.speed.tokens_per_second, 50.0);
}

#[test]
fn frozen_time_is_in_no_rate_gap_or_finding() {
    for frozen in [(0.0, 2000.0), (1001.0, 3000.0), (1501.0, 5500.0)] {
        for turn in [0.0, 1.0] {
            let report = read_by(MainThread { frozen: intervals([frozen]), ..MainThread::default() }, turn);
            assert_near(report.speed.tokens_per_second, 50.0);
            assert_eq!(
                (report.diagnosis.delivery, &report.diagnosis.findings[..]),
                (Delivery::Smooth, &[][..])
            );
            assert_eq!(report.cadence.gap_ms.unwrap().max, Millis(20.0));
            assert_eq!(report.cadence.reader_wait_ms, Some(Millis::ZERO));
            assert_eq!(
                (report.speed.end_to_end_tokens_per_second, report.speed.formulas.aiperf),
                (None, None)
            );
        }
    }
    let report = read_by(MainThread { frozen: intervals([(0.0, 9000.0)]), ..MainThread::default() }, 0.5);
    assert_eq!((report.speed.tokens_per_second, report.diagnosis.delivery), (None, Delivery::Unknown));
    assert_eq!(report.diagnosis.findings, []);
}
