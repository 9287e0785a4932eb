//! Why a file could not be read. Each message gives the file, the place if there is one, and a remedy.
//!
//! A remedy names no command-line flag. [`Problem::options`] lists the options that it speaks of.

use std::io;
use std::path::PathBuf;

use itertools::Itertools;

use crate::{Limit, OptionName, Place, Skipped};

/// A file that could not be read as a specification.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {problem}", path.display(), problem.place().map(|place| format!(":{place}")).unwrap_or_default())]
pub struct Error {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: Problem,
}

impl Error {
    /// The options that the remedy in the message speaks of.
    pub fn options(&self) -> &'static [OptionName] {
        self.problem.options()
    }
}

/// What is wrong with a file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Problem {
    #[error("no such file; check the path")]
    Missing,

    #[error("cannot read the file: {0}; check its permissions and that no other program has locked it")]
    Unreadable(io::Error),

    #[error("this link leads nowhere; restore its target, or remove the link")]
    BrokenLink,

    #[error("this is a link to a folder, and is not followed; name it to have it read")]
    LinkToFolder,

    #[error("this is only a Git LFS pointer to the file; fetch the file with `git lfs pull`")]
    LfsPointer,

    #[error("no requirement found in this folder's {files} files; name one of them to learn why")]
    NoRequirementInFolder { files: usize },

    #[error("this pattern of files to exclude is not valid ({0}); write it as a line of .gitignore")]
    BadPattern(String),

    #[error("this is a report by reqclash, not a specification; name the files that it reports on")]
    OwnOutput,

    #[error("this file is damaged in a way that its parser cannot describe; save or export it again")]
    Unparsable,

    #[error("this is {format}, which cannot be read; {remedy}")]
    Unsupported { format: &'static str, remedy: &'static str },

    #[error("this {format} file is damaged or cut short ({detail}); save or export it again")]
    Damaged { format: &'static str, place: Option<Place>, detail: String },

    #[error("this file is protected by a password; save a copy without one")]
    Protected,

    #[error(
        "this PDF is a scan: its pages are pictures with no text; run OCR on it, or use the original file"
    )]
    Scan,

    #[error("no requirement found: {why}")]
    NoSpecification { why: String },

    #[error(
        "no requirement found: no sheet that was read holds any; choose a sheet from {}",
        sheets.join(", ")
    )]
    NoRequirementInSheets { sheets: Vec<String> },

    #[error(
        "no requirement found: every object is a heading, deleted or without text ({skipped} skipped); if an \
         attribute holds the texts, name it as the text column. The attributes are {}",
        attributes.join(", ")
    )]
    NoTextAttribute { skipped: usize, attributes: Vec<String> },

    #[error(
        "no requirement found: every need is external, deleted or without text; to read the titles, name \
         \"title\" as the text column"
    )]
    NoNeedWithText,

    #[error(
        "there is no sheet \"{wanted}\"; choose a sheet by name or number from {}",
        sheets.join(", ")
    )]
    UnknownSheet { wanted: String, sheets: Vec<String> },

    #[error("in the {kind} \"{name}\", {problem}")]
    InTable { kind: &'static str, name: String, problem: Box<Problem> },

    #[error(
        "the id or text in this row is a formula whose result was not saved; open the workbook in Excel or \
         LibreOffice and save it again"
    )]
    UncomputedFormula { place: Place },

    #[error("{limit}")]
    LimitExceeded { limit: Limit, place: Option<Place> },

    #[error("this is a binary file, not text; export the requirements as CSV")]
    Binary,

    #[error(
        "this line holds a NUL character (a zero byte), which most editors do not show; remove it, \
         or export the file again"
    )]
    StrayNul { place: Place },

    #[error("no requirement found: the file is empty; check that the export included its rows")]
    Empty,

    #[error(
        "no requirement found ({}); prose needs English sentences with \"shall\", \"must\" or \"should\", or \
         an id like \"REQ-1:\", and a table needs rows with text: name the column that holds the texts",
        count_by_reason(skipped)
    )]
    NoRequirement { skipped: Vec<Skipped> },

    #[error(
        "no requirement found: no column holds sentences; name the column that holds the texts. The \
         columns are {}",
        columns.join(", ")
    )]
    NoTextColumn { columns: Vec<String> },

    #[error(
        "no requirement found: the text column, {column}, is empty in every row; check that the export \
         included it, or name the column that holds the texts. The columns are {}",
        columns.join(", ")
    )]
    EmptyTextColumn { column: String, columns: Vec<String> },

    #[error(
        "no requirement found: column {column} holds titles rather than sentences; export the \
         requirement texts too, or name the column that holds them. The columns are {}",
        columns.join(", ")
    )]
    OnlyTitles { column: String, columns: Vec<String> },

    #[error(
        "a quote opens here and is not closed, so the file is cut short or the rows below would become part of \
         this cell; close it, and write a quote inside a cell as \"\""
    )]
    UnclosedQuote { place: Place },

    #[error(
        "this row has {cells} cells but the header has {columns}; put quotes around any cell that \
         contains {delimiter:?}"
    )]
    SurplusCells { place: Place, cells: usize, columns: usize, delimiter: char },

    #[error(
        "the column is ambiguous: {first} and {second} fit equally well; choose the {} column by its number",
        content(*option)
    )]
    AmbiguousColumn { first: String, second: String, option: OptionName },

    #[error(
        "there is no column \"{wanted}\"; choose the {} column by name or number from {}",
        content(*option),
        columns.join(", ")
    )]
    UnknownColumn { wanted: String, option: OptionName, columns: Vec<String> },

    #[error(
        "no object has an attribute \"{wanted}\"; choose the {} attribute by name or number from {}",
        content(*option),
        attributes.join(", ")
    )]
    UnknownAttribute { wanted: String, option: OptionName, attributes: Vec<String> },

    #[error(
        "the id \"{id}\" is repeated, at {} and {}; give each requirement its own id, or in a table \
         choose another column for the ids",
        first.in_words(),
        second.in_words()
    )]
    RepeatedId { id: String, first: Place, second: Place },
}

