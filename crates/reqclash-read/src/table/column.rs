//! Describes a column by its name and its contents: the evidence on which columns are chosen.

use std::collections::HashSet;
use std::fmt;

use itertools::Itertools;

use super::Row;
use super::names::{self, Role};
use crate::text::id;
use crate::text::wording::{self, is_requirement};

/// How many cells, spread over the column, are enough to judge it.
const SAMPLE_CELLS: usize = 500;

/// A cell with this many words reads as a sentence rather than a label.
pub(crate) const SENTENCE_WORDS: usize = 4;

/// A normative cell counts this much in a text score, and a mere sentence 1, since notes are sentences too.
pub(crate) const NORMATIVE_WEIGHT: f64 = 2.0;

/// A column holds ids if more than this share of its cells look like one. The rest may be headings.
const LEAST_ID_SHARE: f64 = 0.7;

/// A cell with more words than this is too long for a title.
const LONGEST_TITLE: usize = 8;

/// Words that open a statement, and seldom a title.
const SENTENCE_OPENINGS: &[&str] =
    &["the", "a", "an", "each", "every", "all", "when", "while", "if", "where"];

pub(super) struct Column<'a> {
    pub(super) index: usize,
    pub(super) name: Option<&'a str>,
    pub(super) role: Option<Role>,
    /// The cells that are not blank.
    pub(super) cells: Vec<&'a str>,
    /// The share of rows in which this column is not blank.
    pub(super) filled: f64,
    /// How many of the cells only continue a merged one.
    pub(super) merged: usize,
}

impl<'a> Column<'a> {
    pub(super) fn all(width: usize, header: Option<&'a Row>, body: &'a [Row]) -> Vec<Self> {
        let mut cells = vec![Vec::new(); width];
        for row in body {
            for (index, column) in cells.iter_mut().enumerate().take(row.cells.len()) {
                column.extend(row.cell(index));
            }
        }
        let column = |(index, cells): (usize, Vec<_>)| {
            let name = header.and_then(|header| header.cell(index));
            Self {
                index,
                name,
                role: name.and_then(names::role),
                filled: ratio(cells.len(), body.len()),
                cells,
                merged: 0,
            }
        };
        cells.into_iter().enumerate().map(column).collect()
    }

    /// Its name as an attribute of a record: its name on one line, or else its number.
    pub(super) fn attribute_name(&self) -> String {
        match self.name {
            Some(name) => names::shortened(name).split_whitespace().join(" "),
            None => (self.index + 1).to_string(),
        }
    }

    /// How much this looks like the requirement text, from 0 to 4. Contents can outweigh the
    /// name, because teams do write requirements under "Summary" and notes under "Description".
    pub(super) fn text_score(&self) -> f64 {
        let name = match self.role {
            _ if self.cells.is_empty() || self.holds_ids() => return 0.0,
            Some(Role::Text) => 1.0,
            Some(Role::Title) | None => 0.0,
            Some(_) => return 0.0,
        };
        let sentences = self.share(|cell| cell.split_whitespace().count() >= SENTENCE_WORDS);
        let normative = self.share(is_requirement);
        name + self.filled * (sentences + NORMATIVE_WEIGHT * normative)
    }

    /// Whether the header does not call this the text, and most cells only name a topic.
    pub(super) fn holds_titles(&self) -> bool {
        self.name.is_some() && self.role != Some(Role::Text) && self.share(is_statement) < 0.5
    }

    pub(super) fn holds_ids(&self) -> bool {
        self.share(id::is_id) > LEAST_ID_SHARE
    }

    pub(super) fn holds_numbers(&self) -> bool {
        self.share(id::is_number) > 0.5
    }

    /// The number of different cells, as a share of those that are not blank.
    pub(super) fn distinct(&self) -> f64 {
        ratio(self.cells.iter().collect::<HashSet<_>>().len(), self.cells.len().saturating_sub(self.merged))
            .min(1.0)
    }

    pub(super) fn mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.share(test) > 0.5
    }

    fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        share(&self.cells, |cell| test(cell))
    }
}

/// The share of cells or rows that pass a test, judged by a sample.
pub(crate) fn share<T>(all: &[T], test: impl Fn(&T) -> bool) -> f64 {
    let sample = all.iter().step_by(all.len() / SAMPLE_CELLS + 1);
    ratio(sample.clone().filter(|one| test(one)).count(), sample.len())
}

/// The column as the user can name it: `3 "Description"`, or only `3`.
impl fmt::Display for Column<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.index + 1)?;
        self.name.map_or(Ok(()), |name| write!(f, " {name:?}"))
    }
}

/// Whether two names differ only in case and spacing.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a.to_lowercase().split_whitespace().eq(b.to_lowercase().split_whitespace())
}

/// Whether a cell is a statement, and not a title such as "Return to home on low battery".
pub(super) fn is_statement(cell: &str) -> bool {
    let words = cell.split_whitespace().count();
    words > LONGEST_TITLE
        || is_requirement(cell)
        || (words >= SENTENCE_WORDS
            && (cell.ends_with('.')
                || wording::opens_with(cell, SENTENCE_OPENINGS)
                || wording::words(cell).any(|word| wording::is_one_of(word, &["can", "cannot"]))))
}

fn ratio(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
