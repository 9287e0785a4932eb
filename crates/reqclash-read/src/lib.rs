//! Turns a specification file into plain records, and accounts for what it leaves out.
//!
//! This crate is internal to reqclash; its interface may change in any release.
//!
//! A format has one of two shapes. A *table* is rows of cells, and each row with text is a
//! requirement. *Prose* is paragraphs, and a normative sentence is one. Either gives a draft,
//! whose ids and parents are then settled in the same way for every format.

mod archive;
mod decode;
mod delimited;
mod document;
mod docx;
mod doorstop;
mod draft;
mod error;
mod format;
mod id;
mod json;
mod label;
mod limit;
mod markdown;
mod normalize;
mod pdf;
mod place;
mod plain;
mod prose;
mod reqif;
mod sentence;
mod status;
mod strictdoc;
mod superscript;
mod table;
mod tree;
mod wording;
mod workbook;
mod wrapping;
mod xml;

use std::{fs, io, path::Path};

pub use document::{Document, Record, Skipped};
pub use error::{Error, Problem};
use format::Format;
pub use limit::Limit;
pub use place::Place;

/// What the user knows better than the reader can guess.
///
/// Plain text has no columns, so there both settings are ignored, without an error. That lets one
/// `Options` serve several files of which only some are tables.
#[derive(Debug, Default, Clone)]
pub struct Options {
    /// The column of ids: its name in any case, or its number counted from 1.
    pub id_column: Option<String>,
    /// The column of requirement texts: its name in any case, or its number counted from 1.
    pub text_column: Option<String>,
    /// The sheets of a workbook to read, by name or by number from 1. If empty, all that hold requirements.
    pub sheets: Vec<String>,
}

impl Options {
    /// With the names in the same form as the text in which they are looked up.
    fn normalized(&self) -> Self {
        let name = |column: &Option<String>| column.as_deref().map(|name| normalize::text(name).into_owned());
        Self { id_column: name(&self.id_column), text_column: name(&self.text_column), ..self.clone() }
    }
}

/// Reads the requirements of one file.
///
/// What is read is in composed Unicode (NFC). No-break spaces become plain spaces; zero-width
/// spaces, soft hyphens and byte order marks are dropped.
///
/// # Errors
///
/// When the file cannot be read, could be read in more than one way, repeats an id, or holds no
/// requirement. See [`Problem`].
pub fn read(path: &Path, options: &Options) -> Result<Document, Error> {
    read_file(path, &options.normalized()).map_err(|problem| Error { path: path.to_owned(), problem })
}

fn read_file(path: &Path, options: &Options) -> Result<Document, Problem> {
    if path.is_dir() {
        return Err(Problem::Directory);
    }
    let bytes = fs::read(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => Problem::Missing,
        _ => Problem::Unreadable(cause),
    })?;
    let draft = draft(path, &bytes, options)?;
    if !draft.numbers_repeats && prose::rows::is_document(&draft.entries) {
        prose::rows::read(draft)
    } else {
        draft
    }
    .finish()
}

fn draft(path: &Path, bytes: &[u8], options: &Options) -> Result<draft::Draft, Problem> {
    let without_reader = |format| Problem::Unsupported { format, remedy: "export the requirements as CSV" };
    match Format::of(path, bytes)? {
        Format::Delimited => table::read(&delimited::parse(&decode::text(bytes)?, options)?, options),

        Format::Workbook => workbook::read(bytes, options),

        Format::ReqIf => reqif::read(bytes, options),

        Format::Docx => Ok(prose::read(docx::blocks(bytes)?)),

        Format::Pdf => pdf::read(bytes),

        Format::Markdown if let Some(item) = doorstop::read_markdown(path, bytes) => Ok(item),
        Format::Markdown => markdown::read(&decode::text(bytes)?),

        Format::PlainText => match decode::text(bytes)? {
            // Spreadsheets also export tables under the name `.txt`.
            text if delimited::opens_with_header(&text, options) => {
                table::read(&delimited::parse(&text, options)?, options)
            }
            text => Ok(plain::read(&text)),
        },

        Format::StrictDoc => strictdoc::read(&decode::text(bytes)?),
        Format::Doorstop => doorstop::read(path, &decode::text(bytes)?),
        Format::Json => json::read(&decode::text(bytes)?, options),
    }
}
