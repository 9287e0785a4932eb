//! Tells, from its status or its text, that a requirement no longer applies.

use itertools::Itertools;

use super::wording::{self, is_one_of};

const STATUSES: &[&str] =
    &["deleted", "removed", "inactive", "obsolete", "retired", "superseded", "withdrawn", "deprecated"];

/// Labels that mark a requirement as deleted even if its text follows, as in "[Deleted] The fan shall run."
const LABELS: &[&str] = &["deleted", "obsolete", "withdrawn"];

/// Words that replace a deleted text, perhaps together with some of [`FILLERS`].
const PLACEHOLDER_WORDS: &[&str] =
    &["deleted", "removed", "void", "blank", "reserved", "obsolete", "withdrawn"];
const FILLERS: &[&str] = &["this", "requirement", "is", "was", "has", "been", "intentionally", "left"];

/// Phrases that replace a deleted text, and count only without other words.
const PLACEHOLDER_PHRASES: &[&str] =
    &["unused", "cancelled", "superseded", "retired", "not used", "no longer used", "N/A"];

/// Words that start a note on the deletion, as in "Deleted in issue 3".
const NOTE_OPENINGS: &[&str] = &["in", "by", "per", "as", "on", "at", "for", "since", "with", "see"];

pub(crate) fn is_status(status: &str) -> bool {
    // A status may be numbered, as in "99 - Deleted".
    is_one_of(status.trim_matches(|c: char| !c.is_alphabetic()), STATUSES)
}

/// Whether a text only marks where a requirement was deleted. "Deleted logs shall be kept" does not.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let opening = text.split([':', '.', ';', '(', ')', ']', '>', '*', '–', '—', '\n']).next().unwrap_or(text);
    let opening = opening.split(" - ").next().unwrap_or(opening);
    let words = wording::words(opening).take_while(|word| !is_one_of(word, NOTE_OPENINGS)).collect_vec();
    let has_only_placeholder_words = words.iter().any(|word| is_one_of(word, PLACEHOLDER_WORDS))
        && words.iter().all(|word| is_one_of(word, PLACEHOLDER_WORDS) || is_one_of(word, FILLERS));
    let is_placeholder_text = has_only_placeholder_words
        || is_one_of(&words.join(" "), PLACEHOLDER_PHRASES)
        || is_one_of(text, PLACEHOLDER_PHRASES);
    is_one_of(opening.trim(), LABELS) || (is_placeholder_text && !wording::is_normative(text))
}
