//! A finding needs evidence, and what the browser hides is `None`.

use crate::page::*;
use serde_json::json;
use streamgauge::Report;
use streamgauge::meter::{Ending, Interest, ResourceTiming, Script, ServerTiming};
use streamgauge::report::{Delivery, Evidence, FindingCode, Outcome, Phase, Transport};
use streamgauge::session::{ChannelFact, Fact, Headers, LongFrame, Opening};
use streamgauge::units::Millis;

/// What came between two moments is read at the second.
fn held(pieces: &Timed, start: f64, end: f64) -> Timed {
    pieces
        .iter()
        .map(|(at, text)| (if (start..end).contains(at) { end } else { *at }, text.clone()))
        .collect()
}

#[test]
fn a_frozen_page_is_nobodys_fault() {
    for reports_work in [true, false] {
        let mut page = Page::asked();
        (page.holds, page.state.reports_work) = (vec![(3000.0, 7000.0)], reports_work);
        page.answer(
            1010.0,
            QUESTION,
            REPLY,
            &held(&paced(&[SEA; 16].join(" "), 1300.0, 1000.0 / 35.0), 3000.0, 7000.0),
        );
        let report = page.report();
        assert_within(report.speed.tokens_per_second, 35.0, 0.5);
        assert_eq!((codes(&report), report.cadence.stalls.len()), (vec![], 0));
        assert_eq!(report.screen.unwrap().longest_freeze_ms, Millis::ZERO);
    }
}

#[test]
fn a_late_timer_is_no_evidence_against_the_page() {
    for reports_work in [true, false] {
        let mut page = Page::asked();
        (page.timer_grid, page.state.reports_work) = (30.0, reports_work);
        let bursts = paced(&[SEA; 8].join(" "), 1300.0, 20.0)
            .into_iter()
            .map(|(at, text)| ((at / 400.0).ceil() * 400.0, text));
        page.answer(1010.0, QUESTION, REPLY, &bursts.collect());
        let report = page.report();
        assert_eq!(
            (report.diagnosis.delivery, codes(&report)),
            (Delivery::Buffered, vec![FindingCode::ProxyBuffering])
        );
    }
}

#[test]
fn only_the_pages_own_work_in_a_long_frame_counts() {
    let script = |duration, path: &str, invoker: &str| LongFrame {
        start_time: Millis(1400.0),
        duration: Millis(duration),
        source_url: format!("{ORIGIN}{path}"),
        invoker: invoker.into(),
        ..LongFrame::default()
    };
    let named = Some(Evidence::Text(format!("{ORIGIN}/app.js")));
    for (script, layout_at, is_busy, name) in [
        (script(600.0, "/app.js", "TimerHandler:setTimeout"), 0.0, true, named),
        (script(600.0, "/streamgauge.js?v=2", "Window.fetch.then"), 0.0, true, None),
        (script(600.0, "/bundle.js", "ReadableStreamDefaultReader.read.then"), 0.0, true, None),
        (script(600.0, "/bundle.js", "Window.fetch.then"), 0.0, true, None),
        (script(600.0, "/gauge/captions.js", "FrameRequestCallback"), 0.0, true, None),
        (script(600.0, "/gauge/widget-4f2a.js", "FrameRequestCallback"), 0.0, true, None),
        (script(600.0, "/widget.js", ""), 0.0, true, Some(Evidence::Text(format!("{ORIGIN}/widget.js")))),
        (script(10.0, "/app.js", ""), 1410.0, true, None),
        (script(10.0, "/app.js", ""), 0.0, false, None),
    ] {
        let mut page = Page::asked();
        page.state.own_url = Some(format!("{ORIGIN}/gauge/engine.js?v=2"));
        let frame = LongFrame {
            start_time: Millis(1400.0),
            duration: Millis(600.0),
            style_and_layout_start: Millis(layout_at),
            scripts: vec![script],
            ..LongFrame::default()
        };
        page.note(1400.0, Fact::LongFrame(Box::new(frame)));
        page.answer(
            1010.0,
            QUESTION,
            REPLY,
            &held(&paced(&[SEA; 4].join(" "), 1300.0, 20.0), 1400.0, 2000.0),
        );
        let report = page.report();
        assert_eq!(codes(&report).contains(&FindingCode::BusyMainThread), is_busy);
        assert_eq!(evidence(&report, FindingCode::BusyMainThread, "script"), name);
    }
}

