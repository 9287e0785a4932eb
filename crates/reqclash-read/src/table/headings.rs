//! Recognises the rows that divide a table into sections, where no column says which they are.

use super::column::{is_statement, share};
use super::layout::Layout;
use super::{Row, most_common, shortened};
use crate::text::id;

/// What the ordinary rows of a table look like.
pub(super) struct Headings<'a> {
    layout: &'a Layout<'a>,
    has_statements: bool,
    has_numbered_texts: bool,
    has_named_ids: bool,
    has_ids: bool,
    has_full_rows: bool,
}

impl<'a> Headings<'a> {
    pub(super) fn new(layout: &'a Layout<'a>, body: &[Row]) -> Self {
        let rows: Vec<_> = body.iter().filter(|row| row.cell(layout.text).is_some()).collect();
        let mostly = |column: Option<usize>, test: fn(&str) -> bool| {
            share(&rows, |row| column.and_then(|column| row.cell(column)).is_some_and(test)) >= 0.5
        };
        let statements = rows.iter().filter(|row| row.cell(layout.text).is_some_and(is_statement));
        Self {
            layout,
            has_statements: mostly(Some(layout.text), is_statement),
            has_numbered_texts: mostly(Some(layout.text), |text| is_numbered(text) && is_statement(text)),
            has_named_ids: mostly(layout.id, |id| !id::is_number(id)),
            has_ids: mostly(layout.id, |_| true),
            has_full_rows: most_common(statements.map(|row| row.filled().count()))
                .is_some_and(|(cells, _)| cells > 1),
        }
    }

    /// The name of the section that `row` opens, if it looks like a heading.
    pub(super) fn opened_by<'r>(&self, row: &'r Row, next: Option<&Row>) -> Option<&'r str> {
        let cell = |column: Option<usize>| row.cell(column?);
        let below = |column: Option<usize>| next?.cell(column?);
        let (id, section) = (cell(self.layout.id), cell(self.layout.section));
        let is_above_next = id.zip(below(self.layout.id)).is_some_and(|(id, next)| {
            id::ancestors(next).any(|ancestor| ancestor == id.trim_end_matches('.'))
        });
        let is_outline = is_above_next || (self.has_named_ids && id.is_some_and(id::is_number));
        let lacks_id = self.has_ids && id.is_none();
        let is_alone = row.filled().count() == 1;

        let name = match cell(Some(self.layout.text)) {
            Some(text) => {
                let stands_out = is_outline
                    || lacks_id
                    || (is_alone && self.has_full_rows)
                    || (is_numbered(text) && !self.has_numbered_texts);
                Some(text)
                    .filter(|text| stands_out && self.has_statements && next.is_some() && is_title(text))
            }
            // A section that the next row repeats only says where an unwritten requirement belongs.
            None if section.is_some() => {
                section.filter(|_| is_alone || section != below(self.layout.section))
            }
            None if is_alone => {
                row.filled().find(|cell| is_title(cell) && (id.is_none() || self.is_no_id(cell)))
            }
            None => cell(self.layout.title).filter(|_| is_outline || lacks_id),
        };
        name.filter(|name| fits_heading(name))
    }

    /// Whether a cell of the id column is a heading, which starts at the table's left edge.
    fn is_no_id(&self, cell: &str) -> bool {
        self.has_ids && !id::is_id(cell) && (cell.contains(' ') || cell.chars().all(char::is_alphabetic))
    }
}

/// Whether a cell is short enough to name a section.
pub(super) fn fits_heading(name: &str) -> bool {
    shortened(name) == name
}

/// Whether a cell names a topic, and is neither a sentence nor an item of a list.
fn is_title(cell: &str) -> bool {
    let is_item = cell.split_whitespace().next().is_some_and(|label| label.ends_with(')'));
    cell.starts_with(|c: char| c.is_uppercase() || c.is_ascii_digit())
        && cell.contains(char::is_alphabetic)
        && !cell.ends_with(['.', ',', ';'])
        && !is_item
        && !is_statement(cell)
}

/// A shorter capitalised word after a number is likely to be a unit, such as "V" or "Hz".
const SHORTEST_HEADING_WORD: usize = 3;

/// Whether a cell is numbered as in "3.1 Firing" or "3. Firing", but not "3 shelves" or "2.5 kW elements".
fn is_numbered(cell: &str) -> bool {
    cell.split_once(' ').is_some_and(|(number, rest)| {
        let word = rest.split_whitespace().next().unwrap_or_default();
        id::is_number(number)
            && number.contains('.')
            && word.starts_with(char::is_uppercase)
            && word.len() >= SHORTEST_HEADING_WORD
    })
}
