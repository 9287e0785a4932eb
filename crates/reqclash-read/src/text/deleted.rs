//! Tells, from its status or its text, that a requirement no longer applies.

use itertools::Itertools;

use super::wording::{self, is_one_of};

const STATUSES: &[&str] =
    &["deleted", "removed", "inactive", "obsolete", "retired", "superseded", "withdrawn"];

/// Stamps that cancel even a text which is left standing after them.
const STAMPS: &[&str] = &["deleted", "obsolete", "withdrawn"];

/// What stands in the place of a text that is gone, perhaps with some of [`FILLERS`].
const GONE: &[&str] = &["deleted", "removed", "void", "blank", "reserved", "obsolete", "withdrawn"];
const FILLERS: &[&str] = &["this", "requirement", "is", "was", "has", "been", "intentionally", "left"];

/// What stands there alone.
const VACANT: &[&str] =
    &["unused", "cancelled", "superseded", "retired", "not used", "no longer used", "N/A"];

/// What opens an account of the deletion, as in "Deleted in issue 3".
const ACCOUNTS: &[&str] = &["in", "by", "per", "as", "on", "at", "for", "since", "with", "see"];

pub(crate) fn is_status(status: &str) -> bool {
    is_one_of(status.trim(), STATUSES)
}

/// Whether a text only keeps the place of a requirement, where "Deleted logs shall be kept" is one.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let opening = text.split([':', '.', ';', '(', ')', ']', '>', '*', '–', '—', '\n']).next().unwrap_or(text);
    let opening = opening.split(" - ").next().unwrap_or(opening);
    let words = wording::words(opening).take_while(|word| !is_one_of(word, ACCOUNTS)).collect_vec();
    let is_gone = words.iter().any(|word| is_one_of(word, GONE))
        && words.iter().all(|word| is_one_of(word, GONE) || is_one_of(word, FILLERS));
    let is_vacant = is_gone || is_one_of(&words.join(" "), VACANT) || is_one_of(text, VACANT);
    is_one_of(opening.trim(), STAMPS) || (is_vacant && !wording::is_normative(text))
}