/// One script of the page's, which the browser says began with this `invoker`.
fn work(at: f64, duration: f64, invoker: &str) -> Fact {
    let frame = LongFrame { start_time: Millis(at), duration: Millis(duration), ..LongFrame::default() };
    let script = LongFrame {
        source_url: format!("{ORIGIN}/app.js"),
        source_function_name: "draw".into(),
        source_char_position: Some(812.0),
        invoker: invoker.into(),
        ..frame.clone()
    };
    Fact::LongFrame(Box::new(LongFrame { scripts: vec![script], ..frame }))
}

/// A turn in which drawing each piece blocks the thread for `cost` of its number, in the page's read loop.
fn costly_turn(page: &mut Page, turn: u32, cost: impl Fn(usize) -> f64) {
    let (at, question) =
        (f64::from(turn) * 30_000.0 + 1000.0, format!("{QUESTION} Once more, number {turn}"));
    page.send(at, &question, turn * 2 + 1);
    let opening = Opening::new(Transport::Fetch, "POST", &format!("{ORIGIN}/v1/chat/completions"));
    let channel = page.open(at + 10.0, Opening { interest: Interest::KnownRoute, ..opening });
    let reader = Script {
        url: format!("{ORIGIN}/chat.js?key=secret"),
        function: "ask".into(),
        line: Some(40.0),
        column: Some(7.0),
        position: None,
    };
    let headers = Headers { status: 200, is_stream: true, reader: Some(reader), ..Headers::default() };
    page.on(channel, at + 15.0, ChannelFact::Headers(headers));
    let pieces = paced(SEA, at + 300.0, 400.0);
    page.stream(channel, &pieces);
    for (index, (at, piece)) in pieces.iter().enumerate() {
        page.note(*at, work(*at, cost(index), "ReadableStreamDefaultReader.read.then"));
        page.show(at + cost(index) + 5.0, turn * 2 + 2, piece);
    }
}

fn of_busy(report: &Report, key: &str) -> Option<Evidence> {
    evidence(report, FindingCode::BusyMainThread, key)
}

#[test]
fn work_in_the_read_loop_is_named_by_where_the_page_reads() {
    let mut page = Page::new();
    costly_turn(&mut page, 0, |_| 200.0);
    let report = page.report();
    assert_eq!(codes(&report), [FindingCode::BusyMainThread], "the slow first paint is the same cause");
    let [script, function] = [format!("{ORIGIN}/chat.js"), "ask".into()].map(Evidence::Text);
    assert_eq!(
        ["script", "function", "line", "column", "position"].map(|key| of_busy(&report, key)),
        [Some(script), Some(function), Some(Evidence::Number(40.0)), Some(Evidence::Number(7.0)), None]
    );
}

#[test]
fn a_cost_that_grows_with_the_conversation_is_told_from_one_that_does_not() {
    let growth = |cost: fn(f64, f64) -> f64| {
        let mut page = Page::new();
        (0..3).for_each(|turn| costly_turn(&mut page, turn, |piece| cost(turn.into(), piece as f64)));
        let last = page.reports().remove(2);
        assert!(codes(&last).contains(&FindingCode::BusyMainThread));
        (of_busy(&last, "growsWith"), of_busy(&last, "firstUpdatesMs").is_some())
    };
    let conversation = Some(Evidence::Text("conversation".into()));
    assert_eq!(growth(|turn, piece| 10.0 + 90.0 * turn + piece), (conversation, true));
    assert_eq!(growth(|_, _| 180.0), (None, true));
    assert_eq!(growth(|_, piece| 18.0 * piece), (None, false));
}

