//! Synonyms, opposites and exclusive values. Embeddings put all three close together, so the
//! difference has to be written down.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Stem, Table};

/// How two different words are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kinship {
    Synonyms,
    Opposites,
    /// Two values of which a slot holds one.
    Alternatives,
}

/// A word's place in the thesaurus.
#[derive(Clone, Copy, Debug)]
struct Sense {
    line: usize,
    side: usize,
    is_value: bool,
}

static SENSES: LazyLock<FxHashMap<Stem, Vec<Sense>>> = LazyLock::new(|| {
    let mut senses = FxHashMap::<Stem, Vec<Sense>>::default();
    for (line, entry) in Table::Thesaurus.entries().enumerate() {
        let values = entry.split_once(':').map(|(_slot, values)| values);
        for (side, words) in values.unwrap_or(entry).split('|').enumerate() {
            for word in words.split_whitespace() {
                senses.entry(Stem::of(word)).or_default().push(Sense {
                    line,
                    side,
                    is_value: values.is_some(),
                });
            }
        }
    }
    senses
});

/// Every place of one word in the thesaurus.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Senses(&'static [Sense]);

impl Senses {
    fn of(stem: Stem) -> Self {
        Self(SENSES.get(&stem).map_or(&[], Vec::as_slice))
    }

    /// The senses of a word, or else those of what it does again: "reopen" has those of "open".
    pub(crate) fn of_word(word: &str, stem: Stem) -> Self {
        let root = word.strip_prefix("re").filter(|root| root.len() > 3 && !SENSES.contains_key(&stem));
        Self::of(root.map_or(stem, Stem::of))
    }

    /// The closest relation that any sense of the two words has.
    #[inline]
    pub(crate) fn kinship(self, other: Self) -> Option<Kinship> {
        let shared_lines =
            self.0.iter().flat_map(|a| other.0.iter().filter(|b| a.line == b.line).map(move |b| (a, b)));
        shared_lines
            .map(|(a, b)| match (a.side == b.side, a.is_value) {
                (true, _) => Kinship::Synonyms,
                (false, false) => Kinship::Opposites,
                (false, true) => Kinship::Alternatives,
            })
            .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinship(a: &str, b: &str) -> Option<Kinship> {
        Senses::of(Stem::of(a)).kinship(Senses::of(Stem::of(b)))
    }

    #[test]
    fn words_are_related_in_any_inflection() {
        assert_eq!(kinship("shown", "displays"), Some(Kinship::Synonyms));
        assert_eq!(kinship("kept", "deletion"), Some(Kinship::Opposites));
        assert_eq!(kinship("gray", "white"), Some(Kinship::Alternatives));
        assert_eq!(kinship("white", "delete"), None);
    }
}
