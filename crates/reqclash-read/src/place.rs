//! Where a person would look in a file.

use std::fmt;

/// A place in a file. Displays as what follows `path:` in a location.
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
    /// As it reads inside a sentence.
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
