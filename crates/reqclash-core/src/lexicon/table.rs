//! The word tables in `data/`. Every one is read through [`Table`], so that [`tables_digest`] covers a new one.

use sha2::{Digest, Sha256};
use strum::VariantArray;

/// A file in `data/`, which describes its own format in its first lines.
#[derive(Clone, Copy, PartialEq, VariantArray)]
pub(crate) enum Table {
    Comparators,
    Cues,
    Irregular,
    Numbers,
    Phrases,
    Thesaurus,
    Units,
    Words,
}

impl Table {
    pub(crate) fn entries(self) -> impl Iterator<Item = &'static str> {
        entries(self.text())
    }

    fn text(self) -> &'static str {
        match self {
            Self::Comparators => include_str!("../../data/comparators.txt"),
            Self::Cues => include_str!("../../data/cues.txt"),
            Self::Irregular => include_str!("../../data/irregular.txt"),
            Self::Numbers => include_str!("../../data/numbers.txt"),
            Self::Phrases => include_str!("../../data/phrases.txt"),
            Self::Thesaurus => include_str!("../../data/thesaurus.txt"),
            Self::Units => include_str!("../../data/units.txt"),
            Self::Words => include_str!("../../data/words.txt"),
        }
    }
}

/// A hash of what the judge's tables say. Comments and line breaks within an entry do not change it.
/// The classifiers' weights record it, since the features that they were fitted on depend on the tables.
pub fn tables_digest() -> String {
    digest(Table::VARIANTS.iter().filter(|&&table| table != Table::Cues).map(|table| table.text()))
}

fn digest<'t>(tables: impl IntoIterator<Item = &'t str>) -> String {
    let mut hash = Sha256::new();
    for entry in tables.into_iter().flat_map(|table| entries(table).chain([""])) {
        entry.split_whitespace().for_each(|word| hash.update(format!("{word} ")));
        hash.update("\n");
    }
    hex::encode(&hash.finalize()[..8])
}

/// Drops comments, and joins each indented line to the one above.
fn entries(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut line_ends = rest.match_indices('\n').map(|(at, _)| at + 1);
        let end = line_ends.find(|&at| !rest[at..].starts_with(' ')).unwrap_or(rest.len());
        let entry;
        (entry, rest) = rest.split_at(end);
        (end > 0).then(|| entry.trim())
    })
    .filter(|entry| !entry.is_empty() && !entry.starts_with('#'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_changes_with_any_word_and_not_with_comments_or_layout() {
        let original = digest(["open | shut\nup | down\n"]);
        assert_eq!(digest(["# Opposites\nopen |\n  shut\n\nup | down"]), original);
        assert_ne!(digest(["open | closed\nup | down\n"]), original);
        assert_ne!(digest(["open | shut up\n| down\n"]), original);
    }
}
