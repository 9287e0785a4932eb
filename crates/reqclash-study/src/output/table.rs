//! One model of a table, for a CSV file and for the report.

use std::io::{self, Write};

use crate::cost::Cost;

/// A value, and how it is meant to be read. A number that is unknown is an empty cell, never zero.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Text(String),
    Count(usize),
    /// From 0 to 1.
    Score(Option<f64>),
    /// A share of a whole.
    Share(Option<f64>),
    /// Of any size.
    Amount(Option<f64>),
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn maybe(text: Option<impl ToString>) -> Self {
        Self::Text(text.map(|it| it.to_string()).unwrap_or_default())
    }

    pub(super) fn flag(holds: bool) -> Self {
        Self::text(if holds { "yes" } else { "no" })
    }

    fn for_csv(&self) -> String {
        match self {
            // A spreadsheet would run it as a formula.
            Self::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Score(value) | Self::Share(value) | Self::Amount(value) => {
                value.map(|it| it.to_string()).unwrap_or_default()
            }
        }
    }
}

pub(super) struct Column {
    key: String,
    /// The heading in the report, which leaves out a column that has none.
    pub title: Option<&'static str>,
    pub cells: Vec<Cell>,
}

pub(super) struct Table {
    pub rows: usize,
    pub columns: Vec<Column>,
}

impl Table {
    pub(super) fn of<T: Copy>(rows: impl IntoIterator<Item = T>) -> Draft<T> {
        Draft { rows: rows.into_iter().collect(), columns: Vec::new() }
    }

    pub(super) fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(self.columns.iter().map(|column| &column.key))?;
        for row in 0..self.rows {
            writer.write_record(self.columns.iter().map(|column| column.cells[row].for_csv()))?;
        }
        writer.flush()
    }
}

/// A table that is gaining its columns.
pub(super) struct Draft<T> {
    rows: Vec<T>,
    columns: Vec<Column>,
}

impl<T: Copy> Draft<T> {
    /// A column of the file and of the report.
    pub(super) fn show(self, key: &str, title: &'static str, cell: impl Fn(T) -> Cell) -> Self {
        self.column(key.to_owned(), Some(title), cell)
    }

    /// A column of the file alone.
    pub(super) fn keep(self, key: &str, cell: impl Fn(T) -> Cell) -> Self {
        self.column(key.to_owned(), None, cell)
    }

    /// The columns of a cost, with titles for those of its seconds, kWh and kgCO₂e that the report shows.
    pub(super) fn cost(
        self,
        key: &str,
        [seconds, kwh, kg_co2e]: [Option<&'static str>; 3],
        cost: impl Fn(T) -> Option<Cost>,
    ) -> Self {
        self.column(format!("{key}_seconds"), seconds, |row| Cell::Amount(cost(row).map(|it| it.seconds)))
            .column(format!("{key}_cpu_seconds"), None, |row| {
                Cell::Amount(cost(row).map(|it| it.cpu_seconds))
            })
            .column(format!("{key}_kwh"), kwh, |row| Cell::Amount(cost(row).and_then(|it| it.kwh)))
            .column(format!("{key}_kg_co2e"), kg_co2e, |row| {
                Cell::Amount(cost(row).and_then(|it| it.kg_co2e))
            })
            .column(format!("{key}_method"), None, |row| Cell::maybe(cost(row).map(|it| it.method.name())))
    }

    pub(super) fn done(self) -> Table {
        Table { rows: self.rows.len(), columns: self.columns }
    }

    fn column(mut self, key: String, title: Option<&'static str>, cell: impl Fn(T) -> Cell) -> Self {
        self.columns.push(Column { key, title, cells: self.rows.iter().copied().map(cell).collect() });
        self
    }
}
