//! The program's tables of English words. They are in `data/`, and these modules load them.

mod cues;
mod stem;
mod table;
mod tags;
mod thesaurus;
mod units;

pub(crate) use cues::Cue;
pub use stem::Stem;
pub(crate) use table::Table;
pub use table::tables_digest;
pub(crate) use tags::Tags;
pub(crate) use thesaurus::{Senses, WordRelation};
pub(crate) use units::{Unit, number_word};
