//! What a check works on: its requirements, read, framed and selected.

use itertools::Itertools;
use reqclash_core::{Glossary, Reading, Selection, Skipped, Specification};

use crate::{Error, ErrorKind};

pub(crate) struct Subject {
    /// With the requirements that a filter leaves out, since their children inherit from them.
    pub specification: Specification,
    /// Sets of requirements that may be compared.
    pub groups: Vec<Vec<usize>>,
    pub skipped: Vec<Skipped>,
    pub notices: Vec<String>,
}

impl Subject {
    pub(super) fn new(reading: Reading, selection: &Selection, glossary: &Glossary) -> Result<Self, Error> {
        let Reading { requirements, mut skipped, notices } = reading;
        if requirements.is_empty() {
            return Err(ErrorKind::Input.because("there is no requirement to check"));
        }
        let groups = selection.groups(&requirements).map_err(|error| ErrorKind::Settings.because(error))?;
        skipped.extend(requirements.iter().filter_map(|it| {
            let reason = format!("{} does not pass the filter {}", it.id, selection.objection(it)?);
            Some(Skipped { location: it.location.clone(), reason })
        }));
        Ok(Self { specification: Specification::new(requirements, glossary), groups, skipped, notices })
    }

    /// The requirements of every group, in the order of the files.
    pub(crate) fn selected(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().kmerge().dedup().copied()
    }
}