#[test]
fn a_page_that_is_too_busy_to_draw_has_one_cause_and_no_typewriter() {
    let mut page = Page::asked();
    let (channel, pieces) = (page.ask(1010.0, QUESTION), paced(SEA, 1300.0, 20.0));
    page.stream(channel, &pieces);
    page.draw(REPLY, &held(&pieces, 1400.0, 2600.0));
    // A browser may report a later frame first.
    page.note(2680.0, work(2620.0, 60.0, "TimerHandler:setTimeout"));
    page.note(2690.0, work(1400.0, 1200.0, "FrameRequestCallback"));
    page.note(2610.0, Fact::Responded(Millis(1500.0)));
    let report = page.report();
    let [cause, symptoms @ ..] = &report.diagnosis.findings[..] else { panic!("no findings") };
    assert_eq!((cause.code, cause.evidence.get("cause")), (FindingCode::BusyMainThread, None));
    assert_eq!(codes(&report)[1..], [FindingCode::ScreenFreeze, FindingCode::SlowInput]);
    for symptom in symptoms {
        assert_eq!(symptom.evidence["cause"], Evidence::Text("busy-main-thread".into()));
        assert_eq!(symptom.evidence["position"], Evidence::Number(812.0));
    }
}

#[test]
fn a_cancelled_request_has_the_steps_of_its_header() {
    let mut page = Page::asked();
    let opening = Opening::new(Transport::Fetch, "POST", &format!("{ORIGIN}/v1/chat/completions"));
    let channel = page.open(1010.0, Opening { interest: Interest::KnownRoute, ..opening });
    let server_timing = Some("retrieval;dur=1400".into());
    let headers = Headers { status: 200, is_stream: true, server_timing, ..Headers::default() };
    page.on(channel, 2500.0, ChannelFact::Headers(headers));
    page.on(channel, 3000.0, ChannelFact::Ended(Ending::Aborted));
    let name = evidence(&page.report(), FindingCode::SlowBackendStep, "name");
    assert_eq!(name, Some(Evidence::Text("retrieval".into())));
}

#[test]
fn a_user_who_gives_up_has_phases_up_to_that_moment() {
    let thinking = sse(json!({ "choices": [{ "delta": { "reasoning": "Hm" } }] }));
    for (heard, server, dominant) in
        [(None, 2000.0, Phase::Server), (Some(thinking), 300.0, Phase::Reasoning)]
    {
        let mut page = Page::asked();
        let channel = page.ask(1010.0, QUESTION);
        heard.into_iter().for_each(|fact| page.on(channel, 1310.0, fact));
        page.on(channel, 3010.0, ChannelFact::Ended(Ending::Aborted));
        let report = page.report();
        assert_eq!((report.outcome, phase(&report, Phase::Server)), (Outcome::Aborted, Some(server)));
        assert_eq!(report.diagnosis.dominant_phase, Some(dominant));
        assert_eq!(report.diagnosis.phases.iter().map(|phase| phase.duration_ms.0).sum::<f64>(), 2010.0);
    }
}

#[test]
fn a_page_that_closes_in_mid_answer_gets_its_report() {
    let mut page = Page::asked();
    let (channel, pieces) = (page.ask(1010.0, QUESTION), paced(SEA, 1290.0, 20.0)[..8].to_vec());
    page.carry(channel, &pieces, |piece| sse(chunk(piece)));
    page.draw(REPLY, &pieces);
    page.on(channel, 1450.0, ChannelFact::Ended(Ending::Failed));
    page.note(1460.0, Fact::Closing);
    let report = page.report();
    assert_eq!(
        (report.outcome, report.page.closed, headline(&report)),
        (Outcome::Aborted, true, Some(300.0))
    );
}

/// A request at 1,000 whose first text comes 900 ms later.
fn with_entry(origin: &str, entry: ResourceTiming) -> Report {
    let (mut page, name) = (Page::new(), format!("{origin}/v1/chat/completions"));
    let opening = Opening {
        interest: Interest::KnownRoute,
        has_headers: true,
        ..Opening::new(Transport::Fetch, "POST", &name)
    };
    let channel = page.open(1000.0, opening);
    page.stream(channel, &paced(SEA, 1900.0, 20.0));
    page.note(
        2245.0,
        Fact::Resource(Box::new(ResourceTiming {
            name,
            start_time: Millis(1000.0),
            response_end: Millis(2240.0),
            ..entry
        })),
    );
    page.report()
}

