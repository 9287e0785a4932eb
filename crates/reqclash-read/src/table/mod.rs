//! Rows of cells to requirements: finds the header and the columns, then reads or skips every row.

mod body;
mod column;
mod exclusion;
mod fields;
mod grid;
mod header;
mod headings;
mod layout;
mod names;
mod spread;

use std::collections::{BTreeMap, HashMap};

use crate::parsed::Parsed;
use crate::{Options, Place, Problem};
pub(crate) use column::{NORMATIVE_WEIGHT, SENTENCE_WORDS, same_name, share};
pub(crate) use exclusion::Exclusion;
pub(crate) use fields::flatten_fields;
pub(crate) use grid::{Grid, read_grids};
use header::Header;
pub(crate) use header::{FEWEST_KNOWN_NAMES, known_names};
pub(crate) use names::{Role, role, shortened};
pub(crate) use spread::with_condition;

/// This many rows at the top of a table keep their blank cells at the end, which show the table's width.
pub(crate) const PADDED_ROWS: usize = 200;

pub(crate) struct Table {
    /// No row is blank.
    pub(crate) rows: Vec<Row>,
    /// What stood between the cells, for rejoining a text that was split by mistake.
    pub(crate) delimiter: char,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) place: Place,
    pub(crate) cells: Vec<String>,
}

impl Row {
    /// Whether each of `names` is one of its cells, in any case.
    pub(crate) fn names_all(&self, names: &[&str]) -> bool {
        names.iter().all(|name| self.filled().any(|cell| cell.eq_ignore_ascii_case(name)))
    }

    /// Whether this is the header of reqclash's sheet of findings, with its columns in any order.
    pub(crate) fn is_findings_header(&self) -> bool {
        self.names_all(&["Fingerprint", "Decision", "Text A", "Text B"])
    }

    /// The trimmed cell, unless it is blank or the row is too short to have it.
    pub(crate) fn cell(&self, column: usize) -> Option<&str> {
        self.cells.get(column).map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }

    pub(crate) fn filled(&self) -> impl Iterator<Item = &str> {
        (0..self.cells.len()).filter_map(|column| self.cell(column))
    }

    /// The number of cells up to the last one that is filled.
    fn width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1)
    }

    pub(crate) fn summary(&self) -> String {
        self.filled().collect::<Vec<_>>().join(" | ")
    }
}

/// By the index of the row and of the column.
pub(crate) type Marks = HashMap<(usize, usize), Mark>;

/// What a cell's text does not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// It repeats the cell above, with which it is merged.
    Merged,
    /// It is a formula whose result the file does not hold.
    Uncomputed,
}

pub(crate) fn read(table: &Table, options: &Options) -> Result<Parsed, Problem> {
    body::read(&Header::find(&table.rows, options), Some(table.delimiter), &Marks::new(), options)
}

/// The most frequent value and how often it occurs; of equally frequent values, the largest.
pub(crate) fn most_common(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}
