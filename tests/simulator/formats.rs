//! Every format that we write, we read back.

use crate::support::*;
use proptest::prelude::*;
use streamgauge::report::{ErrorKind, FinishReason, Outcome, OutputKind, Trace, TraceChunk};
use streamgauge::sim::{Ending, Profile, SimulatedFormat, Source, TokenizedText};
use streamgauge::units::{Millis, TokenCount};

fn thinking() -> Profile {
    Profile { reasoning_tokens: TokenCount(30), ..Profile::steady(200.0, 50.0) }
}

#[test]
fn gives_back_the_text_the_format_and_the_counts() {
    let run = prose(&thinking(), 100);
    for (written, read) in FORMATS {
        let (heard, report) = (Heard::from(&run, written), measure(&run, written));
        assert_eq!(heard.text(OutputKind::Answer), run.text(OutputKind::Answer).as_str());
        assert_eq!((report.request.format, report.outcome), (read, Outcome::Complete));
        assert_eq!(report.tokens.answer, Some(TokenCount(100)), "{read:?}");
        assert_eq!(report.timing.first_answer_ms, Some(Millis(800.0)), "{read:?}");
        assert_near(report.speed.tokens_per_second.unwrap(), 50.0, 1e-6);
        if written != SimulatedFormat::Text {
            assert_eq!(heard.text(OutputKind::Reasoning), run.text(OutputKind::Reasoning).as_str());
            assert_eq!(report.timing.first_output_ms, Some(Millis(200.0)), "{read:?}");
            assert_eq!(report.finish_reason, Some(FinishReason::Stop));
        }
    }
}

#[test]
fn a_token_limit_cuts_the_output_and_reasoning_never_takes_all_of_it() {
    let batched = Profile { tokens_per_chunk: 4, ..thinking() };
    for (limit, reasoning, answer, reason) in [
        (1, 0, 1, FinishReason::Length),
        (30, 0, 30, FinishReason::Length),
        (41, 30, 11, FinishReason::Length),
        (129, 30, 99, FinishReason::Length),
        (130, 30, 100, FinishReason::Stop),
    ] {
        let mut run = prose(&batched, 100);
        run.limit(limit);
        for (format, _) in FORMATS.into_iter().filter(|(format, _)| *format != SimulatedFormat::Text) {
            let report = measure(&run, format);
            assert_eq!(
                (report.tokens.reasoning, report.tokens.answer, report.outcome, report.finish_reason),
                (Some(TokenCount(reasoning)), Some(TokenCount(answer)), Outcome::Complete, Some(reason)),
                "{format:?} {limit}"
            );
        }
    }
}

#[test]
fn a_tool_call_is_sent_whole_or_not_at_all() {
    let arguments = r#"{"query":"why the sky is blue"}"#;
    let waiting = Profile { stalls: vec![stall(33, 100.0, true)], ..thinking() };
    let mut run = run_of(&Source::Profile(waiting), tokenized(arguments));
    run.call_tool();
    let mut cut = run.clone();
    cut.limit(33);
    for (format, _) in FORMATS.into_iter().filter(|(format, _)| *format != SimulatedFormat::Text) {
        assert_eq!(Heard::from(&run, format).text(OutputKind::ToolCall), arguments, "{format:?}");
        assert_eq!((measure(&run, format).tool_calls, measure(&cut, format).tool_calls), (1, 0));
    }
}

#[test]
fn failures_read_back_as_what_they_are() {
    for (format, _) in FORMATS {
        let is_text = format == SimulatedFormat::Text;
        for (ending, outcome, kind) in [
            (
                Ending::InStream,
                if is_text { Outcome::Truncated } else { Outcome::Error },
                Some(if is_text { ErrorKind::Network } else { ErrorKind::InStream }),
            ),
            (Ending::Network, Outcome::Truncated, Some(ErrorKind::Network)),
            (Ending::Truncated, if is_text { Outcome::Complete } else { Outcome::Truncated }, None),
        ] {
            let mut run = prose(&Profile::steady(200.0, 50.0), 100);
            run.fail(ending, Some(10));
            let report = measure(&run, format);
            assert_eq!((report.outcome, report.error_kind), (outcome, kind), "{format:?} {ending:?}");
            assert_eq!(
                (report.tokens.answer, report.timing.end_ms),
                (Some(TokenCount(10)), Some(Millis(400.0)))
            );
        }
    }
}

