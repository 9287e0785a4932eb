//! The sheet as CSV. The facts about the run follow the findings, in rows with the status `run`.

use std::io::{self, Write};

use super::{COLUMNS, Cell, joined, position, rows};
use crate::report::marking::legible;
use crate::report::{View, provenance};

pub(in crate::report) fn write(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    // Without a byte order mark, Excel assumes a local encoding.
    write!(out, "\u{feff}")?;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS.map(|(name, _)| name)).map_err(cause)?;
    for row in rows(view.report) {
        table.write_record(row.map(field)).map_err(cause)?;
    }
    for (label, value) in provenance::facts(view) {
        let (fact, mut row) = (legible(&format!("{label}: {value}")), [""; COLUMNS.len()]);
        (row[position("Status")], row[position("Reason")]) = ("run", &fact);
        table.write_record(row).map_err(cause)?;
    }
    table.flush()
}

fn field(cell: Cell) -> String {
    match cell {
        Cell::Number(number) => number.to_string(),
        Cell::Text(runs) => match joined(&runs) {
            text if is_formula(&text) => format!("'{text}"),
            text => text,
        },
    }
}

/// A field without the apostrophe that kept it from being a formula.
pub(super) fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(field)
}

fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// Keeps the kind of the error, so that a closed pipe is still known for one.
fn cause(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
