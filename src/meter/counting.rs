//! Shares the tokens of the joined text out among the reads that brought them.

use super::output::{KINDS, Output, Piece};
use crate::estimate::estimate_tokens;
use crate::report::TokenSource;
use crate::units::TokenCount;

/// The byte offset at which each token of a text ends.
pub type TokenEnds = Vec<u32>;

pub struct Counts {
    pub source: TokenSource,
    /// One for each of the output's pieces.
    pub by_piece: Vec<TokenCount>,
    pub by_kind: [TokenCount; 3],
    pub prompt: Option<TokenCount>,
}

fn first_chunk(output: &Output) -> impl Iterator<Item = &Piece> {
    let later = output.pieces.iter().skip(1).take_while(|piece| !piece.opens_chunk).count();
    output.pieces.iter().take(later + 1)
}

/// The text of each kind, then the first chunk's share of each, then the prompt's messages.
pub fn texts_to_count<'a>(output: &'a Output, prompt: &'a [String]) -> Vec<&'a str> {
    let whole = KINDS.map(|kind| output.channel(kind).text.as_str());
    let mut texts = whole.to_vec();
    for kind in KINDS {
        let bytes: usize =
            first_chunk(output).filter(|piece| piece.kind == kind).map(|piece| piece.bytes as usize).sum();
        texts.push(whole[kind as usize].get(..bytes).unwrap_or_default());
    }
    texts.extend(prompt.iter().map(String::as_str));
    texts
}

/// Exact counts where `ends` answers [`texts_to_count`], and estimates where it does not.
pub fn count(output: &Output, prompt: Option<&[String]>, ends: &[TokenEnds]) -> Counts {
    let exact = ends.split_first_chunk::<6>().filter(|_| !output.is_cut);
    let by_piece = match exact {
        Some((texts, _)) => share_out(output, texts),
        None => output.pieces.iter().map(|piece| piece.estimate).collect(),
    };
    let mut by_kind = [TokenCount(0); 3];
    for (piece, &tokens) in output.pieces.iter().zip(&by_piece) {
        by_kind[piece.kind as usize] = by_kind[piece.kind as usize] + tokens;
    }
    Counts {
        source: if exact.is_some() { TokenSource::O200kBase } else { TokenSource::Estimate },
        by_piece,
        by_kind,
        prompt: prompt.map(|messages| match exact {
            Some((_, prompt_ends)) => prompt_ends.iter().map(|ends| TokenCount(ends.len() as u32)).sum(),
            None => messages.iter().map(|message| estimate_tokens(message)).sum(),
        }),
    }
}

/// A token belongs to the read that brought its first byte. The first chunk has the count of its own text.
fn share_out(output: &Output, ends: &[TokenEnds; 6]) -> Vec<TokenCount> {
    let in_first_chunk = first_chunk(output).count();
    let (mut offsets, mut given) = ([0; 3], [0; 3]);
    let shares = output.pieces.iter().enumerate().map(|(index, piece)| {
        let kind = piece.kind as usize;
        let (whole, opening) = (&ends[kind], &ends[kind + KINDS.len()]);
        offsets[kind] += piece.bytes;
        let offset = offsets[kind];
        let known = if index < in_first_chunk { opening } else { whole };
        let begun = known.partition_point(|&end| end < offset) + usize::from(offset > 0);
        let total = begun.min(whole.len()).max(given[kind]);
        TokenCount((total - std::mem::replace(&mut given[kind], total)) as u32)
    });
    shares.collect()
}
