//! Recognises an edited text by its words, without a look at every text.

use itertools::Itertools;
use reqclash_core::normalise;
use rustc_hash::{FxHashMap, FxHashSet};

/// A text is an edit of another if they share this much of their words.
const SIMILAR: f32 = 0.6;

pub(super) type Words = FxHashSet<String>;

pub(super) struct Concordance {
    texts: Vec<Words>,
    /// The texts that have each word, ascending.
    by_word: FxHashMap<String, Vec<usize>>,
}

impl Concordance {
    pub(super) fn of<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let texts = texts.map(words).collect_vec();
        let mut by_word = FxHashMap::<_, Vec<_>>::default();
        for (at, words) in texts.iter().enumerate() {
            words.iter().for_each(|word| by_word.entry(word.clone()).or_default().push(at));
        }
        Self { texts, by_word }
    }

    /// The text that is most like `old`, if it is alike enough. One with the words of `other` does not count.
    pub(super) fn edit_of(&self, old: &Words, other: &Words) -> Option<usize> {
        // An edit lacks at most this many of the old words, so it has one of any set that is larger.
        let most_lacking = old.len() - (SIMILAR * old.len() as f32) as usize;
        let holders = old.iter().map(|word| self.by_word.get(word).map_or(&[][..], Vec::as_slice));
        let rarest = holders.k_smallest_by_key(most_lacking + 1, |holders| holders.len());
        let candidates = rarest.kmerge().dedup().filter(|&&at| self.texts[at] != *other);
        let shares = candidates.map(|&at| (at, overlap(old, &self.texts[at])));
        shares.filter(|&(_, share)| share >= SIMILAR).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
    }
}

pub(super) fn words(text: &str) -> Words {
    normalise(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The share of all their words that both have.
pub(super) fn overlap(a: &Words, b: &Words) -> f32 {
    let shared = a.intersection(b).count();
    shared as f32 / (a.len() + b.len() - shared).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_found_though_it_has_lost_the_rarest_words() {
        let texts = ["A horn shall sound.", "The lid shall lock, and stay so.", "The lid shall", "Lock"];
        let concordance = Concordance::of(texts.into_iter());
        let old = words("The old lid shall creak.");
        assert_eq!(concordance.edit_of(&old, &Words::default()), Some(2));
        assert_eq!(concordance.edit_of(&old, &words(texts[2])), None);
    }
}
