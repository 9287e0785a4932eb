//! A table as lines in cells, which may continue over a page break.

use itertools::Itertools;

use super::line::Line;
use super::paragraph::{Paragraph, Typesetting};
use crate::Place;
use crate::table::{self, FEWEST_KNOWN_NAMES, Row};
use crate::text::sentence;

/// A cell that ends in a line of at most this many words is a label, and no sentence that a page break cut.
const LONGEST_LABEL: usize = 3;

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

    /// Parts the header from the first row, where only its bold type and its shading set it off.
    pub(super) fn with_header_apart(mut self) -> Self {
        let Some(first) = self.rows.first_mut() else { return self };
        let bold_lines = |cell: &Cell| cell.iter().take_while(|line| line.is_bold).count();
        let has_body = first.iter().filter(|cell| bold_lines(cell) < cell.len()).count() > 1;
        let names = first.iter().filter_map(|cell| table::role(&cell.first()?.text));
        if has_body
            && first.iter().all(|cell| cell.is_empty() || bold_lines(cell) > 0)
            && names.count() >= FEWEST_KNOWN_NAMES
        {
            let header = first.iter_mut().map(|cell| cell.drain(..bold_lines(cell)).collect()).collect();
            self.rows.insert(0, header);
        }
        self
    }

    pub(super) fn is_continued_by(&self, next: &Self) -> bool {
        let last_page = self.rows.last().into_iter().flatten().flatten().map(|line| line.page).max();
        let is_on_later_page = last_page < next.lines().next().map(|line| line.page);
        is_on_later_page && self.rows.first().map(Vec::len) == next.rows.first().map(Vec::len)
    }

    /// Leaves out a repeated header, and joins a row that the page break has cut in two.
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

    pub(super) fn into_rows(self, typesetting: &Typesetting) -> Vec<Row> {
        let row = |cells: Vec<Cell>| Row {
            place: Place::Page(cells.iter().flatten().map(|line| line.page).min().unwrap_or_default()),
            cells: cells.into_iter().map(|cell| cell_text(cell, typesetting)).collect(),
        };
        self.rows.into_iter().map(row).collect()
    }
}

fn texts(row: &[Cell]) -> impl Iterator<Item = &String> {
    row.iter().flatten().map(|line| &line.text)
}

fn is_rest_of(start: &[Cell], row: &[Cell]) -> bool {
    let is_cut = |(start, rest): (&Cell, &Cell)| {
        start
            .last()
            .is_some_and(|line| line.words.len() > LONGEST_LABEL && !sentence::is_finished(&line.text))
            && rest.first().is_some_and(|line| line.text.starts_with(char::is_lowercase))
    };
    let lacks_key = |row: &[Cell]| row.first().is_some_and(Vec::is_empty);
    (lacks_key(row) && !lacks_key(start)) || start.iter().zip(row).any(is_cut)
}

/// The text of a cell, with a line for each paragraph.
fn cell_text(cell: Cell, typesetting: &Typesetting) -> String {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    for line in cell {
        match paragraphs.last_mut() {
            Some(paragraph) if paragraph.is_continued_by(&line, typesetting) => {
                paragraph.append(line, typesetting)
            }
            _ => paragraphs.push(Paragraph::new(line)),
        }
    }
    paragraphs.iter().map(|paragraph| &paragraph.passage.text).join("\n")
}
