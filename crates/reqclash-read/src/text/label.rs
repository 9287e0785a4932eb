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

/// Labels of explanation in several words, as spec-kit writes them.
const LONG_REMARKS: &[&str] = &["why this priority", "independent test", "test case", "note to entry"];

/// What these number is a part of a document, or another document, and no requirement.
#[rustfmt::skip]
const OTHER_SERIES: &[&str] = &[
    "table", "figure", "fig", "step", "section", "chapter", "part", "page", "appendix", "annex", "clause", "phase", "level",
    "rev", "version", "rfc", "bcp", "iso", "iec", "ieee", "en", "din", "ansi", "fips", "ad", "rd", "ref", "tbd", "tbc", "tbr",
];
const REFERRING_WORDS: &[&str] =
    &["in", "see", "per", "by", "of", "to", "with", "from", "under", "and", "or", "also", "cf."];
#[rustfmt::skip]
const FILE_EXTENSIONS: &[&str] = &[
    "c", "h", "cc", "cpp", "cs", "py", "js", "ts", "rs", "go", "java", "sh", "exe", "dll", "txt", "log",
    "md", "csv", "xml", "json", "yaml", "ini", "cfg", "dat", "bin", "pdf", "doc", "docx", "xlsx", "png",
    "jpg",
];

/// The most words in a title before a dash. More are likely to be the start of a sentence.
const LONGEST_TITLE: usize = 6;
/// The most words in the name of a field.
const LONGEST_FIELD_NAME: usize = 3;
/// The most words in the label of a remark, as in "Note 2".
const LONGEST_REMARK_LABEL: usize = 2;
/// A longer word that touches a number is a title.
const LONGEST_UNIT: usize = 3;
/// A name such as "CO2" or "IP67" has at most this many digits, and an id such as "REQ001" more.
const MOST_DIGITS_IN_NAME: usize = 2;

pub(crate) fn is_remark(text: &str) -> bool {
    // The sentence that defines the key words of RFC 2119 has them all.
    let defines_key_words =
        text.contains("SHALL NOT") && text.contains("SHOULD NOT") && text.contains("interpreted");
    // ISO writes its labels in capitals, without a colon.
    let is_iso_note =
        ["NOTE ", "NOTE\t", "EXAMPLE ", "EXAMPLE\t"].iter().any(|label| text.starts_with(label))
            && text.contains(char::is_lowercase);
    defines_key_words || is_iso_note || text.split_once(':').is_some_and(|(label, _)| names_remark(label))
}

/// Whether `label` is one such as "Rationale" or "Note 2". "NOTE-2" is an id.
pub(crate) fn names_remark(label: &str) -> bool {
    let is_short =
        wording::words(label).count() <= LONGEST_REMARK_LABEL && wording::opens_with(label, REMARKS);
    let without_number = label.split(' ').filter(|word| !id::is_number(word)).collect::<Vec<_>>().join(" ");
    (is_short && !id::is_id(label)) || wording::is_one_of(&without_number, LONG_REMARKS)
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
    (is_name_of_requirement(id) && !refers(rest)).then(|| (id, rest.trim_end()))
}

/// Whether `text` ends in a word such as "see", so that what follows it is referred to.
pub(crate) fn refers(text: &str) -> bool {
    text.split_whitespace()
        .next_back()
        .is_some_and(|last| wording::is_one_of(last.trim_start_matches('('), REFERRING_WORDS))
}

/// Whether words in brackets have the shape of `K-4` or `SWreq 04`, and not that of `3.2` or `RFC2119`.
pub(crate) fn is_name_of_requirement(words: &str) -> bool {
    let series = id::prefix(words).trim_end_matches(['-', '_', '.', ' ']);
    (is_spaced_id(words) || (id::is_id(words) && !id::is_section_number(words) && !is_file_name(words)))
        && !wording::is_one_of(series, OTHER_SERIES)
}

