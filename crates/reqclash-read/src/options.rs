//! The caller's choices about how files are read.

use std::path::{Path, PathBuf};

/// Settings that override what the reader would detect.
///
/// A format ignores the settings that mean nothing to it, without an error. That lets one
/// `Options` serve several files of which only some are tables.
#[derive(Debug, Default, Clone)]
pub struct Options {
    /// The column of ids: its name in any case, or its number counted from 1.
    pub id_column: Option<String>,
    /// The columns that make up a requirement's text, in order, named as `id_column` is. If empty, they are detected.
    pub text_columns: Vec<String>,
    /// The sheets of a workbook to read, by name or by number from 1. If empty, all that hold requirements.
    pub sheets: Vec<String>,
    /// What the rows of a table are.
    pub rows: Rows,
    /// Files to skip, as patterns in the syntax of `.gitignore`.
    pub exclude: Vec<String>,
    /// Files and folders that are copies, each with its original. A copy is named and excluded as its original.
    pub originals: Vec<(PathBuf, PathBuf)>,
}

impl Options {
    /// The path under which a file is reported, and matched against the patterns.
    pub(crate) fn name_of(&self, path: &Path) -> PathBuf {
        let original = self.originals.iter().find_map(|(copy, original)| {
            let parts = original.iter().chain(path.strip_prefix(copy).ok()?);
            Some(parts.filter(|&part| part != ".").collect())
        });
        original.unwrap_or_else(|| path.to_owned())
    }
}

/// A field of [`Options`]. An error lists those that its remedy speaks of, so that a caller can say how to
/// set them in its own interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionName {
    /// [`Options::id_column`]
    IdColumn,
    /// [`Options::text_columns`]
    TextColumn,
    /// [`Options::sheets`]
    Sheet,
    /// [`Options::rows`]
    Rows,
    /// [`Options::exclude`]
    Exclude,
}

/// What the rows of a table, or the objects of a ReqIF file, are.
///
/// `Auto` takes a table for a document if most of its rows explain, and there are lists or notes among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Rows {
    /// Requirements, unless the table is plainly a whole document.
    #[default]
    Auto,
    /// Each row with text, and each paragraph of a document, is a requirement.
    Requirements,
    /// Paragraphs: only the normative ones are read, with their lists.
    Prose,
}
