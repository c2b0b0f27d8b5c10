//! Prints the errors of the library's estimate as a Markdown table.

use crate::corpus::{Document, Group, Sample};
use streamgauge::estimate::estimate_tokens;
use streamgauge::units::percentile;

/// The signed error of these samples' total, in percent.
fn error<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> f64 {
    let (estimated, exact) = samples.into_iter().fold((0.0, 0.0), |(estimated, exact), sample| {
        (estimated + f64::from(estimate_tokens(&sample.text).0), exact + sample.token_ends.len() as f64)
    });
    100.0 * (estimated / exact - 1.0)
}

pub fn print(groups: &[Group]) {
    println!("| text | documents | samples | median error | 90th percentile | within 10% | worst document |");
    println!("|---|--:|--:|--:|--:|--:|---|");
    for Group { name, documents } in groups {
        let samples = documents.iter().flat_map(|document| &document.samples);
        let mut errors: Vec<f64> = samples.map(|sample| error([sample]).abs()).collect();
        errors.sort_by(f64::total_cmp);
        let [median, p90] = [50, 90].map(|percent| percentile(&errors, percent).unwrap_or(f64::NAN));
        let within = 100.0 * errors.partition_point(|&error| error <= 10.0) as f64 / errors.len() as f64;
        let (worst, worst_name) = documents
            .iter()
            .map(|Document { name, samples }| (error(samples), name))
            .max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))
            .expect("a group has documents");
        println!(
            "| {name} | {} | {} | {median:.1}% | {p90:.1}% | {within:.0}% | {worst:+.1}% ({worst_name}) |",
            documents.len(),
            errors.len(),
        );
    }
}
