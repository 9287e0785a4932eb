//! Turns a specification file into plain records, and accounts for what it leaves out.
//!
//! This crate is internal to reqclash; its interface may change in any release.
//!
//! A format has one of two shapes. A *table* is rows of cells, and each row with text is a
//! requirement. *Prose* is paragraphs, and a normative sentence is one. Either gives a draft,
//! whose ids and parents are then settled in the same way for every format.

mod archive;
mod bystander;
mod cells;
mod decode;
mod delimited;
mod document;
mod docx;
mod doorstop;
mod draft;
mod entity;
mod error;
mod file;
mod format;
mod guard;
mod id;
mod json;
mod label;
mod language;
mod limit;
mod markdown;
mod markup;
mod normalize;
mod pdf;
mod place;
mod plain;
mod prose;
mod reqif;
mod retired;
mod sentence;
mod sources;
mod strictdoc;
mod superscript;
mod symbol;
mod table;
mod tree;
mod wording;
mod workbook;
mod wrapping;
mod xml;

use std::fmt;

pub use cells::{Cells, read_cells};
pub use document::{Document, Record, Skipped};
pub use error::{Error, Problem};

pub use guard::READER_THREAD;
pub use limit::Limit;
pub use place::Place;
pub use sources::{Contents, Source, files_in, read_all};

/// What the user knows better than the reader can guess.
///
/// A format ignores the settings that mean nothing to it, without an error. That lets one
/// `Options` serve several files of which only some are tables.
#[derive(Debug, Default, Clone)]
pub struct Options {
    /// The column of ids: its name in any case, or its number counted from 1.
    pub id_column: Option<String>,
    /// The column of requirement texts: its name in any case, or its number counted from 1.
    pub text_column: Option<String>,
    /// The sheets of a workbook to read, by name or by number from 1. If empty, all that hold requirements.
    pub sheets: Vec<String>,
    /// What the rows of a table are.
    pub rows: Rows,
    /// Files to pass over, as patterns in the syntax of `.gitignore`.
    pub exclude: Vec<String>,
}

/// What the rows of a table, or the objects of a ReqIF file, are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rows {
    /// Requirements, unless most of them explain, and there are lists or notes among them.
    #[default]
    Auto,
    /// Each row with text is a requirement.
    Requirements,
    /// The paragraphs of a document: a normative one is a requirement, with the list that it introduces.
    Prose,
}

/// As the value of its flag.
impl fmt::Display for Rows {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Auto => "auto",
            Self::Requirements => "requirements",
            Self::Prose => "prose",
        })
    }
}

impl Options {
    /// With the names in the same form as the text in which they are looked up.
    fn normalized(&self) -> Self {
        let name = |column: &Option<String>| column.as_deref().map(|name| normalize::text(name).into_owned());
        Self { id_column: name(&self.id_column), text_column: name(&self.text_column), ..self.clone() }
    }
}
