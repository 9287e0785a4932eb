//! Turns specification files into plain records, and lists what it leaves out.
//!
//! This crate is internal to reqclash; its interface may change in any release.
//!
//! `discover` finds the files, `load` gives a parser the bytes of each, and `formats` picks the parser.
//! Most formats have one of two shapes: a `table` is rows of cells, where each row with text is a
//! requirement, and `prose` is paragraphs, where each normative sentence is one. `parsed` then settles ids
//! and parents in the same way for every format. `syntax` and `text` hold what several formats share.

mod cells;
mod discover;
mod document;
mod error;
mod formats;
mod limit;
mod load;
mod options;
mod parsed;
mod prose;
mod syntax;
mod table;
mod text;

pub use cells::{Cells, read_cells};
pub use discover::{Contents, Source, TEXT_MARKER, could_be_input, files_in, read_all, with_slashes};
pub use document::{Document, Notice, Place, Record, SkipKind, Skipped};
pub use error::{Error, Problem};
pub use limit::Limit;
pub use load::READER_THREAD;
pub use options::{OptionName, Options, Rows};
