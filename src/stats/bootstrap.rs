//! A percentile bootstrap of the change between two medians, which resamples visits.

use super::distribution::sorted;
use super::values::Values;
use oorandom::Rand64;
use std::f64::consts::TAU;

const RESAMPLES: usize = 10_000;
/// The resamples beyond each end of a 95% interval.
const TAIL: usize = RESAMPLES / 40;

pub(super) fn percent_change(before: f64, after: f64) -> f64 {
    if before == after { 0.0 } else { (after - before) / before * 100.0 }
}

/// The 95% interval of `change` between the medians; `None` if a side is empty.
pub(super) fn interval(
    before: &Values,
    after: &Values,
    seed: u64,
    change: fn(f64, f64) -> f64,
) -> Option<(f64, f64)> {
    // Many figures, such as an empty phase, never vary. Every resample would then be the same.
    if [before, after].iter().all(|side| side.sorted.first() == side.sorted.last()) {
        let only = change(before.median()?, after.median()?);
        return Some((only, only));
    }
    let mut random = Rand64::new(seed.into());
    let mut changes = Vec::with_capacity(RESAMPLES);
    for _ in 0..RESAMPLES {
        let (old, new) = (resampled_median(before, &mut random)?, resampled_median(after, &mut random)?);
        changes.push(change(old, new));
    }
    let changes = sorted(changes);
    Some((*changes.get(TAIL)?, *changes.get(RESAMPLES - 1 - TAIL)?))
}

/// The median of a resample, drawn without making the resample, so a million values cost what ten do.
///
/// A resample picks `sorted[⌊n·u⌋]` for n uniform u, so its median is picked by the k-th smallest u, with
/// k = ⌈n/2⌉. That u follows Beta(k, k) for an odd n, and Beta(k, k + 1) for an even one. Where the values
/// of a visit are alike, resampling visits spreads u as fewer values would, and n is that smaller number.
fn resampled_median(Values { sorted, independent, .. }: &Values, random: &mut Rand64) -> Option<f64> {
    let count = sorted.len();
    let last = count.checked_sub(1)?;
    let is_even = *independent == count as f64 && count.is_multiple_of(2);
    let rank = if is_even { independent / 2.0 } else { (independent + 1.0) / 2.0 };
    // Ulrich's polar method for a symmetric beta variate.
    let radius = (1.0 - random.rand_float().powf(1.0 / (rank - 0.5))).sqrt();
    let mut position = 0.5 + 0.5 * radius * (TAU * random.rand_float()).cos();
    // Mirroring u with probability u weights its density by 1 − u, which makes it Beta(k, k + 1).
    if is_even && random.rand_float() < position {
        position = 1.0 - position;
    }
    sorted.get(((position * count as f64) as usize).min(last)).copied()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::units::percentile;

    #[test]
    fn medians_fall_as_those_of_real_resamples_do() {
        const DRAWS: usize = 20_000;
        let mut random = Rand64::new(7);
        for count in [1, 2, 3, 4, 9, 20] {
            let values = Values::from((0..count).map(|value| value as f64).collect::<Vec<_>>());
            let mut surplus = vec![0_i32; count];
            for _ in 0..DRAWS {
                let resample = (0..count).map(|_| random.rand_range(0..count as u64) as f64).collect();
                surplus[percentile(&sorted(resample), 50).unwrap() as usize] -= 1;
                surplus[resampled_median(&values, &mut random).unwrap() as usize] += 1;
            }
            // Chance alone gives a standard deviation of at most 100.
            assert!(surplus.iter().all(|draws| draws.abs() < 350), "{count} values: {surplus:?}");
        }
    }

    #[test]
    fn an_interval_is_as_wide_as_that_of_real_resamples_of_visits() {
        let mut random = Rand64::new(11);
        // How much of a value's spread is its visit's: none, half, and nearly all.
        for shared in [0.0, 0.5, 0.95] {
            let visit = |index: usize| {
                let own = random.rand_float();
                (0..=index % 12).map(|_| shared * own + (1.0 - shared) * random.rand_float()).collect()
            };
            let visits: Vec<Vec<f64>> = (0..120).map(visit).collect();
            let resample = |_| {
                let drawn = (0..120).flat_map(|_| visits[random.rand_range(0..120) as usize].clone());
                percentile(&sorted(drawn.collect()), 50).unwrap()
            };
            let real = sorted((0..600).map(resample).collect());
            let (low, high) =
                interval(&vec![0.0].into(), &Values::of_visits(&visits), 0, |_, new| new).unwrap();
            let ratio = (high - low) / (real[584] - real[15]);
            assert!((0.8..1.25).contains(&ratio), "{shared}: {ratio}");
        }
    }
}
