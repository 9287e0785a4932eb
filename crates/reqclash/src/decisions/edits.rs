//! Finds the text that a quoted one has become, without comparing it with every text.

use std::hash::BuildHasher;

use itertools::Itertools;
use reqclash_core::spec::normalise;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A text counts as an edit of another if they share at least this fraction of their words.
pub(super) const MIN_EDIT_OVERLAP: f32 = 0.6;
/// It does too if one is a part of the other, of at least this many words. Reading a file better can add a condition
/// to a text, or divide one.
const MIN_PART_WORDS: usize = 4;

/// Whether one text is the other with a small change.
pub(crate) fn is_edit(old: &str, new: &str) -> bool {
    let (old, new) = (Words::of(old), Words::of(new));
    old.overlap(&new) >= MIN_EDIT_OVERLAP || old.is_part_of(&new) || new.is_part_of(&old)
}

/// The hashes of a text's words.
#[derive(PartialEq)]
pub(super) struct Words {
    in_order: Vec<u64>,
    /// Sorted, and each once.
    distinct: Vec<u64>,
}

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let text = normalise(text);
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let in_order = words.map(|word| FxBuildHasher.hash_one(word)).collect_vec();
        Self { distinct: in_order.iter().copied().sorted().dedup().collect(), in_order }
    }

    /// The Jaccard index.
    pub(super) fn overlap(&self, other: &Self) -> f32 {
        let shared = self.distinct.iter().filter(|word| other.distinct.binary_search(word).is_ok()).count();
        shared as f32 / (self.distinct.len() + other.distinct.len() - shared).max(1) as f32
    }

    /// A hash of its words, and one without each of them. Two texts that differ in one word share one of these.
    fn near_hashes(&self) -> impl Iterator<Item = u64> {
        let all = self.distinct.iter().fold(0, |sum: u64, &word| sum.wrapping_add(word));
        self.distinct.iter().map(move |&word| all.wrapping_sub(word)).chain([all])
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        self.in_order.len() >= MIN_PART_WORDS
            && whole.in_order.windows(self.in_order.len()).contains(&self.in_order.as_slice())
    }
}

/// An inverted index of texts.
pub(super) struct WordIndex {
    texts: Vec<Words>,
    /// The texts that contain each word, ascending.
    by_word: FxHashMap<u64, Vec<usize>>,
    /// The texts that have each of the [`Words::near_hashes`].
    by_near_hash: FxHashMap<u64, Vec<usize>>,
}

impl WordIndex {
    pub(super) fn new<'t>(texts: impl Iterator<Item = &'t str>) -> Self {
        let texts = texts.map(Words::of).collect_vec();
        let [mut by_word, mut by_near_hash] = [(); 2].map(|()| FxHashMap::<_, Vec<_>>::default());
        for (at, words) in texts.iter().enumerate() {
            words.distinct.iter().for_each(|&word| by_word.entry(word).or_default().push(at));
            words.near_hashes().for_each(|hash| by_near_hash.entry(hash).or_default().push(at));
        }
        Self { texts, by_word, by_near_hash }
    }

    /// The text that overlaps most with `old`, if that is enough for an edit, or else those that are a part of it or
    /// have it as one. The `excluded` texts are skipped.
    pub(super) fn edits(&self, old: &Words, excluded: &[Words]) -> Vec<usize> {
        // Most edits change one word. Those are found at once, even where every word is common.
        let near = old.near_hashes().filter_map(|hash| self.by_near_hash.get(&hash)).flatten();
        let near = near
            .filter(|&&at| !excluded.contains(&self.texts[at]))
            .map(|&at| (at, old.overlap(&self.texts[at])));
        if let Some((at, _)) = near.filter(|it| it.1 >= MIN_EDIT_OVERLAP).max_by(|x, y| x.1.total_cmp(&y.1)) {
            return vec![at];
        }
        let postings = old.distinct.iter().map(|word| self.by_word.get(word).map_or(&[][..], Vec::as_slice));
        let (mut best, mut least, mut parts, mut seen) =
            (None, MIN_EDIT_OVERLAP, Vec::new(), FxHashSet::default());
        for (lacking, texts) in postings.sorted_by_key(|texts| texts.len()).enumerate() {
            // Any text that is still unseen lacks all the rarer words, which limits its overlap.
            if ((old.distinct.len() - lacking) as f32) < least * old.distinct.len() as f32 {
                break;
            }
            for &at in texts.iter().filter(|&&at| seen.insert(at) && !excluded.contains(&self.texts[at])) {
                let (new, overlap) = (&self.texts[at], old.overlap(&self.texts[at]));
                if overlap >= least {
                    (best, least) = (Some(at), overlap);
                } else if old.is_part_of(new) || new.is_part_of(old) {
                    parts.push(at);
                }
            }
        }
        best.map_or(parts, |best| vec![best])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_is_found_though_it_has_lost_the_rarest_words() {
        let texts = ["A horn shall sound.", "The lid shall lock, and stay so.", "The lid shall", "Lock"];
        let index = WordIndex::new(texts.into_iter());
        let old = Words::of("The old lid shall creak.");
        assert_eq!(index.edits(&old, &[]), [2]);
        assert!(index.edits(&old, &[Words::of(texts[2])]).is_empty());
    }

    #[test]
    fn a_text_is_found_though_it_has_gained_a_long_condition() {
        let index =
            WordIndex::new(["WHEN a potter opens any vent during firing THE lid SHALL lock"].into_iter());
        assert_eq!(index.edits(&Words::of("THE lid SHALL lock"), &[]), [0]);
    }
}
