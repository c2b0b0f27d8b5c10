//! The estimate in floating point, and the slope of its error on one sample.

use crate::corpus::Sample;
use crate::features::{Context, Features, STRANGENESS_GAIN, STRANGENESS_SPAN};

/// What counts is each sample's total. Each character's own error is a hint that keeps the weights general.
const CHARACTER_SHARE: f32 = 0.02;
/// People wrote the corpus. Models choose commoner words, so the same shapes cost them a little less.
const MODEL_DISCOUNT: f32 = 0.98;
const LEAST_COST: f32 = 1.0 / 128.0;
const GAIN: f32 = STRANGENESS_GAIN as f32;
const SPAN: f32 = STRANGENESS_SPAN as f32;

/// Each character's features, and the number of tokens that start in it.
pub struct Example(Vec<(Features, f32)>);

fn added(features: &Features) -> impl Iterator<Item = usize> {
    features.shape.into_iter().chain([features.spelling])
}

impl Example {
    pub fn new(sample: &Sample) -> Self {
        let mut context = Context::default();
        let started_before =
            |at: usize| usize::from(at > 0) + sample.token_ends.partition_point(|&end| (end as usize) < at);
        let describe = |(at, character): (usize, char)| {
            let starts = started_before(at + character.len_utf8()) - started_before(at);
            (context.advance(character), starts as f32)
        };
        Self(sample.text.char_indices().map(describe).collect())
    }

    /// The place of every weight that is used, as often as it is.
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|(features, _)| added(features).chain([features.sensitivity]))
    }

    /// Each character's cost before its lower bound, and the strangeness there before its bounds.
    fn costs(&self, weights: &[f32]) -> Vec<(f32, f32)> {
        let mut strangeness = 0.0;
        let cost = |(features, _): &(Features, f32)| {
            strangeness += (GAIN * weights[features.spelling] - strangeness) / SPAN;
            let plain: f32 = added(features).map(|at| weights[at]).sum();
            (plain + weights[features.sensitivity] * strangeness.clamp(-1.0, 1.0), strangeness)
        };
        self.0.iter().map(cost).collect()
    }

    pub fn add_gradient(&self, gradient: &mut [f32], weights: &[f32]) {
        let costs = self.costs(weights);
        let exact: f32 = self.0.iter().map(|(_, starts)| starts).sum();
        let error = costs.iter().map(|(cost, _)| cost.max(LEAST_COST)).sum::<f32>() / exact - MODEL_DISCOUNT;
        // Backwards, since a spelling also moves the strangeness of what follows it.
        let mut by_strangeness = 0.0;
        for ((features, starts), (cost, strangeness)) in self.0.iter().zip(costs).rev() {
            if cost > LEAST_COST || *starts > 0.0 {
                let slope = (error + CHARACTER_SHARE * (cost - starts)) / exact;
                added(features).for_each(|at| gradient[at] += slope);
                gradient[features.sensitivity] += slope * strangeness.clamp(-1.0, 1.0);
                if strangeness.abs() < 1.0 {
                    by_strangeness += slope * weights[features.sensitivity];
                }
            }
            gradient[features.spelling] += by_strangeness * GAIN / SPAN;
            by_strangeness *= 1.0 - 1.0 / SPAN;
        }
    }
}