#[test]
fn a_tool_wait_is_one_where_the_format_can_say_so_and_a_stall_elsewhere() {
    use SimulatedFormat::*;
    let run = prose(&Profile { stalls: vec![stall(20, 1000.0, true)], ..Profile::steady(200.0, 50.0) }, 60);
    for (format, _) in FORMATS {
        let report = measure(&run, format);
        let (waits, stalls) = (report.timing.tool_waits, report.cadence.stalls);
        let (pause, other) = if matches!(format, OpenaiResponses | Anthropic | AiSdkUi) {
            (waits, stalls)
        } else {
            (stalls, waits)
        };
        assert_eq!((pause.len(), other.len()), (1, 0), "{format:?}");
        assert_eq!((pause[0].at_ms, pause[0].duration_ms), (Millis(580.0), Millis(1020.0)));
    }
}

#[test]
fn a_recorded_tool_call_has_json_arguments_of_the_recorded_length() {
    for tokens in [1, 2, 3, 4, 5, 40] {
        let chunks = vec![TraceChunk(Millis(300.0), OutputKind::ToolCall, TokenCount(tokens), tokens)];
        let (end_ms, outcome) = (Some(Millis(400.0)), Outcome::Complete);
        let trace = Trace {
            schema: 1,
            headers_ms: None,
            end_ms,
            outcome,
            chunks,
            tool_waits: vec![],
            painted: vec![],
            simulated: false,
        };
        let run = run_of(&Source::Trace(trace), TokenizedText::default());
        assert_eq!(token_ends(run.text(OutputKind::ToolCall).as_str()).len() as u32, tokens);
        for (format, _) in &FORMATS[..6] {
            let arguments = Heard::from(&run, *format).text(OutputKind::ToolCall);
            assert!(serde_json::from_str::<serde_json::Value>(&arguments).unwrap().is_object());
            let report = measure(&run, *format);
            assert_eq!(
                (report.tool_calls, report.finish_reason),
                (1, Some(FinishReason::ToolCalls)),
                "{format:?}"
            );
        }
    }
}

#[test]
fn every_event_and_error_body_is_json() {
    let mut run = prose(&Profile { stalls: vec![stall(40, 10.0, true)], ..thinking() }, 30);
    for ending in [Ending::Complete, Ending::InStream] {
        run.ending = ending;
        for (format, _) in &FORMATS[..6] {
            let body = String::from_utf8(joined(&reads(&run, *format))).unwrap() + &format.error_body(429);
            let payloads = body.lines().map(|line| line.trim_start_matches("data: "));
            for json in
                payloads.filter(|line| !line.is_empty() && !line.starts_with("event: ") && *line != "[DONE]")
            {
                assert!(serde_json::from_str::<serde_json::Value>(json).is_ok(), "{json}");
            }
        }
    }
}

#[test]
fn cuts_only_where_a_token_and_a_character_both_end() {
    let text = format!("{CJK}𠮷野家 👩‍👩‍👧‍👦 ᚠᛇᚻ 龘靐齉");
    let ends = token_ends(&text);
    let whole: Vec<_> =
        ends.iter().map(|&end| end as usize).filter(|&end| text.is_char_boundary(end)).collect();
    assert!(whole.len() < ends.len(), "some token should end inside a character");
    let run = run_of(&Source::Profile(Profile::steady(0.0, 50.0)), tokenized(&text));
    let mut end = 0;
    let cuts = Heard::from(&run, SimulatedFormat::OpenaiChat).0.into_iter().map(|(_, piece)| {
        end += piece.len();
        end
    });
    assert_eq!(cuts.collect::<Vec<_>>(), whole);
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_text_survives_any_format(text in r#"(?s)A(.|["\\\r\n\x00\x{2028}]){0,60}"#, chunk in 1u32..5, buffer in 0u32..600) {
        let profile = Profile { tokens_per_chunk: chunk, buffer_bytes: buffer, ..thinking() };
        let run = run_of(&Source::Profile(profile), tokenized(&text));
        for (format, _) in FORMATS {
            prop_assert_eq!(&Heard::from(&run, format).text(OutputKind::Answer), &text, "{:?}", format);
        }
    }

    #[test]
    fn any_token_ends_keep_the_whole_text(text in ".{0,20}", ends in prop::collection::vec(0u32..90, 0..20)) {
        let cut = TokenizedText::new(text.clone(), &ends);
        prop_assert_eq!((0..cut.tokens()).map(|n| cut.slice(n, n + 1)).collect::<String>(), text);
    }
}

#[test]
fn the_json_sample_is_whole_json_of_any_length() {
    let sample = tokenized(&format!("{}\n", include_str!("../../js/simulate/samples/json.txt")));
    for tokens in (1..120).chain([sample.tokens() - 1, sample.tokens(), sample.tokens() + 1, 2000]) {
        let fitted = sample.fitted_json_list(tokens);
        assert!(serde_json::from_str::<serde_json::Value>(fitted.as_str()).is_ok(), "{}", fitted.as_str());
        assert_eq!((fitted.tokens(), token_ends(fitted.as_str()).len() as u32), (tokens, tokens));
    }
}
