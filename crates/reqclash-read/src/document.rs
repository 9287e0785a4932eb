//! The result of reading, which is the same for every format.

use std::fmt;

use crate::options::OptionName;

/// The requirements of one file, and a list of what was left out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Document {
    /// The requirements in file order; never empty.
    pub records: Vec<Record>,
    /// What was left out, in file order. Blank lines and a recognised header row are not listed.
    pub skipped: Vec<Skipped>,
    /// What the user should know about how the file was read.
    pub notices: Vec<Notice>,
}

/// A warning about a file that was read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    /// A clause, with any remedy.
    pub text: String,
    /// The options that the remedy refers to.
    pub options: &'static [OptionName],
}

impl Notice {
    pub(crate) fn new(text: impl Into<String>, options: &'static [OptionName]) -> Self {
        Self { text: text.into(), options }
    }
}

/// One requirement as the file states it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Record {
    /// The file's own id, or one made from the text. Unique in the document.
    pub id: String,
    /// The text, trimmed and never empty. Line breaks in a cell or a list are `\n`.
    pub text: String,
    /// A short name, unless it only repeats the id or the text.
    pub title: Option<String>,
    /// The heading that the requirement stands under.
    pub section: Option<String>,
    /// The id of another record of this document. Parents may form a cycle.
    pub parent: Option<String>,
    /// The ids of parents that this document does not hold, and another may.
    pub links: Vec<String>,
    /// Its columns or fields by name, except for the text. A name may be repeated.
    pub attributes: Vec<(String, String)>,
    /// Where the requirement starts.
    pub place: Place,
}

/// A row, line or sentence that is not a requirement.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Skipped {
    /// Where it starts.
    pub place: Place,
    /// Why it was left out, in words for the user.
    pub reason: String,
    /// The whole text that was left out, of which the reason quotes the start.
    pub text: String,
    /// Whether it may be a requirement.
    pub kind: SkipKind,
}

/// Whether something that was left out may be a requirement.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SkipKind {
    /// The file shows that it is none: a heading, a remark, a deleted row.
    NoRequirement,
    /// Other options would read it, as they would a hidden sheet or a sentence without "shall".
    NotChosen,
    /// It may hold requirements, and could not be read.
    Unread,
    /// It is another file, whose path is the text. That file was not among those to read.
    Included,
}

impl SkipKind {
    /// Whether a check that leaves it out is incomplete.
    pub fn is_unread(self) -> bool {
        matches!(self, Self::Unread | Self::Included)
    }
}

/// Where a person would look in a file. It displays as what follows `path:` in a location.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Place {
    /// A line, counted from 1.
    Line(u64),
    /// A row of a workbook.
    Row {
        /// The name on the sheet's tab.
        sheet: String,
        /// Counted from 1, as the spreadsheet shows it.
        row: u64,
    },
    /// A page, counted from 1 as a viewer does.
    Page(u32),
    /// In words, where a file has neither lines nor pages to show: `section 3.2, paragraph 4`.
    Named(String),
}

impl Place {
    /// The number of the line, counted from 1, if the place is a line of a text file.
    pub fn line(&self) -> Option<u64> {
        match *self {
            Self::Line(line @ 1..) => Some(line),
            _ => None,
        }
    }

    /// The place as it is written inside a sentence.
    pub(crate) fn in_words(&self) -> String {
        match self {
            Self::Line(line) => format!("line {line}"),
            Self::Row { sheet, row } => format!("row {row} of {sheet:?}"),
            Self::Page(_) | Self::Named(_) => self.to_string(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => line.fmt(f),
            Self::Row { sheet, row } => write!(f, "{sheet}:{row}"),
            Self::Page(page) => write!(f, "page {page}"),
            Self::Named(name) => name.fmt(f),
        }
    }
}
