//! Finds the header row, which may stand under a title block or be missing altogether.

use std::cmp::Reverse;

use super::names::{self, Role};
use super::{Row, most_common};
use crate::Options;
use crate::text::id;
use crate::text::wording::is_requirement;

/// How far down a header is looked for.
const SEARCHED_ROWS: usize = 50;

/// A cell with more words than this is not a column's name.
const LONGEST_NAME: usize = 5;

/// A row with this many known names is a header. One may be a word in a title.
pub(crate) const FEWEST_KNOWN_NAMES: usize = 2;

/// A table's rows, divided at the header.
pub(super) struct Header<'a> {
    pub(super) above: &'a [Row],
    pub(super) row: Option<&'a Row>,
    /// The row looks like a header but has no name that is known.
    pub(super) is_guess: bool,
    pub(super) body: &'a [Row],
}

impl<'a> Header<'a> {
    pub(super) fn find(rows: &'a [Row], options: &Options) -> Self {
        let top = &rows[..rows.len().min(SEARCHED_ROWS)];
        let at = |index: usize, is_guess| Self {
            above: &rows[..index],
            row: Some(&rows[index]),
            is_guess,
            body: &rows[index + 1..],
        };

        let before_data = top.iter().take_while(|row| !is_data(row));
        let known = before_data
            .map(|row| known_names(row, options))
            .enumerate()
            .filter(|&(_, names)| names >= FEWEST_KNOWN_NAMES);
        // A title block may have more known names, as in "Author, Date, Version", but none for a text.
        if let Some((index, _)) =
            known.max_by_key(|&(index, names)| (names_text(&rows[index]), names, Reverse(index)))
        {
            return at(index, false);
        }

        // Otherwise the table starts at its first row of full width, which is the header or data.
        let (usual, _) = most_common(top.iter().map(|row| row.filled().count())).unwrap_or_default();
        let starts_table =
            |row: &Row| row.filled().count() >= usual.min(2) || row.filled().any(is_requirement);
        let start = top.iter().position(starts_table).unwrap_or(0);
        match rows.get(start) {
            Some(row) if looks_like_header(row) => at(start, known_names(row, options) == 0),
            Some(row) if row.filled().any(|cell| is_chosen(cell, options)) => at(start, false),
            _ => Self { above: &rows[..start], row: None, is_guess: false, body: &rows[start..] },
        }
    }
}

/// Whether a row further down is the header of another table, or the first header in other words.
pub(super) fn opens_table(row: &Row, options: &Options) -> bool {
    let names = || known_names(row, options);
    row.filled().all(|cell| is_name(cell) && !id::is_id(cell))
        && names_text(row)
        && names() >= FEWEST_KNOWN_NAMES
        && names() * 2 >= row.filled().count()
        && (names_ids(row) || names() == row.filled().count())
}

pub(super) fn names_ids(row: &Row) -> bool {
    row.filled()
        .filter_map(names::role)
        .any(|role| matches!(role, Role::Id | Role::RequirementId | Role::Number))
}

fn names_text(row: &Row) -> bool {
    row.filled().any(|cell| is_name(cell) && names::role(cell) == Some(Role::Text))
}

/// How many of a row's cells name a column that the user chose or that is common in exports.
pub(crate) fn known_names(row: &Row, options: &Options) -> usize {
    if row.filled().any(is_requirement) || row.cell(0).is_some_and(id::is_id) {
        return 0;
    }
    row.filled()
        .filter(|cell| is_chosen(cell, options) || (is_name(cell) && names::role(cell).is_some()))
        .count()
}

/// Whether all cells are names. None may be an id unless they all could be, as in `Col1,Col2`.
fn looks_like_header(row: &Row) -> bool {
    let is_numbered_name = |cell| id::is_id(cell) && !id::is_number(cell);
    row.filled().all(|cell| is_name(cell) && !id::is_id(cell)) || row.filled().all(is_numbered_name)
}

pub(super) fn is_chosen(cell: &str, options: &Options) -> bool {
    let mut chosen = options.id_column.iter().chain(&options.text_columns);
    !id::is_number(cell) && chosen.any(|name| super::column::same_name(name, cell))
}

fn is_name(cell: &str) -> bool {
    let words = cell.split_whitespace().count();
    let is_sentence = words > 2 && cell.ends_with('.');
    words <= LONGEST_NAME && !is_sentence && !is_requirement(cell)
}

fn is_data(row: &Row) -> bool {
    row.filled().any(id::is_id) && row.filled().any(is_requirement)
}
