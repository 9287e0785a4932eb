//! The result of reading, which is the same for every format.

use crate::Place;

/// The requirements of one file, and an account of the rest of it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Document {
    /// The requirements in file order; never empty.
    pub records: Vec<Record>,
    /// What was left out, in file order. Blank lines and a recognised header row are not listed.
    pub skipped: Vec<Skipped>,
    /// What the user should know about how the file was read.
    pub notices: Vec<String>,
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
    /// The id of another record of this document. Following parents always comes to an end.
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
}
