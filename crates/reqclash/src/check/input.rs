//! The settings that say what is read.

use reqclash_core::Filter;

use super::Check;
use crate::Rows;

/// Input.
impl Check {
    /// The column that holds the ids, by name or by number from 1. By default it is found by itself.
    pub fn id_column(mut self, column: impl Into<String>) -> Self {
        self.reading.id_column = Some(column.into());
        self
    }

    /// The column that holds the texts, by name or by number from 1. By default it is found by itself.
    pub fn text_column(mut self, column: impl Into<String>) -> Self {
        self.reading.text_column = Some(column.into());
        self
    }

    /// Reads this sheet of each workbook, by name or by number from 1. Each call adds one.
    /// By default every sheet that holds requirements is read.
    pub fn sheet(mut self, sheet: impl Into<String>) -> Self {
        self.reading.sheets.push(sheet.into());
        self
    }

    /// What the rows of a table are.
    pub fn rows(mut self, rows: Rows) -> Self {
        self.reading.rows = rows;
        self
    }

    /// Passes over the files that match a pattern in the syntax of `.gitignore`. Each call adds one.
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.reading.exclude.push(pattern.into());
        self
    }

    /// Checks only the requirements that have this value in a column or attribute, in any case.
    /// Several values for one attribute are alternatives.
    #[doc(alias = "where")]
    pub fn having(self, attribute: impl Into<String>, value: impl Into<String>) -> Self {
        self.filter(Filter { name: attribute.into(), value: value.into(), is_wanted: true })
    }

    /// Leaves out the requirements that have this value in a column or attribute, in any case.
    pub fn not_having(self, attribute: impl Into<String>, value: impl Into<String>) -> Self {
        self.filter(Filter { name: attribute.into(), value: value.into(), is_wanted: false })
    }

    /// Compares two requirements only if they share a value of this column or attribute.
    /// One without a value, or with "all", "common" or "*", belongs to every group.
    pub fn group_by(mut self, attribute: impl Into<String>) -> Self {
        self.selection.group_by = Some(attribute.into());
        self
    }

    fn filter(mut self, filter: Filter) -> Self {
        self.selection.filters.push(filter);
        self
    }
}
