//! A table as lines in cells, which may run on over a page break.

use itertools::Itertools;

use super::line::Line;
use super::paragraph::{Habits, Paragraph};
use crate::Place;
use crate::table::Row;
use crate::text::sentence;

type Cell = Vec<Line>;

/// Its rows have equally many cells, and none is blank.
#[derive(Default)]
pub(super) struct Table {
    pub(super) rows: Vec<Vec<Cell>>,
}

impl Table {
    pub(super) fn lines(&self) -> impl Iterator<Item = &Line> {
        self.rows.iter().flatten().flatten()
    }

    pub(super) fn runs_on_in(&self, next: &Self) -> bool {
        let last_page = self.rows.last().into_iter().flatten().flatten().map(|line| line.page).max();
        let is_overleaf = last_page < next.lines().next().map(|line| line.page);
        is_overleaf && self.rows.first().map(Vec::len) == next.rows.first().map(Vec::len)
    }

    /// Leaves out a repeated header, and mends a row that the page break has cut in two.
    pub(super) fn append(&mut self, next: Self) {
        let mut rows = next.rows.into_iter().peekable();
        rows.next_if(|row| self.rows.first().is_some_and(|header| texts(header).eq(texts(row))));
        if let Some(start) = self.rows.last_mut()
            && let Some(rest) = rows.next_if(|row| is_rest_of(start, row))
        {
            start.iter_mut().zip(rest).for_each(|(cell, rest)| cell.extend(rest));
        }
        self.rows.extend(rows);
    }

    pub(super) fn into_rows(self, habits: &Habits) -> Vec<Row> {
        let row = |cells: Vec<Cell>| Row {
            place: Place::Page(cells.iter().flatten().map(|line| line.page).min().unwrap_or_default()),
            cells: cells.into_iter().map(|cell| cell_text(cell, habits)).collect(),
        };
        self.rows.into_iter().map(row).collect()
    }
}

fn texts(row: &[Cell]) -> impl Iterator<Item = &String> {
    row.iter().flatten().map(|line| &line.text)
}

fn is_rest_of(start: &[Cell], row: &[Cell]) -> bool {
    let is_cut = |(start, rest): (&Cell, &Cell)| {
        start.last().is_some_and(|line| line.words.len() > 3 && !sentence::is_finished(&line.text))
            && rest.first().is_some_and(|line| line.text.starts_with(char::is_lowercase))
    };
    let lacks_key = |row: &[Cell]| row.first().is_some_and(Vec::is_empty);
    (lacks_key(row) && !lacks_key(start)) || start.iter().zip(row).any(is_cut)
}

/// One paragraph a line.
fn cell_text(cell: Cell, habits: &Habits) -> String {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for line in cell {
        match paragraphs.last_mut() {
            Some(paragraph) if paragraph.runs_on_in(&line, habits) => paragraph.append(line, habits),
            _ => paragraphs.push(Paragraph::new(line)),
        }
    }
    paragraphs.iter().map(|paragraph| &paragraph.passage.text).join("\n")
}
