//! The classes that a word belongs to. They stand in for a part-of-speech tagger: requirements
//! are regular enough that closed classes and the modal verb anchor the rest.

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
        /// Puts an action after the one before it.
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

        const ALLOWING = 1 << 25;
        const REQUIRING = 1 << 26;
        /// The noun of "provide a mechanism to".
        const MEANS = 1 << 27;
        /// Says that its object does not happen.
        const BLOCKING = 1 << 28;
        /// Says little about what is governed.
        const LIGHT = 1 << 29;
        /// Gives something a value.
        const ASSIGNING = 1 << 30;
        /// Names a property that has one value at a time.
        const SLOT = 1 << 31;
        /// Negated, says that its object does not exist.
        const EXISTENCE = 1 << 32;
        const CEILING = 1 << 33;
        const FLOOR = 1 << 34;
        const RESTRICTING = 1 << 35;
        /// A kind of trigger, which needs a name to be a particular one.
        const COMMAND_NOUN = 1 << 36;
        const ARRIVAL = 1 << 37;
        const MODE = 1 << 38;

        const PLACEHOLDER = 1 << 40;
        /// Its full stop ends no sentence.
        const ABBREVIATION = 1 << 41;
        const VERB = 1 << 42;
        const NOUN_OR_VERB = 1 << 43;
        const PARTICIPLE = 1 << 44;
        /// Ends in -ly by chance.
        const NOT_ADVERB = 1 << 45;
        /// Ends in -ed, -ing or -s by chance.
        const NOT_INFLECTED = 1 << 46;
        /// The verb of a user story.
        const WISHING = 1 << 47;
const OTHER = 1 << 48;
/// Says that something went well.
const SUCCESS = 1 << 49;
/// Says that something went wrong.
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
    /// Opens a subordinate clause.
    pub(crate) const SUBORDINATOR: Self = Self::EVENT
        .union(Self::STATE)
        .union(Self::UNLESS)
        .union(Self::EXCEPT)
        .union(Self::BEFORE)
        .union(Self::CONCESSION)
        .union(Self::PURPOSE);
    /// Grammar rather than content.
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
