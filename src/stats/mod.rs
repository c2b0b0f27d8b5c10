//! Many reports to a [`Summary`], and two sets of them to a [`Comparison`].
//! `docs/statistics.md` says which requests count towards each figure.

mod bootstrap;
mod comparison;
mod distribution;
mod findings;
mod grouping;
mod load;
mod metric;
mod notice;
mod sample;
mod saved;
mod summary;
mod warnings;

pub use comparison::{Change, CompareOptions, Comparison, Verdict, compare};
pub use distribution::Distribution;
pub use grouping::{Grouping, UnknownGrouping};
pub use metric::Metric;
pub use notice::{Notice, NoticeCode};
pub use sample::Sample;
pub use saved::SavedReport;
pub use summary::{Summary, SummaryOptions, summarize};
