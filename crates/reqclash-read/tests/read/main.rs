//! The reader as its caller sees it: a file goes in, and records or a message come out.

mod characters;
mod errors;
mod formats;
mod ids;
mod markup;
mod properties;
mod prose;
mod spread;
mod tables;

use std::path::Path;

use proptest::test_runner::{Config, RngSeed};
use reqclash_read::{Contents, Document, Error, OptionName, Options, Problem, read_all};

const FLAGS: &[&str] = &["--id-column", "--text-column", "--sheet", "--rows", "--exclude"];

fn read(path: &Path, options: &Options) -> Result<Document, Error> {
    match read_all(&[path.to_owned()], options)?.remove(0).contents {
        Contents::Read { document, .. } => Ok(document),
        other => panic!("a file that is named was not read: {other:?}"),
    }
}

fn try_read(name: &str, content: impl AsRef<[u8]>, options: &Options) -> Result<Document, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, content).unwrap();
    let outcome = read(&path, options);
    if let Err(Error { problem, .. }) = &outcome {
        let message = problem.to_string();
        assert!(!FLAGS.iter().any(|flag| message.contains(flag)), "a message names a flag: {message}");
    }
    // The reader turns a panic into this problem, which must not count as an expected error.
    assert!(!matches!(outcome, Err(Error { problem: Problem::Unparsable, .. })), "the reader panicked");
    outcome
}

#[track_caller]
fn csv(content: impl AsRef<[u8]>) -> Document {
    try_read("spec.csv", content, &Options::default()).unwrap()
}

#[track_caller]
fn file(name: &str, content: &str) -> Document {
    try_read(name, content, &Options::default()).unwrap()
}

#[track_caller]
fn txt(content: &str) -> Document {
    try_read("spec.txt", content, &Options::default()).unwrap()
}

#[track_caller]
fn assert_says(result: Result<Document, Error>, parts: &[&str]) {
    let message = result.unwrap_err().to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// Also asserts that the remedy speaks of `option` and of no other.
#[track_caller]
fn assert_suggests(result: Result<Document, Error>, option: OptionName, parts: &[&str]) {
    assert_eq!(result.as_ref().unwrap_err().options(), [option]);
    assert_says(result, parts);
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn columns(id: Option<&str>, text: Option<&str>) -> Options {
    Options {
        id_column: id.map(Into::into),
        text_columns: text.into_iter().map(Into::into).collect(),
        ..Options::default()
    }
}

fn ids(document: &Document) -> Vec<&str> {
    document.records.iter().map(|record| record.id.as_str()).collect()
}

fn texts(document: &Document) -> Vec<&str> {
    document.records.iter().map(|record| record.text.as_str()).collect()
}

/// Each record as `id: text`, or only its text if the id was made from that.
fn listed(document: &Document) -> Vec<String> {
    let line = |it: &reqclash_read::Record| match it.id.strip_prefix("R-").filter(|hash| hash.len() >= 8) {
        Some(_) => it.text.clone(),
        None => format!("{}: {}", it.id, it.text),
    };
    document.records.iter().map(line).collect()
}

fn unread(document: &Document) -> Vec<String> {
    document.skipped.iter().filter(|it| it.kind.is_unread()).map(|it| it.place.to_string()).collect()
}

fn parents(document: &Document) -> Vec<Option<&str>> {
    document.records.iter().map(|record| record.parent.as_deref()).collect()
}

fn sections(document: &Document) -> Vec<Option<&str>> {
    document.records.iter().map(|record| record.section.as_deref()).collect()
}

fn attributes(document: &Document, record: usize) -> Vec<String> {
    document.records[record].attributes.iter().map(|(name, value)| format!("{name}={value}")).collect()
}

fn places(document: &Document) -> Vec<String> {
    document.records.iter().map(|record| record.place.to_string()).collect()
}

fn skipped(document: &Document) -> Vec<String> {
    document.skipped.iter().map(|skipped| format!("{} {}", skipped.place, skipped.reason)).collect()
}
