//! The TOML of a file of decisions. Every release must read what earlier releases wrote.

use std::collections::BTreeMap;
use std::ops::Not;

use serde::{Deserialize, Serialize};

use crate::{Decision, Quote, Record, State, Verdict};

/// A file has this format while it holds only pairs that a check found, so that earlier releases go on reading it.
const PAIRS_FORMAT: u32 = 1;
/// This format adds `others` and `manual`.
const LATEST_FORMAT: u32 = 2;

const HEADER: &str = "# reqclash decisions. Commit this file, and change it with `reqclash decide` or `reqclash review`.\n\
    # It is rewritten whole, so put remarks under `why`, not in comments.\n";

/// The records by fingerprint.
pub(super) type Records = BTreeMap<String, Record>;

#[derive(Deserialize)]
struct Version {
    format: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    format: u32,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    decision: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    state: State,
    by: String,
    at: String,
    why: String,
    verdict: Verdict,
    #[serde(default, skip_serializing_if = "Not::not")]
    manual: bool,
    a: Quote,
    b: Quote,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    others: Vec<Quote>,
}

pub(super) fn parse(text: &str) -> Result<Records, String> {
    let damaged = |error: toml::de::Error| {
        let line =
            error.span().map_or(1, |span| text.as_bytes()[..span.start].split(|&byte| byte == b'\n').count());
        format!("line {line}: the file is damaged ({}); repair it, or restore it from git", error.message())
    };
    let file = toml::from_str::<File>(text);
    // A file of a later format may fail to parse, and must be reported as newer, not as damaged.
    let format = match &file {
        Ok(file) => file.format,
        Err(_) => toml::from_str::<Version>(text).map_err(damaged)?.format,
    };
    if ![PAIRS_FORMAT, LATEST_FORMAT].contains(&format) {
        return Err(format!(
            "it has format {format}, and this reqclash reads up to format {LATEST_FORMAT}; upgrade reqclash"
        ));
    }
    let record = |(fingerprint, entry): (String, Entry)| {
        let Entry { state, by, at, why, verdict, manual, a, b, others } = entry;
        let (decision, edits) = (Decision { state, by, at, why }, Vec::new());
        (fingerprint.clone(), Record { fingerprint, verdict, decision, manual, edits, a, b, others })
    };
    Ok(file.map_err(damaged)?.decision.into_iter().map(record).collect())
}

pub(super) fn print(records: Records) -> String {
    let entry = |Record { fingerprint, verdict, decision, manual, a, b, others, .. }| {
        let Decision { state, by, at, why } = decision;
        (fingerprint, Entry { state, by, at, why, verdict, manual, a, b, others })
    };
    let is_plain = |it: &Record| it.others.is_empty() && !it.manual;
    let format = if records.values().all(is_plain) { PAIRS_FORMAT } else { LATEST_FORMAT };
    let file = File { format, decision: records.into_values().map(entry).collect() };
    let tables = toml::to_string(&file).expect("strings and numbers are valid TOML");
    format!("{HEADER}{tables}")
}
