//! The words by which the provers read a sentence. The judge does not use them.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Stem, Table};

/// A list in `data/cues.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString)]
pub(crate) enum Cue {
    /// Says that a limit is on a sum: "together".
    Total,
    /// Says that a limit is on a thing with all of its parts: "the whole".
    Whole,
    /// Says that a figure is that of one among several.
    Each,
    /// Makes an exact figure the most that is available.
    Capacity,
    /// Says that a figure is a thing's own, as its mass is, and not one that it must bear or reach.
    Having,
    /// The verb between a whole and its parts.
    Consisting,
    /// Says that a figure is not simply what a thing takes up: "withstand", "peak".
    Qualifying,
    /// Says that two things happen side by side.
    Parallel,
    /// Says that a time is how long a stage lasts.
    Lasting,
    /// Ties a stage to the one before or after it.
    Sequence,
    /// Says that a step belongs to another round of a loop.
    Repeated,
    /// Says that a step starts or ends, and not which step it is.
    Aspect,
    /// Puts its subject first: "A shall precede B".
    Preceding,
    /// Puts its subject second: "B shall follow A".
    Following,
    /// The noun after the name of a mode.
    Mode,
    /// A verb that leads into a mode, or keeps something in it.
    Entering,
    /// Says that a mode or a situation is over.
    Ending,
    /// Says that something does not work, without a "not".
    Stopping,
}

/// Each cue with a word, and whether that is a stem.
static CUES: LazyLock<FxHashSet<(Cue, bool, Stem)>> = LazyLock::new(|| {
    let words = |entry: &'static str| {
        let (name, words) = entry.split_once(':').expect("each list has a name");
        let cue = name.trim_start_matches('~').parse().expect("each list is named for a cue");
        let key = if name.starts_with('~') { Stem::of } else { Stem::verbatim };
        words.split_whitespace().map(move |word| (cue, name.starts_with('~'), key(word)))
    };
    Table::Cues.entries().flat_map(words).collect()
});

impl Cue {
    /// Whether a lower-case word with this stem is in the list.
    pub(crate) fn lists(self, word: &str, stem: Stem) -> bool {
        CUES.contains(&(self, true, stem)) || CUES.contains(&(self, false, Stem::verbatim(word)))
    }
}
