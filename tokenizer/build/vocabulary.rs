//! The vocabulary, with each token written as the ranks of two earlier tokens that spell it.

use std::collections::HashMap;

/// Six planes of one byte a token: the left rank's three bytes, low first, then the right rank's. Like bytes
/// side by side compress far better. The first 256 tokens are single bytes, which stand in the first plane.
pub fn pack() -> Vec<u8> {
    let stock = tiktoken_rs::o200k_base().expect("tiktoken-rs embeds o200k_base");
    // A gap in the ranks parts the ordinary tokens from the special ones.
    let tokens: Vec<Vec<u8>> = (0..).map_while(|rank| stock.decode_bytes(&[rank]).ok()).collect();

    let mut earlier: HashMap<&[u8], u32> = HashMap::with_capacity(tokens.len());
    let mut planes: [Vec<u8>; 6] = Default::default();
    for (rank, token) in (0..).zip(&tokens) {
        assert_eq!(token.len() == 1, rank < 256, "the single bytes come first");
        let (left, right) = match token[..] {
            [byte] => (u32::from(byte), 0),
            _ => cheapest_halves(token, &earlier),
        };
        let bytes = [left, right].into_iter().flat_map(|half| half.to_le_bytes().into_iter().take(3));
        planes.iter_mut().zip(bytes).for_each(|(plane, byte)| plane.push(byte));
        earlier.insert(token, rank);
    }
    planes.concat()
}

/// Any cut spells the token, so take the one whose ranks need the fewest bits.
fn cheapest_halves(token: &[u8], earlier: &HashMap<&[u8], u32>) -> (u32, u32) {
    (1..token.len())
        .filter_map(|cut| Some((*earlier.get(&token[..cut])?, *earlier.get(&token[cut..])?)))
        .min_by_key(|&(left, right)| u64::from(left + 1) * u64::from(right + 1))
        .expect("every token is a merge of two earlier ones")
}
