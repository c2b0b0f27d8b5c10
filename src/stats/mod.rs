//! Many reports to a [`Summary`], and two sets of them to a [`Comparison`].
//! `docs/statistics.md` says which requests count towards each figure.

mod amount;
mod bootstrap;
mod causes;
mod change;
mod comparison;
mod counted;
mod distribution;
mod findings;
mod gate;
mod grouping;
mod load;
mod metric;
mod notice;
mod sample;
mod samples;
mod saved;
mod screen;
mod search;
mod summarizing;
mod summary;
mod values;
mod warnings;

pub use causes::{Cause, CauseChange};
pub use change::{Change, Difference, Verdict};
pub use comparison::{CompareOptions, Comparison, compare};
pub use counted::CountedFigures;
pub use distribution::Distribution;
pub use gate::{GateChange, Scale, gate, is_far_shorter, percentile_of};
pub use grouping::{Grouping, UnknownGrouping};
pub use metric::Metric;
pub use notice::{Notice, NoticeCode};
pub use sample::Sample;
pub use samples::{Group, Samples, Selection};
pub use saved::SavedReport;
pub use screen::ScreenFigures;
pub use search::{
    FoundChange, FoundChanges, GroupName, MixChange, SearchOptions, SearchedFigure, find_changes,
};
pub use summarizing::{SummaryOptions, summarize};
pub use summary::Summary;
