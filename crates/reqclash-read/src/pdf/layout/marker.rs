//! The bullet, counter or id with which a line opens.

use super::line::Line;
use crate::id;

const BULLETS: &str = "•◦▪▫■□●○◆◇♦❖‣⁃∙·➢➤►▶✓✔\u{fffd}";
/// Bullets that may also be part of a sentence.
const DASHES: &[&str] = &["-", "–", "—", "−", "*", "+", "→"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bullet,
    /// `-`
    Dash,
    /// `a)`, `(iv)` or `2.`
    Counter,
    /// `3.2.1`, `REQ-7:` or `[R7]`
    Id,
}

#[derive(Clone, Copy)]
pub(super) struct Marker {
    pub(super) kind: Kind,
    /// In bytes.
    pub(super) length: usize,
    /// Whether a tab rather than a space follows.
    pub(super) is_set_off: bool,
    /// Where the text after it starts.
    pub(super) indent: f32,
}

impl Marker {
    pub(super) fn of(line: &Line) -> Option<Self> {
        let [first, second, rest @ ..] = line.words.as_slice() else { return None };
        let space = rest.first().map_or(0.0, |third| (third.left - second.right).min(line.size));
        let is_set_off = second.left - first.right > (1.4 * space).max(0.45 * line.size);
        let word = first.text.as_str();
        let kind = if word.chars().count() == 1 && (BULLETS.contains(word) || word.starts_with(is_private)) {
            Kind::Bullet
        } else if DASHES.contains(&word) || (word == "o" && is_set_off) {
            Kind::Dash
        } else if is_counter(word) {
            Kind::Counter
        } else if id::is_id(bare(word)) {
            Kind::Id
        } else {
            return None;
        };
        Some(Self { kind, length: word.len(), is_set_off, indent: second.left })
    }
}

/// An id without the punctuation around it.
pub(super) fn bare(word: &str) -> &str {
    word.trim_start_matches(['[', '(']).trim_end_matches([']', ')', ':', '.'])
}

pub(super) fn is_roman(word: &str) -> bool {
    (1..=6).contains(&word.len())
        && ["ivx", "IVX"].iter().any(|digits| word.chars().all(|c| digits.contains(c)))
}

fn is_private(c: char) -> bool {
    ('\u{e000}'..='\u{f8ff}').contains(&c)
}

fn is_counter(word: &str) -> bool {
    word.trim_start_matches('(').strip_suffix([')', '.']).is_some_and(|counter| {
        let is_letter = counter.len() == 1 && counter.starts_with(char::is_alphabetic);
        is_letter || is_roman(counter) || counter.parse::<u8>().is_ok()
    })
}
