//! Fits and measures the token estimate, on the text that `collect.js` gathers.
//!
//! ```sh
//! cargo run --release -p streamgauge-tokenizer --example estimate -- fit build/corpus/fit src/estimate/weights.rs
//! cargo run --release -p streamgauge-tokenizer --example estimate -- measure build/corpus/held-out 300
//! ```

mod corpus;
#[path = "../../../src/estimate/features.rs"]
mod features;
mod fit;
mod gradient;
mod measure;

use std::error::Error;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["fit", folder, output] => fs::write(output, fit::weights_file(&corpus::read(folder, 300)?))?,
        ["measure", folder, tokens] => measure::print(&corpus::read(folder, tokens.parse()?)?),
        _ => return Err("usage: estimate fit FOLDER OUTPUT | estimate measure FOLDER TOKENS".into()),
    }
    Ok(())
}
