//! The caller's choices about how files are read.

use std::fmt;

/// Settings that override what the reader would detect.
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
    /// Files to skip, as patterns in the syntax of `.gitignore`.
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
