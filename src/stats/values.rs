//! One figure's values, and how much evidence they are.

use super::Sample;
use super::distribution::sorted;
use super::sample::Name;
use crate::units::percentile;

/// The answers of one visit share a device, a network and a conversation, so they say less than as many strangers'.
#[derive(Debug, Clone)]
pub(super) struct Values {
    pub sorted: Vec<f64>,
    /// How many visits they come from. A report with no visit is one of its own.
    pub visits: usize,
    /// How many unrelated values would fix the median as well as these do.
    pub independent: f64,
}

impl From<Vec<f64>> for Values {
    /// Values that have nothing to do with each other.
    fn from(values: Vec<f64>) -> Self {
        Self { visits: values.len(), independent: values.len() as f64, sorted: sorted(values) }
    }
}

impl Values {
    /// It is quickest for samples that are [`by_visit`] already.
    pub fn of(samples: &[&Sample], value: &dyn Fn(&Sample) -> Option<f64>) -> Self {
        let mut drawn: Vec<(&Option<Name>, f64)> =
            samples.iter().filter_map(|sample| Some((&sample.names.visit, value(sample)?))).collect();
        drawn.sort_unstable_by_key(|(visit, _)| *visit);
        let visits = drawn.chunk_by(|a, b| a.0.is_some() && a.0 == b.0);
        Self::of_visits(
            &visits.map(|visit| visit.iter().map(|(_, value)| *value).collect()).collect::<Vec<_>>(),
        )
    }

    /// When whole visits are resampled, the median moves as the share of values below it does. That share varies
    /// more than it would for single values, by the ratio of the two sums of squares: Kish's design effect.
    pub fn of_visits(visits: &[Vec<f64>]) -> Self {
        let mut values = Self { visits: visits.len(), ..Self::from(visits.concat()) };
        let (count, visit_count) = (values.independent, visits.len() as f64);
        let Some(median) = values.median().filter(|_| visit_count < count) else { return values };
        let side = |value: &f64| f64::from(value.total_cmp(&median) as i8);
        let mean = values.sorted.iter().map(side).sum::<f64>() / count;
        let squares = |visit: &[f64]| visit.iter().map(|value| side(value) - mean).sum::<f64>().powi(2);
        let singly = values.sorted.chunks(1).map(squares).sum::<f64>() / (1.0 - 1.0 / count);
        let together = visits.iter().map(|visit| squares(visit)).sum::<f64>() / (1.0 - 1.0 / visit_count);
        // With one visit, or with equal values, nothing shows how alike a visit's answers are.
        let is_known = visits.len() > 1 && singly > 0.0;
        values.independent =
            if is_known { (count * singly / together).clamp(1.0, count) } else { visit_count };
        values
    }

    pub fn median(&self) -> Option<f64> {
        percentile(&self.sorted, 50)
    }
}

/// Puts the samples of each visit side by side.
pub(super) fn by_visit(mut samples: Vec<&Sample>) -> Vec<&Sample> {
    samples.sort_unstable_by_key(|sample| &sample.names.visit);
    samples
}

pub(super) fn count_visits(samples: &[&Sample]) -> usize {
    by_visit(samples.to_vec())
        .chunk_by(|a, b| a.names.visit.is_some() && a.names.visit == b.names.visit)
        .count()
}
