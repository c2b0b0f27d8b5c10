//! Spoken answers, in the events of OpenAI's Realtime API and Google's Live API.

use crate::streams::*;
use serde_json::{Value, json};
use streamgauge::dialect::is_end_of_speech;
use streamgauge::json::Parser;
use streamgauge::meter::{Ending, Interest, Meter, Surroundings};
use streamgauge::report::{Format, Outcome};
use streamgauge::units::{Millis, TokenCount};

fn hear(meter: &mut Meter, at: f64, message: &Value) {
    meter.message(Millis(at), &message.to_string(), None);
}

fn realtime(name: &str, delta: &str) -> Value {
    json!({ "type": format!("response.{name}.delta"), "event_id": "e", "item_id": "i", "delta": delta })
}

fn response_done(status: &str, output: Value) -> Value {
    let usage = json!({ "input_tokens": 120, "output_tokens": 2400 });
    json!({ "type": "response.done", "response": { "id": "r", "status": status, "output": output, "usage": usage } })
}

fn live(content: Value) -> Value {
    json!({ "serverContent": content })
}

struct Api {
    format: Format,
    sound: Value,
    words: Value,
    done: Value,
    cancelled: Value,
}

fn apis() -> [Api; 2] {
    let sound = "AAAB".repeat(4000);
    let usage = json!({ "promptTokenCount": 120, "responseTokenCount": 2400 });
    [
        Api {
            format: Format::OpenaiRealtime,
            sound: realtime("output_audio", &sound),
            words: realtime("output_audio_transcript", " word"),
            done: response_done("completed", json!([])),
            cancelled: response_done("cancelled", json!([])),
        },
        Api {
            format: Format::GeminiLive,
            sound: live(
                json!({ "modelTurn": { "parts": [{ "inlineData": { "mimeType": "audio/pcm", "data": sound } }] } }),
            ),
            words: live(json!({ "outputTranscription": { "text": " word" } })),
            done: json!({ "serverContent": { "turnComplete": true }, "usageMetadata": usage }),
            cancelled: live(json!({ "interrupted": true })),
        },
    ]
}

#[test]
fn a_long_speech_is_its_transcript_and_only_a_silence_of_both_is_a_stall() {
    for api in apis() {
        let mut meter = Meter::new(Interest::StreamingType, None);
        for step in 0..400 {
            let at = 300.0 + 100.0 * f64::from(step) + if step < 200 { 0.0 } else { 9000.0 };
            hear(&mut meter, at, &api.sound);
            (0..5).filter(|_| step % 10 == 1).for_each(|_| hear(&mut meter, at + 1.0, &api.words));
        }
        assert!(!meter.is_over());
        hear(&mut meter, 50_000.0, &api.done);
        assert!(meter.is_over() && !meter.awaits_tool());
        let report = counted(&meter, &Surroundings::default());
        assert_eq!((report.request.format, report.outcome), (api.format, Outcome::Complete));
        assert_eq!(
            (meter.answer(), report.timing.marks["first-audio"]),
            (&*" word".repeat(200), Millis(300.0))
        );
        assert_eq!(report.tokens.provider.unwrap().total_output, Some(TokenCount(2400)));
        let codes: Vec<_> = report.diagnosis.findings.iter().map(|finding| finding.code).collect();
        assert_eq!((json!(codes), report.cadence.stalls.len()), (json!(["stall"]), 1));
    }
}

#[test]
fn a_cancelled_response_is_over_and_one_that_was_heard_was_not_given_up() {
    for api in apis() {
        let mut meter = Meter::new(Interest::StreamingType, None);
        hear(&mut meter, 300.0, &api.sound);
        hear(&mut meter, 400.0, &api.cancelled);
        assert!(meter.is_over());
        meter.end(Millis(400.0), Ending::Closed);
        let report = counted(&meter, &Surroundings::default());
        assert_eq!((report.outcome, report.gave_up), (Outcome::Aborted, false));
    }
}

#[test]
fn a_realtime_answer_outlasts_a_tool_and_an_error_of_the_pages_own() {
    let mut meter = Meter::new(Interest::StreamingType, None);
    let created = json!({ "type": "response.created", "response": { "object": "realtime.response" } });
    hear(&mut meter, 100.0, &created);
    hear(&mut meter, 150.0, &json!({ "type": "error", "error": { "code": "response_cancel_not_active" } }));
    hear(
        &mut meter,
        200.0,
        &response_done("completed", json!([{ "type": "function_call", "arguments": "{}" }])),
    );
    assert!(meter.awaits_tool());
    hear(&mut meter, 900.0, &created);
    let message = json!({ "type": "message", "content": [{ "transcript": "Seven." }] });
    hear(&mut meter, 1000.0, &response_done("completed", json!([message])));
    assert!(meter.is_over() && !meter.awaits_tool());
    let report = counted(&meter, &Surroundings::default());
    assert_eq!((report.outcome, meter.answer()), (Outcome::Complete, "Seven."));
    assert_eq!(report.tokens.provider.unwrap().input, Some(TokenCount(240)));
}

#[test]
fn what_comes_between_two_answers_begins_none() {
    let [_, google] = apis();
    for (message, ends_speech) in [
        (json!({ "type": "input_audio_buffer.speech_stopped", "event_id": "e", "item_id": "i" }), true),
        (json!({ "type": "input_audio_buffer.speech_started", "event_id": "e", "item_id": "i" }), false),
        (json!({ "type": "conversation.item.input_audio_transcription.delta", "delta": "Hi" }), false),
        (json!({ "voiceActivity": { "type": "ACTIVITY_END" } }), true),
        (live(json!({ "inputTranscription": { "text": "Hi" } })), false),
        (google.done, false),
    ] {
        let mut meter = Meter::new(Interest::StreamingType, None);
        hear(&mut meter, 0.0, &message);
        assert_eq!(meter.format(), Format::Unknown, "{message}");
        let (text, mut parser) = (message.to_string(), Parser::default());
        let name = message["type"].as_str().unwrap_or_default();
        assert_eq!(is_end_of_speech(name, parser.parse(&text).unwrap().root()), ends_speech, "{message}");
    }
}