#[test]
fn requests_to_one_url_keep_their_own_entries_however_late_the_page_hears_of_their_ends() {
    for late in [0.0, 500.0, 1500.0] {
        let mut page = Page::new();
        for (start, sent, end) in [(1000.0, 1005.0, 1640.0), (1003.0, 1645.0, 2240.0)] {
            let channel = page.ask(start, QUESTION);
            page.stream(channel, &paced(SEA, end - 340.0 + late, 20.0));
            let (name, start_time) = (format!("{ORIGIN}/v1/chat/completions"), Millis(start));
            let entry = ResourceTiming { name, start_time, response_end: Millis(end), ..warm(sent) };
            page.note(start + 1.0, Fact::Resource(Box::new(entry)));
        }
        let moments = |report: &Report| [report.network.request_sent_ms, report.network.response_end_ms];
        let expected = [[5.0, 640.0], [642.0, 1237.0]].map(|pair| pair.map(|ms| Some(Millis(ms))));
        assert_eq!(Vec::from_iter(page.reports().iter().map(moments)), expected, "{late} ms late");
    }
}

fn warm(sent_at: f64) -> ResourceTiming {
    let at = Millis(sent_at);
    let times = ResourceTiming {
        domain_lookup_start: at,
        domain_lookup_end: at,
        connect_start: at,
        connect_end: at,
        ..ResourceTiming::default()
    };
    ResourceTiming { request_start: at, server_timing: Some(Vec::new()), ..times }
}

#[test]
fn a_new_connection_is_timed_and_found() {
    let [domain_lookup_start, domain_lookup_end, connect_start, secure_connection_start, connect_end] =
        [1001.0, 1031.0, 1031.0, 1111.0, 1271.0].map(Millis);
    let entry = ResourceTiming {
        domain_lookup_start,
        domain_lookup_end,
        connect_start,
        secure_connection_start,
        connect_end,
        ..warm(1272.0)
    };
    let report = with_entry(ORIGIN, entry);
    let network = &report.network;
    assert_eq!(
        [network.dns_ms, network.connect_ms, network.tls_ms],
        [30.0, 240.0, 160.0].map(|ms| Some(Millis(ms)))
    );
    assert_eq!((phase(&report, Phase::Connect), phase(&report, Phase::Server)), (Some(272.0), Some(628.0)));
    assert_eq!(codes(&report), [FindingCode::ColdConnection]);
}

#[test]
fn the_wait_for_a_connection_or_a_preflight_is_not_the_servers() {
    let queued = with_entry(ORIGIN, warm(1600.0));
    assert_eq!((phase(&queued, Phase::Connect), queued.network.connection_reused), (Some(600.0), Some(true)));
    let preflighted = with_entry("https://api.example", warm(1600.0));
    assert_eq!(phase(&preflighted, Phase::Server), Some(300.0));
    assert_eq!((preflighted.network.connect_ms, preflighted.network.connection_reused), (None, None));
}

#[test]
fn moments_that_are_hidden_or_are_not_this_requests_are_left_out() {
    let hidden = ResourceTiming { request_start: Millis::ZERO, ..warm(1000.0) };
    let by_worker = ResourceTiming { worker_start: Millis(1001.0), ..warm(1002.0) };
    for entry in [hidden, by_worker] {
        let report = with_entry(ORIGIN, entry);
        assert_eq!(
            (report.network.connect_ms, report.network.connection_reused, phase(&report, Phase::Connect)),
            (None, None, None)
        );
    }
    let redirected = with_entry(ORIGIN, ResourceTiming { redirect_end: Millis(1600.0), ..warm(1608.0) });
    assert_eq!((phase(&redirected, Phase::Connect), phase(&redirected, Phase::Server)), (None, Some(900.0)));
}

#[test]
fn another_origins_empty_server_timing_may_be_hidden() {
    assert_eq!(with_entry(ORIGIN, warm(1001.0)).network.server_timing, Some(Vec::new()));
    assert_eq!(with_entry("https://api.example", warm(1001.0)).network.server_timing, None);
    let server_timing = Some(vec![ServerTiming { name: "queue".into(), duration: Millis(40.0) }]);
    let given = with_entry("https://api.example", ResourceTiming { server_timing, ..warm(1001.0) });
    assert_eq!(given.network.server_timing.unwrap()[0].duration_ms, Millis(40.0));
}
