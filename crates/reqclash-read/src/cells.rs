//! Reads the cells of a table that holds something other than requirements, such as a sheet of decisions.

use std::iter;
use std::path::Path;

use crate::formats::{delimited, workbook};
use crate::table::Row;
use crate::text::decode;
use crate::{Error, Problem, load};

/// A row under a header.
#[derive(Debug)]
pub struct Cells {
    /// Where a person would look, in words: `line 4`, `row 4 of "Findings"`.
    pub place: String,
    cells: Vec<(String, String)>,
}

impl Cells {
    /// The trimmed cell under this name, in any case. Empty if there is none.
    pub fn get(&self, column: &str) -> &str {
        let cell = self.cells.iter().find(|(name, _)| name.eq_ignore_ascii_case(column));
        cell.map_or("", |(_, cell)| cell)
    }

    /// The names of the columns whose cells are not blank. One without a name is called by its number.
    pub fn filled_columns(&self) -> impl Iterator<Item = String> {
        let filled = self.cells.iter().zip(1..).filter(|((_, cell), _)| !cell.is_empty());
        filled.map(
            |((name, _), number)| if name.is_empty() { format!("column {number}") } else { name.clone() },
        )
    }
}

/// The rows of a CSV file or a workbook under each header that names all of `columns`.
/// `None` if there is no such header.
///
/// # Errors
///
/// When the file cannot be read. See [`Problem`].
pub fn read_cells(path: &Path, columns: &'static [&str]) -> Result<Option<Vec<Cells>>, Error> {
    let parse = move |bytes: &[u8]| {
        let tables = tables(bytes, columns)?;
        Ok(tables.iter().filter_map(|rows| under_header(rows, columns)).reduce(|mut all, more| {
            all.extend(more);
            all
        }))
    };
    load::parse_file(path, parse).map_err(|problem| Error { path: path.to_owned(), problem })
}

fn tables(bytes: &[u8], columns: &[&str]) -> Result<Vec<Vec<Row>>, Problem> {
    if workbook::is_container(bytes) {
        return workbook::rows(bytes);
    }
    Ok(vec![delimited::with_header(&decode::text(bytes)?, |row| row.names_all(columns))?])
}

fn under_header(rows: &[Row], columns: &[&str]) -> Option<Vec<Cells>> {
    let at = rows.iter().position(|row| row.names_all(columns))?;
    let trimmed = |row: &Row| row.cells.iter().map(|cell| cell.trim().to_owned()).collect::<Vec<_>>();
    let cells = |row: &Row| Cells {
        place: row.place.in_words(),
        cells: trimmed(&rows[at]).into_iter().chain(iter::repeat(String::new())).zip(trimmed(row)).collect(),
    };
    Some(rows[at + 1..].iter().map(cells).collect())
}
