//! Finds where sentences end, without being misled by "e.g." or "2.5 s".

use std::ops::Range;

use super::wording;

const ABBREVIATIONS: &[&str] =
    &["e.g", "i.e", "cf", "vs", "approx", "incl", "fig", "no", "ref", "sec", "sect", "rev", "para", "u.s"];

/// Openings by which a sentence refers to the one before it, and makes no sense alone.
const CONTINUATIONS: &[&str] = &["it", "its", "they", "their", "otherwise", "else", "then"];

/// No sentence or heading ends on one of these words.
#[rustfmt::skip]
const NEVER_LAST: &[&str] = &[
    "a", "an", "the", "each", "every", "and", "or", "of", "to", "that", "within", "than", "per", "shall", "must",
    "should", "exceed",
];
/// Nor on one of these key words of RFC 2119.
const KEY_WORDS: &[&str] = &["MUST", "SHALL", "SHOULD", "MAY", "NOT"];
/// Few sentences end on one of these words, though "shall log in" does.
#[rustfmt::skip]
const SELDOM_LAST: &[&str] = &[
    "in", "at", "by", "for", "from", "with", "is", "are", "be", "all", "any", "this", "least", "most", "see",
    "section", "clause", "figure",
];

/// With a capital, one of these starts a sentence, and is no name that was wrapped onto a new line.
const OPENINGS: &[&str] =
    &["the", "a", "an", "each", "every", "all", "any", "this", "and", "or", "of", "to", "that"];

const CLOSERS: &[char] = &['"', '\'', ')', ']', '”', '’'];

pub(crate) fn is_finished(text: &str) -> bool {
    let last_word = text.split_whitespace().next_back().unwrap_or_default();
    let stem = last_word.trim_start_matches('(').trim_end_matches(CLOSERS).strip_suffix(['.', '!', '?']);
    stem.is_some_and(|stem| !wording::is_one_of(stem, ABBREVIATIONS))
}

/// Whether the last word of `line` shows that its sentence goes on in the `next`.
pub(crate) fn ends_mid_sentence(line: &str, next: &str) -> bool {
    let last_word = line.split_whitespace().next_back().unwrap_or_default();
    let are_separate_requirements =
        || next.starts_with(char::is_uppercase) && [line, next].into_iter().all(wording::is_normative);
    NEVER_LAST.contains(&last_word)
        || KEY_WORDS.contains(&last_word)
        || (SELDOM_LAST.contains(&last_word) && !are_separate_requirements())
}

/// Whether the capital that `line` starts with is that of a sentence, and not of a name.
pub(crate) fn surely_opens(line: &str) -> bool {
    wording::opens_with(line, OPENINGS) || wording::is_condition(line)
}

/// `text` as the rest of a sentence: a common word at its start loses its capital, and a name keeps it.
pub(crate) fn continued(text: &str) -> String {
    let is_common = wording::opens_with(text, &["the", "a", "an", "each", "every", "all", "no", "it"]);
    match text.split_once(' ').filter(|_| is_common || wording::is_condition(text)) {
        Some((first, rest)) => format!("{} {rest}", first.to_lowercase()),
        None => text.to_owned(),
    }
}

pub(crate) fn is_continuation(text: &str) -> bool {
    if wording::is_normative(text) {
        wording::opens_with(text, CONTINUATIONS)
    } else {
        wording::opens_with(text, &["except", "unless"])
    }
}

pub(crate) fn last(text: &str) -> &str {
    split(text).pop().map_or("", |last| &text[last])
}

/// The byte ranges of the sentences of a paragraph. A normative continuation, or an exception, joins the one before it.
pub(crate) fn split(text: &str) -> Vec<Range<usize>> {
    let spaces = text.match_indices(' ').map(|(space, _)| space);
    let starts_sentence =
        |rest: &str| rest.starts_with(|c: char| !c.is_lowercase() && !c.is_numeric() && c != ' ');
    let ends = spaces.filter(|&space| starts_sentence(&text[space + 1..]) && is_finished(&text[..space]));

    let mut sentences: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for end in ends.chain([text.len()]) {
        match sentences.last_mut() {
            Some(previous) if is_continuation(&text[start..end]) => previous.end = end,
            _ => sentences.push(start..end),
        }
        start = end + 1;
    }
    sentences
}
