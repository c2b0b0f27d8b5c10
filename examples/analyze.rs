//! Prints the report for a recorded response as JSON, with exact token counts.
//!
//! ```sh
//! cargo run --example analyze -- tests/recordings/llamacpp-chat.json
//! ```

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::Deserialize;
use std::collections::HashSet;
use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use streamgauge::Recording;
use streamgauge::meter::TokenEnds;
use streamgauge::units::Millis;

type Fallible<T> = Result<T, Box<dyn Error>>;

/// The JSON that `analyze` takes in JavaScript. A chunk is a time and its bytes in base64.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RecordingFile {
    status: u16,
    content_type: String,
    headers_at_ms: f64,
    end_at_ms: f64,
    chunks: Vec<(f64, String)>,
}

/// Windows programs add a byte order mark, and PowerShell's `>` writes UTF-16.
fn read_text(path: &Path) -> Fallible<String> {
    let bytes = std::fs::read(path)?;
    if let Some(wide) = bytes.strip_prefix(b"\xff\xfe") {
        let units: Vec<u16> = wide.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair)).collect();
        return Ok(String::from_utf16(&units)?);
    }
    let text = str::from_utf8(&bytes).map_err(|_| "not UTF-8 text")?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

fn parse(text: &str) -> Fallible<Recording> {
    let file: RecordingFile =
        serde_json::from_str(text).map_err(|error| format!("not a recording: {error}"))?;
    if !(100..1000).contains(&file.status) {
        return Err("status must be an HTTP status, such as 200".into());
    }
    let mut latest = 0.0;
    let mut in_order = |field: &str, at: f64| {
        let before = std::mem::replace(&mut latest, at);
        if at < before { Err(format!("{field} is at {at} ms, before {before} ms")) } else { Ok(Millis(at)) }
    };
    let headers_at = in_order("headersAtMs", file.headers_at_ms)?;
    let mut chunks = Vec::new();
    for (index, (at, base64)) in file.chunks.iter().enumerate() {
        let field = format!("chunks[{index}]");
        let bytes = STANDARD.decode(base64).map_err(|error| format!("{field} is not base64: {error}"))?;
        chunks.push((in_order(&field, *at)?, bytes));
    }
    let end_at = in_order("endAtMs", file.end_at_ms)?;
    Ok(Recording { status: file.status, content_type: file.content_type, headers_at, end_at, chunks })
}

fn token_ends(text: &str) -> Fallible<TokenEnds> {
    let tokenizer = tiktoken_rs::o200k_base_singleton();
    // Not `encode_ordinary`, which panics where this gives an error, as on millions of spaces in a row.
    let (tokens, _) = tokenizer.encode(text, &HashSet::new())?;
    let mut end = 0;
    let ends = tokens.into_iter().map(|token| {
        end += tokenizer.decode_bytes(&[token])?.len() as u32;
        Ok(end)
    });
    ends.collect()
}

fn print_report(path: &Path) -> Fallible<()> {
    let mut failure = None;
    let report = parse(&read_text(path)?)?.analyze_with(|text| {
        token_ends(text).unwrap_or_else(|error| {
            failure = Some(error);
            TokenEnds::new()
        })
    });
    if let Some(error) = failure {
        return Err(format!("tiktoken-rs cannot count its text: {error}").into());
    }
    Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(&report)?)?)
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else {
        eprintln!("usage: analyze RECORDING.json");
        return ExitCode::FAILURE;
    };
    match print_report(path.as_ref()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("analyze: {}: {error}", path.display());
            ExitCode::FAILURE
        }
    }
}
