//! The decoder, and the whole meter, on real recordings read by read, beside serde_json on the same events
//! already cut out.

use base64::prelude::*;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use serde_json::Value;
use std::hint::black_box;
use streamgauge::dialect::{Decoder, Event, Hints, Sink};
use streamgauge::meter::{Ending, Interest, Meter, Surroundings};
use streamgauge::units::Millis;

const RECORDINGS: [&str; 4] = ["llamacpp-chat", "llamacpp-messages", "llamacpp-responses", "ollama-chat"];

struct Discard;

impl Sink for Discard {
    fn event(&mut self, event: Event<'_>) {
        black_box(event);
    }
}

fn reads_of(name: &str) -> Vec<Vec<u8>> {
    let path = format!("{}/tests/recordings/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let recording: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let chunks = recording["chunks"].as_array().unwrap();
    chunks.iter().map(|chunk| BASE64_STANDARD.decode(chunk[1].as_str().unwrap()).unwrap()).collect()
}

fn decoding(criterion: &mut Criterion) {
    for name in RECORDINGS {
        let reads = reads_of(name);
        let body = String::from_utf8(reads.concat()).unwrap();
        let lines = body.lines().map(|line| line.trim_start_matches("data: "));
        let events: Vec<&str> = lines.filter(|data| data.starts_with('{')).collect();

        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(body.len() as u64));
        group.bench_function("bytes to report", |bencher| {
            bencher.iter(|| {
                let mut meter = Meter::new(Interest::Requested, None);
                meter.headers(Millis::ZERO, 200, "");
                for (index, read) in reads.iter().enumerate() {
                    meter.bytes(Millis(index as f64 * 20.0), read);
                }
                meter.end(Millis(reads.len() as f64 * 20.0), Ending::Closed);
                meter.report(&Surroundings::default(), &[])
            });
        });
        group.bench_function("bytes to events", |bencher| {
            bencher.iter(|| {
                let mut decoder = Decoder::new("", Hints::default());
                reads.iter().for_each(|read| decoder.push(read, &mut Discard));
                decoder.finish(&mut Discard);
            });
        });
        group.bench_function("serde_json", |bencher| {
            bencher.iter(|| {
                for event in &events {
                    black_box(serde_json::from_str::<Value>(event).unwrap());
                }
            });
        });
        group.finish();
    }
}

criterion_group!(benches, decoding);
criterion_main!(benches);
