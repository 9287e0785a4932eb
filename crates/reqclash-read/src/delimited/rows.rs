//! Splits delimited text into rows.
//!
//! General CSV parsers let an unclosed quote swallow the rows below it, and drop the quotes of
//! `"Start" shall be green`. Both would change a specification silently, so this one notices the
//! first and keeps the second.

use crate::Place;
use crate::table::Row;

/// The non-blank rows of a text whose line ends are `\n`.
pub(super) struct Rows<'a> {
    rest: &'a str,
    line: u64,
    pub(super) delimiter: char,
    /// The first quote seen so far that runs over a line end and does not close at a cell's end.
    pub(super) unclosed_quote: Option<Place>,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, delimiter: char) -> Self {
        Self { rest: text, line: 1, delimiter, unclosed_quote: None }
    }

    fn row(&mut self) -> Row {
        let mut row = Row { place: Place::Line(self.line), cells: Vec::new() };
        loop {
            row.cells.push(self.quoted_cell().unwrap_or_else(|| self.bare_cell()));
            let mut rest = self.rest.chars();
            let boundary = rest.next();
            self.rest = rest.as_str();
            if matches!(boundary, None | Some('\n')) {
                self.line += 1;
                return row;
            }
        }
    }

    fn bare_cell(&mut self) -> String {
        let end = self.rest.find([self.delimiter, '\n']).unwrap_or(self.rest.len());
        let (cell, rest) = self.rest.split_at(end);
        self.rest = rest;
        cell.to_owned()
    }

    fn quoted_cell(&mut self) -> Option<String> {
        let inside = self.rest.trim_start_matches(' ').strip_prefix('"')?;
        let (content, after) = match closing_quote(inside) {
            Some(end) => (&inside[..end], Some(inside[end + 1..].trim_start_matches(' '))),
            None => (inside.trim_end(), None),
        };
        let line_ends = content.matches('\n').count() as u64;
        self.rest = match after {
            Some(after) if after.is_empty() || after.starts_with([self.delimiter, '\n']) => after,
            // Left open on the last line, the quote swallows nothing.
            None if line_ends == 0 => "",
            Some(_) if line_ends == 0 => return None,
            _ => {
                self.unclosed_quote.get_or_insert(Place::Line(self.line));
                return None;
            }
        };
        self.line += line_ends;
        Some(content.replace("\"\"", "\""))
    }
}

/// The offset of the first quote that is not doubled.
fn closing_quote(text: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + text[from..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        while !self.rest.is_empty() {
            let row = self.row();
            if row.filled().next().is_some() {
                return Some(row);
            }
        }
        None
    }
}
