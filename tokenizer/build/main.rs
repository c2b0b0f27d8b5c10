//! Packs the two tables that the module embeds. Both come from the crates that stock tiktoken-rs reads
//! them from, so no copy is kept here and they cannot drift apart.

mod classes;
mod vocabulary;

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let (index, blocks) = classes::pack();
    fs::write(folder.join("class-index"), index)?;
    fs::write(folder.join("class-blocks"), blocks)?;
    fs::write(folder.join("merges"), vocabulary::pack())
}
