//! One key for all forms of a word, so that "verifies", "verified" and "verification" are equal.

use std::cell::RefCell;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::Table;

/// Each thread's cache of stems is emptied when it has this many words.
const CACHE_CAPACITY: usize = 1 << 15;

thread_local! {
    static CACHE: RefCell<FxHashMap<SmolStr, Stem>> = RefCell::default();
}

static IRREGULAR: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
    Table::Irregular
        .entries()
        .filter_map(|entry| entry.split_once(' '))
        .flat_map(|(base, forms)| forms.split_whitespace().map(move |form| (form, base)))
        .collect()
});

/// Endings that are rewritten first, since the stemmer gives different stems to a noun and its verb, or to the British
/// and the American spelling.
const ENDINGS: [(&str, &str); 9] = [
    ("ifications", "ify"),
    ("ification", "ify"),
    ("isation", "ize"),
    ("ising", "ize"),
    ("ised", "ize"),
    ("ises", "ize"),
    ("ise", "ize"),
    ("eations", "eate"),
    ("eation", "eate"),
];

/// The root of a word, hashed so that it is cheap to copy and compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stem(u64);

/// The stem's hash is the same on every machine.
impl From<Stem> for u64 {
    fn from(stem: Stem) -> Self {
        stem.0
    }
}

impl Stem {
    /// The stem of a lower-case word.
    pub fn of(word: &str) -> Self {
        CACHE.with_borrow_mut(|cache| {
            cache.get(word).copied().unwrap_or_else(|| {
                if cache.len() == CACHE_CAPACITY {
                    cache.clear();
                }
                *cache.entry(word.into()).or_insert(Self::derive(word))
            })
        })
    }

    fn derive(word: &str) -> Self {
        let word = IRREGULAR.get(word).copied().unwrap_or(word);
        // The stemmer would reduce "operator" to the stem of "operate", but an actor must not match an action.
        if word.len() < 3 || word.ends_with("ator") {
            return Self::verbatim(word);
        }
        if word.ends_with("ators") {
            return Self::verbatim(&word[..word.len() - 1]);
        }
        let respelt = ENDINGS.iter().find_map(|(ending, plain)| {
            word.strip_suffix(ending).filter(|root| root.len() > 1).map(|root| format!("{root}{plain}"))
        });
        Self::verbatim(&Stemmer::create(Algorithm::English).stem(respelt.as_deref().unwrap_or(word)))
    }

    /// A stem that only this very spelling has (FNV-1a).
    pub(crate) fn verbatim(word: &str) -> Self {
        Self(
            word.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
                (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
            }),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nouns_verbs_and_spellings_of_one_word_have_one_stem() {
        for (a, b) in [
            ("verification", "verifies"),
            ("creation", "created"),
            ("sent", "sending"),
            ("initialise", "initialization"),
            ("raise", "raised"),
            ("operators", "operator"),
        ] {
            assert_eq!(Stem::of(a), Stem::of(b), "{a} and {b}");
        }
    }

    #[test]
    fn an_agent_noun_has_another_stem_than_its_verb() {
        assert_ne!(Stem::of("operator"), Stem::of("operate"));
    }
}
