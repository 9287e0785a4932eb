//! What the program knows of English. The knowledge is in `data/`, and these modules load it.

mod stem;
mod table;
mod tags;
mod thesaurus;
mod units;

pub use stem::Stem;
pub(crate) use table::Table;
pub use table::tables_digest;
pub(crate) use tags::Tags;
pub(crate) use thesaurus::{Kinship, Senses};
pub(crate) use units::{Unit, number_word};
