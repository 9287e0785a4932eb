//! Decides whether a hyphen at the end of a line belongs to the word, by how the document spells
//! that word elsewhere.

use std::collections::HashSet;

use itertools::Itertools;

use super::line::Line;
use crate::wording;

/// Words that make compounds, and seldom start or end a longer word.
const FIRST_HALVES: &[&str] = &[
    "self", "non", "anti", "cross", "well", "half", "high", "low", "real", "fail", "built", "long", "short",
    "full",
];
const SECOND_HALVES: &[&str] = &[
    "based", "only", "free", "safe", "time", "level", "specific", "defined", "critical", "related", "up",
    "off",
];
/// Syllables that end many words and start few.
const ENDINGS: &[&str] = &[
    "tion", "sion", "ment", "ture", "ing", "ity", "ities", "able", "ible", "ance", "ence", "ness", "tive",
    "ally", "ous", "ler",
];

/// What stands between two lines once they are joined.
pub(super) enum Joint {
    Space,
    /// `self-` and `test`
    Nothing,
    /// `tempera-` and `ture`
    DropHyphen,
}

pub(super) struct Spelling {
    /// In lower case, without the halves of those that are split.
    words: HashSet<String>,
    /// Whether words are seen to be split, if the document shows either way.
    splits_words: Option<bool>,
}

impl Spelling {
    pub(super) fn of(lines: &[&Line]) -> Self {
        let mut words = HashSet::new();
        let mut splits = Vec::new();
        let mut tokens = lines.iter().flat_map(|line| line.text.split(' '));
        while let Some(token) = tokens.next() {
            match token.strip_suffix('-').filter(|head| !head.is_empty()) {
                Some(head) => splits.extend(tokens.next().map(|tail| (key(head), key(tail)))),
                None => _ = words.insert(key(token)),
            }
        }
        let is_seen =
            |joint| splits.iter().any(|(head, tail)| words.contains(&[head, tail].iter().join(joint)));
        Self { splits_words: is_seen("").then_some(true).or(is_seen("-").then_some(false)), words }
    }

    pub(super) fn joint(&self, before: &str, after: &str) -> Joint {
        let last = before.rsplit(' ').next().unwrap_or_default();
        let next = after.split(' ').next().unwrap_or_default();
        match last.strip_suffix(['-', '/', '–', '—']) {
            None | Some("") => Joint::Space,
            // "pre- and post-firing"
            Some(_) if ["and", "or"].contains(&next) && last.ends_with('-') => Joint::Space,
            Some(head) if last.ends_with('-') && self.is_one_word(head, next) => Joint::DropHyphen,
            Some(_) if last.ends_with(['–', '—']) && next.starts_with(char::is_uppercase) => Joint::Space,
            Some(_) => Joint::Nothing,
        }
    }

    fn is_one_word(&self, head: &str, tail: &str) -> bool {
        let is_within_letters = head.ends_with(char::is_lowercase) && tail.starts_with(char::is_lowercase);
        let (head, tail) = (key(head), key(tail));
        if self.words.contains(&format!("{head}-{tail}")) {
            return false;
        }
        let are_whole_words = head.len().min(tail.len()) > 3
            && !head.ends_with(['a', 'i', 'o', 'u'])
            && !ENDINGS.iter().any(|ending| tail.starts_with(ending));
        let is_compound = !self.splits_words.unwrap_or(!are_whole_words)
            || head.contains('-')
            || tail.contains('-')
            || wording::is_one_of(&head, FIRST_HALVES)
            || wording::is_one_of(&tail, SECOND_HALVES)
            || (self.words.contains(&head) && self.words.contains(&tail));
        self.words.contains(&format!("{head}{tail}")) || (is_within_letters && !is_compound)
    }
}

fn key(word: &str) -> String {
    word.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
}
