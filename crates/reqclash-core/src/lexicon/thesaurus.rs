//! Synonyms, opposites and exclusive values. Embeddings put all three close together, so the
//! difference has to be written down.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Stem, Table};

/// How two different words are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum WordRelation {
    Synonyms,
    Opposites,
    /// They are two values of a property that has one value at a time.
    Alternatives,
}

/// One occurrence of a word in the thesaurus.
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

/// Every occurrence of one word in the thesaurus.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Senses(&'static [Sense]);

impl Senses {
    fn of(stem: Stem) -> Self {
        Self(SENSES.get(&stem).map_or(&[], Vec::as_slice))
    }

    /// The senses of a word. One that is not listed has those of its root after "re": "reopen" has those of "open".
    pub(crate) fn of_word(word: &str, stem: Stem) -> Self {
        let root = word.strip_prefix("re").filter(|root| root.len() > 3 && !SENSES.contains_key(&stem));
        Self::of(root.map_or(stem, Stem::of))
    }

    /// The closest relation that any sense of the two words has.
    #[inline]
    pub(crate) fn relation(self, other: Self) -> Option<WordRelation> {
        let shared_lines =
            self.0.iter().flat_map(|a| other.0.iter().filter(|b| a.line == b.line).map(move |b| (a, b)));
        shared_lines
            .map(|(a, b)| match (a.side == b.side, a.is_value) {
                (true, _) => WordRelation::Synonyms,
                (false, false) => WordRelation::Opposites,
                (false, true) => WordRelation::Alternatives,
            })
            .min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn relation(a: &str, b: &str) -> Option<WordRelation> {
        Senses::of(Stem::of(a)).relation(Senses::of(Stem::of(b)))
    }

    #[test]
    fn words_are_related_in_any_inflection() {
        assert_eq!(relation("shown", "displays"), Some(WordRelation::Synonyms));
        assert_eq!(relation("kept", "deletion"), Some(WordRelation::Opposites));
        assert_eq!(relation("gray", "white"), Some(WordRelation::Alternatives));
        assert_eq!(relation("white", "delete"), None);
    }
}
