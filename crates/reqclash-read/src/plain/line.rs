//! Recognises what a line opens with: a heading mark, a bullet or an id.

use crate::id;

const BULLETS: &[char] = &['-', '*', '+', '•', '·', '◦', '▪', '‣', '–', '—'];
const RULES: &[char] = &['=', '-', '_', '*', '~'];
const ID_SEPARATORS: &[&str] = &[":", "\t", "- ", "– ", "— "];

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: u64,
    pub(super) indent: usize,
    /// The whole line, trimmed.
    pub(super) whole: &'a str,
    pub(super) mark: Mark<'a>,
    /// What follows the mark.
    pub(super) text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark<'a> {
    None,
    Blank,
    /// `=====`, which also underlines a heading.
    Rule,
    /// `## Braking`
    Heading,
    /// `-`, `•`, `a)` or `(iv)`
    Bullet,
    /// `REQ-1:`, `[R1]`, `3.2.1` or `4.`
    Id(&'a str),
}

impl<'a> Line<'a> {
    pub(super) fn new(number: u64, raw: &'a str) -> Self {
        let whole = raw.trim();
        let (mark, text) = if whole.is_empty() {
            (Mark::Blank, "")
        } else if whole.len() >= 3 && whole.chars().all(|c| RULES.contains(&c)) {
            (Mark::Rule, "")
        } else if let Some(text) = after_hashes(whole) {
            (Mark::Heading, text)
        } else {
            let (mark, text) = after_bullet(whole).map_or((Mark::None, whole), |text| (Mark::Bullet, text));
            leading_id(text).map_or((mark, text), |(id, text)| (Mark::Id(id), text))
        };
        Self { number, indent: raw.len() - raw.trim_start().len(), whole, mark, text: text.trim() }
    }

    pub(super) fn width(&self) -> usize {
        self.indent + self.whole.chars().count()
    }
}

fn after_hashes(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}

fn after_bullet(line: &str) -> Option<&str> {
    let (marker, text) = line.split_once(char::is_whitespace)?;
    let is_counter = |counter: &str| {
        let is_letter = counter.len() == 1 && counter.chars().all(|c| c.is_ascii_alphabetic());
        is_letter || (!counter.is_empty() && counter.chars().all(|c| "ivx".contains(c)))
    };
    let is_lettered = marker.trim_start_matches('(').strip_suffix([')', '.']).is_some_and(is_counter);
    (marker.strip_prefix(BULLETS) == Some("") || is_lettered).then(|| text.trim_start())
}

fn leading_id(line: &str) -> Option<(&str, &str)> {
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
    let is_compound =
        id.contains(['-', '_', '.']) || (!id::is_number(id) && id.matches(char::is_numeric).count() > 2);
    let starts_sentence = !rest.trim_start().starts_with(char::is_lowercase);
    (is_set_off || (is_compound && starts_sentence)).then_some((id, rest))
}

fn after_separator(text: &str) -> Option<&str> {
    ID_SEPARATORS.iter().find_map(|separator| text.trim_start_matches(' ').strip_prefix(separator))
}