impl Problem {
    /// The options that the remedy in the message speaks of.
    pub fn options(&self) -> &'static [OptionName] {
        match self {
            Self::InTable { problem, .. } => problem.options(),
            Self::BadPattern(_) => &[OptionName::Exclude],
            Self::UnknownSheet { .. } | Self::NoRequirementInSheets { .. } => &[OptionName::Sheet],
            Self::RepeatedId { .. }
            | Self::AmbiguousColumn { option: OptionName::IdColumn, .. }
            | Self::UnknownColumn { option: OptionName::IdColumn, .. }
            | Self::UnknownAttribute { option: OptionName::IdColumn, .. } => &[OptionName::IdColumn],
            Self::NoRequirement { .. }
            | Self::NoTextColumn { .. }
            | Self::EmptyTextColumn { .. }
            | Self::OnlyTitles { .. }
            | Self::NoTextAttribute { .. }
            | Self::NoNeedWithText
            | Self::AmbiguousColumn { .. }
            | Self::UnknownColumn { .. }
            | Self::UnknownAttribute { .. } => &[OptionName::TextColumn],
            _ => &[],
        }
    }

    pub(crate) fn damaged(format: &'static str, detail: impl ToString) -> Self {
        Self::Damaged { format, place: None, detail: detail.to_string() }
    }

    /// Whether the file or folder is intact and merely holds no requirements.
    pub fn means_no_requirements(&self) -> bool {
        matches!(
            self,
            Self::OwnOutput
                | Self::Empty
                | Self::NoRequirementInFolder { .. }
                | Self::NoSpecification { .. }
                | Self::NoRequirementInSheets { .. }
                | Self::NoTextAttribute { .. }
                | Self::NoNeedWithText
                | Self::NoRequirement { .. }
                | Self::NoTextColumn { .. }
                | Self::OnlyTitles { .. }
        )
    }

    /// Whether a table has no column to take the texts from.
    pub(crate) fn lacks_text(&self) -> bool {
        matches!(
            self,
            Self::NoTextColumn { .. }
                | Self::EmptyTextColumn { .. }
                | Self::OnlyTitles { .. }
                | Self::UnknownColumn { option: OptionName::TextColumn, .. }
        )
    }

    /// Where in the file to look, if the problem is in one place.
    pub(crate) fn place(&self) -> Option<&Place> {
        match self {
            Self::StrayNul { place }
            | Self::UnclosedQuote { place }
            | Self::UncomputedFormula { place }
            | Self::SurplusCells { place, .. }
            | Self::RepeatedId { second: place, .. } => Some(place),
            Self::Damaged { place, .. } | Self::LimitExceeded { place, .. } => place.as_ref(),
            _ => None,
        }
    }
}

impl From<Limit> for Problem {
    fn from(limit: Limit) -> Self {
        Self::LimitExceeded { limit, place: None }
    }
}

/// What the column holds that an option chooses.
fn content(option: OptionName) -> &'static str {
    if option == OptionName::IdColumn { "id" } else { "text" }
}

/// Counts the reasons, as in "3 skipped: 1 × deleted; 2 × heading".
fn count_by_reason(skipped: &[Skipped]) -> String {
    let reasons = skipped
        .iter()
        .map(|it| it.reason.split(": \"").next().unwrap_or_default())
        .sorted()
        .dedup_with_count();
    match reasons.map(|(count, reason)| format!("{count} × {reason}")).join("; ") {
        reasons if reasons.is_empty() => "0 skipped".to_owned(),
        reasons => format!("{} skipped: {reasons}", skipped.len()),
    }
}
