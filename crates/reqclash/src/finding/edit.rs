//! How a requirement has changed since a decision quoted it.

use itertools::Itertools;
use reqclash_core::spec::Requirement;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Side;

/// What has become of a quoted requirement.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// The words of the quoted text that are gone, as ranges like [`Side::spans`].
    pub removed: Vec<[usize; 2]>,
    /// The requirement as it is now, with the added words as its spans, or `None` if it was deleted.
    pub now: Option<Side>,
}

impl Edit {
    pub(crate) fn new(quoted: &str, now: Option<&Requirement>) -> Self {
        let Some(now) = now else { return Self { removed: Vec::new(), now: None } };
        let (removed, added) = changed_words(quoted, &now.text);
        Self { removed, now: Some(Side { spans: added, ..Side::new(now, &[]) }) }
    }
}

/// The runs of words that only the old text has, and those that only the new one has.
fn changed_words(old: &str, new: &str) -> (Vec<[usize; 2]>, Vec<[usize; 2]>) {
    let [(old_words, old_spans), (new_words, new_spans)] = [old, new].map(words);
    let span = |words: &[[usize; 2]]| Some([words.first()?[0], words.last()?[1]]);
    let changes = capture_diff_slices(Algorithm::Myers, &old_words, &new_words);
    let changes = changes.iter().filter(|it| it.tag() != DiffTag::Equal);
    (
        changes.clone().filter_map(|it| span(&old_spans[it.old_range()])).collect(),
        changes.filter_map(|it| span(&new_spans[it.new_range()])).collect(),
    )
}

/// The words and the other marks of a text, and their ranges.
fn words(text: &str) -> (Vec<String>, Vec<[usize; 2]>) {
    let letters = text.chars().enumerate().collect_vec();
    let words = letters.chunk_by(|a, b| a.1.is_alphanumeric() && b.1.is_alphanumeric());
    words
        .filter(|word| !word[0].1.is_whitespace())
        .map(|word| (word.iter().map(|it| it.1).collect::<String>(), [word[0].0, word[0].0 + word.len()]))
        .unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_are_marked_and_rewrapping_is_no_change() {
        let changed = changed_words("弁 shall close\nwithin 2 s.", "弁 shall not close within 25 ms.");
        assert_eq!(changed, (vec![[21, 24]], vec![[8, 11], [25, 30]]));
    }
}
