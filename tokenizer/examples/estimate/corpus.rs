//! Reads `<group>/<name>.txt` files, and cuts them into samples with their exact tokens.

use std::path::{Path, PathBuf};
use std::{fs, io};
use streamgauge_tokenizer::{Job, Tokenizer};

pub struct Sample {
    pub text: String,
    pub token_ends: Vec<u32>,
}

/// One source's text in one language.
pub struct Document {
    pub name: String,
    pub samples: Vec<Sample>,
}

pub struct Group {
    pub name: String,
    pub documents: Vec<Document>,
}

fn entries(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths
        .into_iter()
        .map(|path| (path.file_stem().unwrap_or_default().display().to_string(), path))
        .collect())
}

fn tokenize(tokenizer: &mut Tokenizer, text: &str) -> Sample {
    let mut job = Job::new(text.into());
    while !tokenizer.step(&mut job) {}
    Sample { text: text.into(), token_ends: job.ends().to_vec() }
}

fn cut(tokenizer: &mut Tokenizer, text: &str, tokens: usize) -> Vec<Sample> {
    let ends = tokenize(tokenizer, text).token_ends.into_iter().map(|end| end as usize);
    let cuts: Vec<usize> =
        [0].into_iter().chain(ends).step_by(tokens).filter(|&at| text.is_char_boundary(at)).collect();
    cuts.windows(2).map(|edges| tokenize(tokenizer, &text[edges[0]..edges[1]])).collect()
}

/// Each sample has about `tokens` tokens.
pub fn read(folder: &str, tokens: usize) -> io::Result<Vec<Group>> {
    let mut tokenizer = Tokenizer::default();
    let mut groups = Vec::new();
    for (name, path) in entries(Path::new(folder))? {
        let mut documents = Vec::new();
        for (name, path) in entries(&path)? {
            documents
                .push(Document { name, samples: cut(&mut tokenizer, &fs::read_to_string(path)?, tokens) });
        }
        documents.retain(|document| !document.samples.is_empty());
        groups.push(Group { name, documents });
    }
    groups.retain(|group| !group.documents.is_empty());
    Ok(groups)
}
