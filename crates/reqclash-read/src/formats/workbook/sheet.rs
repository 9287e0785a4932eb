//! Gathers the cells of a sheet. Only rows with content take memory, however far apart they lie.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::table::{Grid, Mark, Marks, Row};
use crate::text::normalize;
use crate::{Limit, Place, limit};

/// A text of this many bytes takes the memory of another cell.
const CELL_BYTES: usize = 32;
/// A row takes the memory of this many cells besides its own.
const ROW_CELLS: usize = 8;

/// A wider stretch of empty columns is narrowed to this, so that a stray cell far to the right takes no memory.
const WIDEST_GAP: usize = 64;

/// How many more cells a workbook may have. A few bytes of a file can repeat a cell a million times.
pub(super) struct CellBudget(usize);

impl Default for CellBudget {
    fn default() -> Self {
        Self(limit::CELLS)
    }
}

impl CellBudget {
    fn spend(&mut self, cells: usize) -> Result<(), Limit> {
        self.0 = self.0.checked_sub(cells).ok_or(Limit::Cells)?;
        Ok(())
    }

    fn put(&mut self, cells: &mut Vec<String>, column: usize, text: String) -> Result<(), Limit> {
        self.spend(column.saturating_sub(cells.len()))?;
        if cells.len() <= column {
            cells.resize(column + 1, String::new());
        }
        cells[column] = text;
        Ok(())
    }
}

/// A row and a column, counted from 0.
pub(super) type Position = (u32, u32);

pub(super) struct Sheet<'a> {
    rows: BTreeMap<u32, BTreeMap<u32, String>>,
    uncomputed: Vec<Position>,
    /// The first cell and the last row of each merged range.
    merges: Vec<(Position, u32)>,
    budget: &'a mut CellBudget,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(budget: &'a mut CellBudget) -> Self {
        Self { rows: BTreeMap::new(), uncomputed: Vec::new(), merges: Vec::new(), budget }
    }

    pub(super) fn put(&mut self, (row, column): Position, text: &str) -> Result<(), Limit> {
        let text = normalize::field(text);
        if text.trim().is_empty() {
            return Ok(());
        }
        let cells = self.rows.entry(row).or_default();
        self.budget.spend(if cells.is_empty() { ROW_CELLS } else { 0 } + 1 + text.len() / CELL_BYTES)?;
        cells.insert(column, text);
        Ok(())
    }

    /// Notes a formula that was saved without its result, as programs other than spreadsheets do.
    pub(super) fn put_uncomputed(&mut self, position: Position) -> Result<(), Limit> {
        self.uncomputed.push(position);
        self.put(position, "=?")
    }

    pub(super) fn merge(&mut self, first: Position, last_row: u32) {
        if last_row > first.0 {
            self.merges.push((first, last_row));
        }
    }

    /// The sheet with each merged cell repeated in the rows that it spans. An empty sheet gives nothing.
    pub(super) fn into_grid(self, name: &str) -> Result<Option<Grid>, Limit> {
        let used: BTreeSet<u32> = self.rows.values().flat_map(|cells| cells.keys().copied()).collect();
        let narrow = |last: &mut (u32, usize), column: u32| {
            *last = (column, last.1 + WIDEST_GAP.min((column - last.0) as usize));
            Some(*last)
        };
        let columns: HashMap<u32, usize> = used.into_iter().scan((0, 0), narrow).collect();
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        for (number, sparse) in self.rows {
            let mut cells = Vec::new();
            sparse
                .into_iter()
                .try_for_each(|(column, text)| self.budget.put(&mut cells, columns[&column], text))?;
            numbers.push(number);
            rows.push(cells);
        }
        let locate =
            |(row, column): Position| Some((numbers.binary_search(&row).ok()?, *columns.get(&column)?));
        let mut marks: Marks =
            self.uncomputed.into_iter().filter_map(locate).map(|cell| (cell, Mark::Uncomputed)).collect();
        for (first, last_row) in self.merges {
            let Some((top, column)) = locate(first) else { continue };
            let Some(text) = rows[top].get(column).filter(|text| !text.is_empty()).cloned() else { continue };
            let end = numbers.partition_point(|&row| row <= last_row);
            for (index, cells) in rows.iter_mut().enumerate().take(end).skip(top + 1) {
                self.budget.spend(1 + text.len() / CELL_BYTES)?;
                self.budget.put(cells, column, text.clone())?;
                marks.insert((index, column), Mark::Merged);
            }
        }

        self.budget.spend(rows.len().saturating_mul(name.len() / CELL_BYTES))?;
        let place = |row: u32| Place::Row { sheet: name.to_owned(), row: u64::from(row) + 1 };
        let rows = numbers.iter().zip(rows).map(|(&row, cells)| Row { place: place(row), cells }).collect();
        let grid = |&top| Grid { name: name.to_owned(), place: place(top), rows, has_header: false, marks };
        Ok(numbers.first().map(grid))
    }
}
