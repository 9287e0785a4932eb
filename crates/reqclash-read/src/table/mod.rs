//! Rows of cells to requirements: finds the header and the columns, then accounts for every row.

mod column;
mod header;
mod layout;
mod names;

use std::collections::BTreeMap;

use crate::draft::{Draft, Entry};
use crate::{Options, Place, Problem};
pub(crate) use column::same_name;
use header::Header;
pub(crate) use header::known_names;
use layout::Layout;
pub(crate) use names::{Role, role};

pub(crate) struct Table {
    /// No row is blank.
    pub(crate) rows: Vec<Row>,
    /// What stood between the cells, for mending a text that was split by mistake.
    pub(crate) delimiter: char,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) place: Place,
    pub(crate) cells: Vec<String>,
}

impl Row {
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

pub(crate) fn read(table: &Table, options: &Options) -> Result<Draft, Problem> {
    let mut draft = Draft::default();
    let Header { above, row: header, is_guess, body } = Header::find(&table.rows, options);
    for row in above {
        draft.skip(row.place.clone(), "title above the table", &row.summary());
    }
    if let Some(row) = header.filter(|_| is_guess) {
        draft.skip(row.place.clone(), "taken for the header", &row.summary());
    }
    if body.is_empty() {
        return Ok(draft);
    }

    let layout = Layout::find(header, body, options)?;
    let mut heading = None;
    for row in body {
        let cell = |column: Option<usize>| row.cell(column?).map(str::to_owned);
        if header.is_some_and(|header| header.filled().eq(row.filled())) {
            draft.skip(row.place.clone(), "repeats the header", &row.summary());
        } else if let Some(text) = text_of(row, layout.text, layout.width, table.delimiter)? {
            draft.entries.push(Entry {
                id: cell(layout.id),
                aliases: layout.aliases.iter().filter_map(|&column| cell(Some(column))).collect(),
                title: cell(layout.title),
                section: cell(layout.section).or_else(|| heading.clone()),
                parent: cell(layout.parent),
                ..Entry::new(row.place.clone(), &text)
            });
        } else {
            heading = cell(layout.section).or(heading);
            draft.skip(row.place.clone(), "row without text", &row.summary());
        }
    }
    Ok(draft)
}

/// A row wider than the table has an unquoted delimiter in some cell. If the text is the last
/// column the pieces are joined again; otherwise there is no telling where the text ends.
fn text_of(row: &Row, column: usize, columns: usize, delimiter: char) -> Result<Option<String>, Problem> {
    let cells = row.width();
    if cells <= columns {
        Ok(row.cell(column).map(str::to_owned))
    } else if column + 1 == columns {
        Ok(Some(row.cells[column..cells].join(&delimiter.to_string()).trim().to_owned()))
    } else {
        Err(Problem::SurplusCells { place: row.place.clone(), cells, columns, delimiter })
    }
}

/// The most frequent value and how often it occurs; of equally frequent values, the largest.
pub(crate) fn most_common(values: impl Iterator<Item = usize>) -> Option<(usize, usize)> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count)
}
