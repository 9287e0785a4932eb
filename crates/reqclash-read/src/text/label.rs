//! What an author types around a sentence: a bullet, an id, a title, or the name of a field.

use super::{id, wording};

const BULLETS: &[char] = &['-', '*', '+', '•', '·', '◦', '▪', '‣', '–', '—'];
const ID_SEPARATORS: &[&str] = &[":", "\t", "- ", "– ", "— "];
const DASHES: &[&str] = &["– ", "— ", " - "];

/// Labels of explanation, which may well use a modal verb.
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "note", "notes", "rationale", "justification", "example", "examples", "comment", "comments", "remark",
    "verification",
];

/// The most words in a title before a dash. More are likely to be the start of a sentence.
const LONGEST_TITLE: usize = 6;
/// The most words in the name of a field.
const LONGEST_FIELD_NAME: usize = 3;
/// The most words in the label of a remark, as in "Note 2".
const LONGEST_REMARK_LABEL: usize = 2;
/// A name such as "CO2" or "IP67" has at most this many digits, and an id such as "REQ001" more.
const MOST_DIGITS_IN_NAME: usize = 2;

pub(crate) fn is_remark(text: &str) -> bool {
    text.split_once(':').is_some_and(|(label, _)| {
        wording::words(label).count() <= LONGEST_REMARK_LABEL && wording::opens_with(label, REMARKS)
    })
}

/// The name and the value in `Status: Approved`.
pub(crate) fn field(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_once(':')?;
    let is_name =
        (1..=LONGEST_FIELD_NAME).contains(&wording::words(name).count()) && !wording::is_normative(name);
    is_name.then(|| (name.trim(), value.trim()))
}

/// The two parts of `Lid lock – The lid shall lock.` A colon does not count: it may follow a condition.
pub(crate) fn title(text: &str) -> Option<(&str, &str)> {
    let parts = DASHES.iter().filter_map(|dash| text.split_once(dash));
    let (title, rest) = parts.min_by_key(|(title, _)| title.len())?;
    let is_title = title.split_whitespace().count() <= LONGEST_TITLE
        && !wording::is_normative(title)
        && !wording::is_condition(title);
    (is_title && rest.starts_with(char::is_uppercase)).then_some((title.trim_end(), rest))
}

/// The id and the rest of `Lid lock (K-4)` or `The lid shall lock. [K-4]`.
pub(crate) fn trailing_id(text: &str) -> Option<(&str, &str)> {
    let (rest, id) = text.trim_end_matches('.').strip_suffix([')', ']'])?.rsplit_once(['(', '['])?;
    (id::is_id(id) && !id::is_section_number(id)).then(|| (id, rest.trim_end()))
}

/// What follows `-`, `•`, `a)` or `(iv)`.
pub(crate) fn after_bullet(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(char::is_whitespace)?;
    let is_counter = |counter: &str| {
        let is_letter = counter.len() == 1 && counter.chars().all(|c| c.is_ascii_alphabetic());
        is_letter || (!counter.is_empty() && counter.chars().all(|c| "ivx".contains(c)))
    };
    let is_lettered = marker.trim_start_matches('(').strip_suffix([')', '.']).is_some_and(is_counter);
    (marker.strip_prefix(BULLETS) == Some("") || is_lettered).then(|| text.trim_start())
}

/// The id and the rest of a line that opens with `REQ-1:`, `[R1]`, `3.2.1` or `4.`
pub(crate) fn leading_id(line: &str) -> Option<(&str, &str)> {
    if let Some((id, rest)) = line.strip_prefix(['[', '(']).and_then(|inside| inside.split_once([']', ')'])) {
        return id::is_id(id).then(|| (id, after_separator(rest).unwrap_or(rest)));
    }
    let (word, rest) =
        line.split_at(line.find(|c: char| c.is_whitespace() || c == ':').unwrap_or(line.len()));
    let id = word.strip_suffix(['.', ')']).unwrap_or(word);
    let is_time_or_ratio =
        rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if !id::is_id(id) || is_time_or_ratio {
        return None;
    }
    if let Some(text) = after_separator(rest) {
        return Some((id, text));
    }
    // With nothing to set it off, "RS-232 links shall" and "CO2 Sensors shall" are just subjects.
    let is_set_off = id != word && !rest.is_empty();
    let is_compound = id.contains(['-', '_', '.'])
        || (!id::is_number(id) && id.matches(char::is_numeric).count() > MOST_DIGITS_IN_NAME);
    let starts_sentence = !rest.trim_start().starts_with(char::is_lowercase);
    (is_set_off || (is_compound && starts_sentence)).then_some((id, rest))
}

fn after_separator(text: &str) -> Option<&str> {
    ID_SEPARATORS.iter().find_map(|separator| text.trim_start_matches(' ').strip_prefix(separator))
}

/// The first word and the rest of `K4 The lid shall lock.`, where nothing sets the id off.
pub(crate) fn bare_id(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (id::is_id(word) && !id::is_number(word) && !rest.starts_with(char::is_lowercase)).then_some((word, rest))
}
