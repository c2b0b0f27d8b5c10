//! A report from a response that was recorded earlier.

use crate::Report;
use crate::meter::{Ending, Interest, Meter, Surroundings, TokenEnds};
use crate::units::Millis;

/// A response as it was read, with times counted from the request.
#[derive(Debug, Clone, PartialEq)]
pub struct Recording {
    pub status: u16,
    pub content_type: String,
    pub headers_at: Millis,
    pub end_at: Millis,
    pub chunks: Vec<(Millis, Vec<u8>)>,
}

impl Recording {
    /// The report, with estimated token counts.
    pub fn analyze(&self) -> Report {
        self.replay().report(&Surroundings::default(), &[])
    }

    /// The report, with exact counts. `tokenize` gives the byte offset at which each o200k_base token ends.
    pub fn analyze_with(&self, tokenize: impl FnMut(&str) -> TokenEnds) -> Report {
        let meter = self.replay();
        let token_ends: Vec<TokenEnds> = meter.texts_to_count().into_iter().map(tokenize).collect();
        meter.report(&Surroundings::default(), &token_ends)
    }

    fn replay(&self) -> Meter {
        let mut meter = Meter::new(Interest::Requested, None);
        meter.headers(self.headers_at, self.status, &self.content_type);
        for (at, bytes) in &self.chunks {
            meter.bytes(*at, bytes);
        }
        meter.end(self.end_at, Ending::Closed);
        meter
    }
}
