//! What the program knows of English. The knowledge is in `data/`; these modules load it.

mod stem;
mod tags;
mod thesaurus;
mod units;

pub use stem::Stem;
pub(crate) use tags::Tags;
pub(crate) use thesaurus::{Kinship, Senses};
pub(crate) use units::{Unit, number_word};

/// The entries of a data file: comments dropped, and indented lines joined to the one above.
pub(crate) fn entries(file: &'static str) -> impl Iterator<Item = &'static str> {
    let mut rest = file;
    std::iter::from_fn(move || {
        let end = rest.match_indices('\n').map(|(at, _)| at + 1).find(|&at| !rest[at..].starts_with(' '))?;
        let (entry, tail) = rest.split_at(end);
        rest = tail;
        Some(entry.trim())
    })
    .filter(|entry| !entry.is_empty() && !entry.starts_with('#'))
}
