//! A table whose cells cannot have been split by mistake: a sheet of a workbook, or a list of objects.

use std::collections::HashMap;

use super::header::{Header, is_chosen};
use super::names::{self, Role};
use super::{Row, body};
use crate::draft::Draft;
use crate::wording::is_requirement;
use crate::{Options, Place, Problem, id};

/// This many numbered requirements show a specification, however much explanation surrounds them.
const CONVINCING: usize = 3;

pub(crate) struct Grid {
    /// The name of the sheet or the list.
    pub(crate) name: String,
    /// Where it starts.
    pub(crate) place: Place,
    /// No row is blank.
    pub(crate) rows: Vec<Row>,
    /// Whether the first row is known to hold the columns' names.
    pub(crate) has_header: bool,
    pub(crate) marks: Marks,
}

/// By the index of the row and of the column.
pub(crate) type Marks = HashMap<(usize, usize), Mark>;

/// What a cell's text does not show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// It repeats the cell above, with which it is merged.
    Merged,
    /// It is a formula whose result the file does not hold.
    Uncomputed,
}

impl Grid {
    pub(super) fn read(&self, options: &Options) -> Result<Draft, Problem> {
        body::read(&self.header(options), None, &self.marks, options)
    }

    pub(super) fn column_names(&self, options: &Options) -> Vec<String> {
        self.header(options).row.iter().flat_map(|row| row.filled()).map(names::squeezed).collect()
    }

    /// Whether its header or its sentences show requirements, whatever else may be wrong with it.
    pub(super) fn shows_requirements(&self, options: &Options) -> bool {
        let Header { row: header, body, .. } = self.header(options);
        let names = || header.into_iter().flat_map(Row::filled);
        let has = |roles: &[Role]| names().filter_map(names::role).any(|role| roles.contains(&role));
        let names_requirement = |name| {
            is_chosen(name, options)
                || (names::role(name) == Some(Role::Text) && names::squeezed(name).starts_with("req"))
        };
        let normative: Vec<_> = body.iter().filter(|row| row.filled().any(is_requirement)).collect();
        let numbered = normative.iter().filter(|row| row.filled().any(id::is_id)).count();
        let is_mostly_normative = normative.len() * 2 >= body.len().max(1);

        names().any(names_requirement)
            || (has(&[Role::Id, Role::RequirementId]) && has(&[Role::Text, Role::Title]))
            || (is_mostly_normative && (normative.len() > 1 || numbered > 0 || has(&[Role::Text])))
            || numbered >= CONVINCING
    }

    fn header(&self, options: &Options) -> Header<'_> {
        match self.rows.split_first() {
            Some((row, body)) if self.has_header => {
                Header { above: &[], row: Some(row), is_guess: false, body }
            }
            _ => Header::find(&self.rows, options),
        }
    }
}
