use crate::streams::tokenize;
use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::{Value, json};
use streamgauge::Recording;
use streamgauge::units::Millis;

fn recording(file: &Value) -> Recording {
    let time = |value: &Value| Millis(value.as_f64().unwrap());
    let chunk = |chunk: &Value| (time(&chunk[0]), STANDARD.decode(chunk[1].as_str().unwrap()).unwrap());
    Recording {
        status: file["status"].as_u64().unwrap() as u16,
        content_type: file["contentType"].as_str().unwrap().into(),
        headers_at: time(&file["headersAtMs"]),
        end_at: time(&file["endAtMs"]),
        chunks: file["chunks"].as_array().unwrap().iter().map(chunk).collect(),
    }
}

#[test]
fn real_recordings_get_their_counts_their_delivery_and_an_honest_rate() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings")).unwrap();
    let paths: Vec<_> = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == "json")
        .collect();
    assert_eq!(paths.len(), 14);
    for path in paths {
        let file: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
        let expect = &file["expect"];
        let report = json!(recording(&file).analyze_with(tokenize));
        assert_eq!(report["outcome"], "complete", "{path:?}");
        assert_eq!(report["diagnosis"]["delivery"], expect["delivery"], "{path:?}");
        for (field, expected) in [
            ("/tokens/answer", "answerTokens"),
            ("/tokens/firstChunk", "firstChunkTokens"),
            ("/timing/firstOutputMs", "firstAnswerMs"),
            ("/timing/lastOutputMs", "lastAnswerMs"),
        ] {
            assert_eq!(
                report.pointer(field).unwrap().as_f64(),
                expect[expected].as_f64(),
                "{path:?} {field}"
            );
        }

        let rate = report["speed"]["tokensPerSecond"].as_f64();
        assert!(rate.is_some() || expect["delivery"] == "buffered", "{path:?}");
        if let Some((rate, server)) = rate.zip(expect["serverTokensPerSecond"].as_f64()) {
            println!("{:?}: {rate:.1} against {server:.1}", path.file_stem().unwrap());
            assert!((rate / server - 1.0).abs() <= 0.25, "{path:?}: {rate} against {server}");
        }
    }
}
