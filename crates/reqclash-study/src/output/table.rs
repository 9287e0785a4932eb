//! A table that can be written as CSV or shown in the report.

use std::io::{self, Write};

use crate::classification::Interval;
use crate::cost::Cost;

/// A value, with a variant for each way to format it. An unknown number is an empty cell, never zero.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Text(String),
    Count(usize),
    /// A score from 0 to 1.
    Score(Option<f64>),
    /// A share of a whole, which the report shows as a percentage.
    Share(Option<f64>),
    /// A number of any magnitude.
    Amount(Option<f64>),
    /// A number with its 95% interval, whose ends have columns of their own in a CSV file.
    Estimate(Box<Cell>, Interval),
}

impl Cell {
    pub(super) fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub(super) fn optional(text: Option<impl ToString>) -> Self {
        Self::Text(text.map(|it| it.to_string()).unwrap_or_default())
    }

    pub(super) fn flag(holds: bool) -> Self {
        Self::text(if holds { "yes" } else { "no" })
    }

    pub(super) fn within(self, interval: Option<Interval>) -> Self {
        match interval {
            Some(interval) => Self::Estimate(Box::new(self), interval),
            None => self,
        }
    }

    fn for_csv(&self) -> String {
        match self {
            // The apostrophe keeps a spreadsheet from running the text as a formula.
            Self::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}"),
            Self::Text(text) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::Estimate(value, _) => value.for_csv(),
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
    pub(super) fn of<T: Copy>(rows: impl IntoIterator<Item = T>) -> TableBuilder<T> {
        TableBuilder { rows: rows.into_iter().collect(), columns: Vec::new() }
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

/// Builds a table column by column.
pub(super) struct TableBuilder<T> {
    rows: Vec<T>,
    columns: Vec<Column>,
}

impl<T: Copy> TableBuilder<T> {
    /// Adds a column to both the CSV file and the report.
    pub(super) fn column(self, key: &str, title: &'static str, cell: impl Fn(T) -> Cell) -> Self {
        self.push(key.to_owned(), Some(title), cell)
    }

    /// Adds a column to the CSV file only.
    pub(super) fn csv_column(self, key: &str, cell: impl Fn(T) -> Cell) -> Self {
        self.push(key.to_owned(), None, cell)
    }

    /// Adds the five columns of a cost. The report shows those of seconds, kWh and kgCO₂e that are given a
    /// title.
    pub(super) fn cost(
        self,
        key: &str,
        [seconds, kwh, kg_co2e]: [Option<&'static str>; 3],
        cost: impl Fn(T) -> Option<Cost>,
    ) -> Self {
        self.push(format!("{key}_seconds"), seconds, |row| Cell::Amount(cost(row).map(|it| it.seconds)))
            .push(format!("{key}_cpu_seconds"), None, |row| Cell::Amount(cost(row).map(|it| it.cpu_seconds)))
            .push(format!("{key}_kwh"), kwh, |row| Cell::Amount(cost(row).and_then(|it| it.kwh)))
            .push(format!("{key}_kg_co2e"), kg_co2e, |row| Cell::Amount(cost(row).and_then(|it| it.kg_co2e)))
            .push(format!("{key}_method"), None, |row| Cell::optional(cost(row).map(|it| it.method.name())))
    }

    /// Adds the two ends of an interval to the CSV file.
    pub(super) fn interval(self, key: &str, interval: impl Fn(T) -> Option<Interval>) -> Self {
        self.push(format!("{key}_low"), None, |row| Cell::Amount(interval(row).map(|[low, _]| low))).push(
            format!("{key}_high"),
            None,
            |row| Cell::Amount(interval(row).map(|[_, high]| high)),
        )
    }

    pub(super) fn build(self) -> Table {
        Table { rows: self.rows.len(), columns: self.columns }
    }

    fn push(mut self, key: String, title: Option<&'static str>, cell: impl Fn(T) -> Cell) -> Self {
        self.columns.push(Column { key, title, cells: self.rows.iter().copied().map(cell).collect() });
        self
    }
}
