//! The classes that a word belongs to. They stand in for a part-of-speech tagger, since requirements are regular enough
//! to be parsed from closed classes and the modal verb.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Stem, Table};

bitflags::bitflags! {
    /// The classes of one word. `data/words.txt` lists the members.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Tags: u64 {
        const DETERMINER = 1;
        const PREPOSITION = 1 << 1;
        const AND = 1 << 2;
        const OR = 1 << 3;
        const RELATIVE = 1 << 4;
        const PRONOUN = 1 << 5;
        const BE = 1 << 6;
        const AUXILIARY = 1 << 7;
        const NEGATION = 1 << 8;
        /// Adverbs and the like that name nothing.
        const FILLER = 1 << 9;
        const ONLY = 1 << 10;
        /// Words such as "then", which put an action after the one before it.
        const LATER = 1 << 11;
        const ALL = 1 << 12;
        const SOME = 1 << 13;

        const REQUIRED = 1 << 14;
        const RECOMMENDED = 1 << 15;
        const OPTIONAL = 1 << 16;
        const ABLE = 1 << 17;

        const EVENT = 1 << 18;
        const STATE = 1 << 19;
        const UNLESS = 1 << 20;
        const EXCEPT = 1 << 21;
        const BEFORE = 1 << 22;
        const CONCESSION = 1 << 23;
        const PURPOSE = 1 << 24;

        /// Wrapper verbs and adjectives that make an action possible: "allow", "able".
        const ALLOWING = 1 << 25;
        /// Wrapper verbs that make an action necessary: "require", "force".
        const REQUIRING = 1 << 26;
        /// The noun of "provide a mechanism to".
        const MEANS = 1 << 27;
        /// Verbs such as "prevent", which say that their object does not happen.
        const BLOCKING = 1 << 28;
        /// Light words such as "provide", which say little about the topic.
        const LIGHT = 1 << 29;
        /// Verbs such as "set", which give something a value.
        const ASSIGNING = 1 << 30;
        /// Nouns such as "colour", for a property that has one value at a time.
        const SLOT = 1 << 31;
        /// Verbs such as "contain". If one is negated, its object does not exist.
        const EXISTENCE = 1 << 32;
        /// Words that make a figure an upper limit: "maximum", "cap".
        const CEILING = 1 << 33;
        /// Words that make a figure a lower limit: "minimum".
        const FLOOR = 1 << 34;
        /// Verbs that imply an "only": "restrict", "reserve".
        const RESTRICTING = 1 << 35;
        /// Nouns such as "command" and "request", which need a name to identify one trigger.
        const COMMAND_NOUN = 1 << 36;
        /// Words that say that a command arrives: "receipt", "receive".
        const ARRIVAL = 1 << 37;
        /// Nouns that make a phrase a condition, as in "in night mode".
        const MODE = 1 << 38;

        const PLACEHOLDER = 1 << 40;
        /// Abbreviations whose full stop does not end a sentence.
        const ABBREVIATION = 1 << 41;
        const VERB = 1 << 42;
        const NOUN_OR_VERB = 1 << 43;
        const PARTICIPLE = 1 << 44;
        /// Words that end in -ly and are not adverbs.
        const NOT_ADVERB = 1 << 45;
        /// Words whose -ed, -ing or -s is not an inflection.
        const NOT_INFLECTED = 1 << 46;
        /// The verb of a user story.
        const WISHING = 1 << 47;
        /// Words such as "other", which reverse a condition.
        const OTHER = 1 << 48;
        /// Words that say that something succeeded or is valid.
        const SUCCESS = 1 << 49;
        /// Words that say that something failed or is invalid.
        const FAILURE = 1 << 50;
    }
}

#[derive(Default)]
struct Lists {
    by_word: FxHashMap<&'static str, Tags>,
    by_stem: FxHashMap<Stem, Tags>,
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::default();
    for entry in Table::Words.entries() {
        let (name, words) = entry.split_once(':').expect("each word list has a name");
        let tag = Tags::from_name(name.trim_start_matches('~')).expect("each word list is named for a tag");
        for word in words.split_whitespace() {
            if name.starts_with('~') {
                *lists.by_stem.entry(Stem::of(word)).or_default() |= tag;
            } else {
                *lists.by_word.entry(word).or_default() |= tag;
            }
        }
    }
    lists
});

impl Tags {
    pub(crate) const CONJUNCTION: Self = Self::AND.union(Self::OR);
    pub(crate) const ANY_VERB: Self = Self::VERB.union(Self::NOUN_OR_VERB);
    pub(crate) const MODAL: Self =
        Self::REQUIRED.union(Self::RECOMMENDED).union(Self::OPTIONAL).union(Self::ABLE);
    /// Words that open a subordinate clause.
    pub(crate) const SUBORDINATOR: Self = Self::EVENT
        .union(Self::STATE)
        .union(Self::UNLESS)
        .union(Self::EXCEPT)
        .union(Self::BEFORE)
        .union(Self::CONCESSION)
        .union(Self::PURPOSE);
    /// Function words, as opposed to content words.
    pub(crate) const FUNCTION: Self = Self::DETERMINER
        .union(Self::PREPOSITION)
        .union(Self::CONJUNCTION)
        .union(Self::RELATIVE)
        .union(Self::PRONOUN)
        .union(Self::BE)
        .union(Self::AUXILIARY)
        .union(Self::NEGATION)
        .union(Self::FILLER)
        .union(Self::ONLY)
        .union(Self::MODAL)
        .union(Self::SUBORDINATOR);

    /// The classes of a lower-case word.
    pub(crate) fn of(word: &str, stem: Stem) -> Self {
        let listed = |tags: Option<&Self>| tags.copied().unwrap_or_default();
        listed(LISTS.by_word.get(word)) | listed(LISTS.by_stem.get(&stem))
    }
}
