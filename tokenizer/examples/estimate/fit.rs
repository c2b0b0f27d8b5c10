//! Fits the weights by gradient descent, and rounds them a few at a time so that the rest can make up for it.

use crate::corpus::{Document, Group};
use crate::features::{BLOCKS_AT, FEATURES, SENSITIVITIES_AT, SPELLINGS_AT, WEIGHT_UNIT};
use crate::gradient::Example;
use std::cmp::Reverse;
use std::iter::repeat_n;

const STEPS: usize = 6000;
const BATCH: usize = 96;
/// Pulls weights that do little to zero, which costs almost nothing once gzipped.
const SPARSITY: f32 = 3e-6;
/// Added tokens for a character of a block that the corpus hardly has. The vocabulary hardly has it either.
const UNSEEN_BLOCK: f32 = 1.5;
/// Drawn three times as often as the other languages of their group.
const WIDELY_USED: [&str; 7] = [" de", " es", " fr", " it", " pt", " ru", " zh-CN"];
const UNIT: f32 = WEIGHT_UNIT as f32;

/// Seeded, so that the same text gives the same weights.
struct Random(u64);

impl Random {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        &items[(self.0 >> 33) as usize % items.len()]
    }
}

fn examples(group: &Group) -> Vec<Vec<Example>> {
    let times =
        |document: &Document| if WIDELY_USED.iter().any(|end| document.name.ends_with(end)) { 3 } else { 1 };
    let documents = group.documents.iter().flat_map(|document| repeat_n(document, times(document)));
    documents.map(|document| document.samples.iter().map(Example::new).collect()).collect()
}

/// The rarer a weight's use, the more coarsely it is rounded.
fn rounded(weight: f32, uses: u32) -> f32 {
    let steps = match uses {
        300_000.. => UNIT,
        100_000.. => UNIT / 2.0,
        _ => UNIT / 4.0,
    };
    (weight * steps).round() / steps
}

fn fit(groups: &[Group]) -> Vec<f32> {
    let groups: Vec<_> = groups.iter().map(examples).collect();
    // A group of many languages is drawn more often, but not so as to drown English or Korean.
    let draws: Vec<_> = groups.iter().flat_map(|group| repeat_n(group, group.len().isqrt())).collect();

    let mut uses = vec![0u32; FEATURES];
    groups.iter().flatten().flatten().flat_map(Example::places).for_each(|at| uses[at] += 1);
    let (mut free, unseen): (Vec<_>, Vec<_>) = (0..FEATURES).partition(|&at| uses[at] >= 10);
    free.sort_by_key(|&at| Reverse(uses[at]));

    let mut weights = vec![0.0; FEATURES];
    // Strangeness starts by adding to the cost, which settles what its sign means.
    weights[SENSITIVITIES_AT..BLOCKS_AT].fill(0.05);
    for at in unseen {
        weights[at] = if (BLOCKS_AT..SPELLINGS_AT).contains(&at) { UNSEEN_BLOCK } else { 0.0 };
    }

    let mut moments = vec![(0.0f32, 0.0f32); FEATURES];
    let mut random = Random(1);
    let mut fixed = 0;
    for step in 1..=STEPS {
        let mut gradient = vec![0.0; FEATURES];
        for _ in 0..BATCH {
            let group = random.pick(&draws);
            let document = random.pick(group);
            random.pick(document).add_gradient(&mut gradient, &weights);
        }
        // Adam, slowing down as it goes.
        let progress = step as f32 / STEPS as f32;
        let rate = 0.01 * (1.0 - progress).powi(4) + 0.001;
        for &at in &free[fixed..] {
            let slope = gradient[at] / BATCH as f32 + SPARSITY * weights[at].signum();
            let (mean, square) = &mut moments[at];
            *mean += 0.1 * (slope - *mean);
            *square += 0.01 * (slope * slope - *square);
            weights[at] -= rate * *mean / (square.sqrt() + 1e-9);
        }
        // The second half rounds the weights, starting slowly with those that matter most.
        let due = (free.len() as f32 * (2.0 * progress - 1.0).max(0.0).powi(2)) as usize;
        free[fixed..due].iter().for_each(|&at| weights[at] = rounded(weights[at], uses[at]));
        fixed = due;
    }
    weights
}

/// The source of `src/estimate/weights.rs`.
pub fn weights_file(groups: &[Group]) -> String {
    let weights: Vec<String> =
        fit(groups).iter().map(|weight| format!("{},", (weight * UNIT) as i8)).collect();
    let rows: String = weights.chunks(32).map(|row| format!("    {}\n", row.concat())).collect();
    format!(
        "//! The weight of each feature. Written by `tokenizer/examples/estimate`; do not edit.\n\n\
         #[rustfmt::skip]\npub static WEIGHTS: [i8; super::features::FEATURES] = [\n{rows}];\n"
    )
}