/// Whether `words` are an abbreviation and a number, as in `NFR 4`, `Req 4` and `FR-RAM 3.1`.
fn is_spaced_id(words: &str) -> bool {
    words.split_once(' ').is_some_and(|(series, number)| {
        let is_abbreviation =
            series.matches(char::is_uppercase).count() > 1 || series.to_lowercase().contains("req");
        is_abbreviation
            && series.chars().all(|c| c.is_alphabetic() || "-_.".contains(c))
            && number.starts_with(|c: char| c.is_ascii_digit())
            && id::is_id(number)
            && words.len() <= id::LONGEST_ID
            && !wording::is_one_of(series, OTHER_SERIES)
            && !names_remark(words)
    })
}

/// "K-1.c" is an id, so an extension of one letter counts only after a name in lower case.
fn is_file_name(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(name, extension)| {
        FILE_EXTENSIONS.contains(&extension) && (extension.len() > 1 || name.starts_with(char::is_lowercase))
    })
}

/// What follows `-`, `•`, `a)` or `(iv)`.
pub(crate) fn after_bullet(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(char::is_whitespace)?;
    let is_counter = |counter: &str| {
        let is_letter = counter.len() == 1 && counter.chars().all(|c| c.is_ascii_alphabetic());
        is_letter || (!counter.is_empty() && counter.chars().all(|c| "ivx".contains(c)))
    };
    let is_lettered = marker.trim_start_matches('(').strip_suffix([')', '.']).is_some_and(is_counter);
    (marker.strip_prefix(BULLETS) == Some("") || marker == "o" || is_lettered).then(|| text.trim_start())
}

/// The id and the rest of a line that opens with `REQ-1:`, `NFR 4:`, `[R1]`, `3.2.1` or `4.`
pub(crate) fn leading_id(line: &str) -> Option<(&str, &str)> {
    if let Some((id, rest)) = line.strip_prefix(['[', '(']).and_then(|inside| inside.split_once([']', ')'])) {
        return (id::is_id(id) || is_spaced_id(id)).then(|| (id, after_separator(rest).unwrap_or(rest)));
    }
    if let Some((id, rest)) = two_words(line).filter(|(words, _)| is_spaced_id(words))
        && let Some(text) = after_separator(rest).or(rest.is_empty().then_some(rest))
    {
        return Some((id, text));
    }
    let (word, rest) = line.split_at(line.find(ends_word).unwrap_or(line.len()));
    // Typesetting can leave no room between a long number and its title, as in "3.2.10Venting".
    let (number, title) = line.split_at(line.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(0));
    let is_word = |it: &str| {
        it.len() > LONGEST_UNIT
            && it.starts_with(char::is_uppercase)
            && it.chars().skip(1).all(char::is_lowercase)
    };
    if number.contains('.')
        && id::is_id(number.trim_end_matches('.'))
        && is_word(word[number.len().min(word.len())..].trim_end_matches(['.', ',']))
    {
        return Some((number.trim_end_matches('.'), title));
    }
    let id = word.strip_suffix(['.', ')']).unwrap_or(word);
    let is_time_or_ratio =
        rest.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if !id::is_id(id) || is_time_or_ratio || is_file_name(id) {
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

fn ends_word(c: char) -> bool {
    c.is_whitespace() || c == ':'
}

/// The first two words of a line, and the rest.
fn two_words(line: &str) -> Option<(&str, &str)> {
    let second = line.find(' ')? + 1;
    Some(line.split_at(line[second..].find(ends_word).map_or(line.len(), |end| second + end)))
}

fn after_separator(text: &str) -> Option<&str> {
    ID_SEPARATORS.iter().find_map(|separator| text.trim_start_matches(' ').strip_prefix(separator))
}

/// The id and the rest of `K4 The lid shall lock.`, where nothing sets the id off.
pub(crate) fn bare_id(text: &str) -> Option<(&str, &str)> {
    let spaced = two_words(text)
        .filter(|(words, _)| is_spaced_id(words))
        .map(|(words, rest)| (words, rest.trim_start()));
    let (word, rest) = spaced.or_else(|| text.split_once(char::is_whitespace)).unwrap_or((text, ""));
    let is_id = spaced.is_some() || (id::is_id(word) && !id::is_number(word) && !is_file_name(word));
    (is_id && !rest.starts_with(char::is_lowercase)).then_some((word, rest))
}
