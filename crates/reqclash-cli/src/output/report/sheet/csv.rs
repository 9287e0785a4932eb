//! The sheet as CSV. The facts about the run follow the findings, in rows with the status `run`.

use std::io::{self, Write};

use super::{COLUMNS, Cell, joined, position, rows};
use crate::output::report::ReportView;
use crate::output::text::marking::safe_text;

pub(in crate::output::report) fn write(out: &mut dyn Write, view: &ReportView<'_>) -> io::Result<()> {
    // Without a byte order mark, Excel assumes a local encoding.
    write!(out, "\u{feff}")?;
    let mut table = csv::Writer::from_writer(out);
    table.write_record(COLUMNS.map(|(name, _)| name)).map_err(io_error)?;
    for row in rows(view.report) {
        table.write_record(row.map(field)).map_err(io_error)?;
    }
    for (label, value) in view.facts_and_lists() {
        let (fact, mut row) = (safe_text(&format!("{label}: {value}")), [""; COLUMNS.len()]);
        (row[position("Status")], row[position("Reason")]) = ("run", &fact);
        table.write_record(row).map_err(io_error)?;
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

/// Removes the apostrophe that keeps a spreadsheet from evaluating a field as a formula.
pub(super) fn unescape_formula(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| is_formula(rest)).unwrap_or(field)
}

/// Apostrophes before a formula count too, so that one of the user's own is not taken for the escape.
fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// Keeps the kind of the error, so that a closed pipe is still recognised.
fn io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
