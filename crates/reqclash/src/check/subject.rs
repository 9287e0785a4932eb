//! What a check works on: its requirements, read, framed and selected.

use itertools::Itertools;
use reqclash_core::{Glossary, Reading, Requirement, Selection, Skipped, Specification, is_named};

use crate::{Error, ErrorKind, Notice};

pub(crate) struct Subject {
    /// With the requirements that a filter leaves out, since their children inherit from them.
    pub specification: Specification,
    /// Sets of requirements that may be compared.
    pub groups: Vec<Vec<usize>>,
    pub skipped: Vec<Skipped>,
    pub notices: Vec<Notice>,
    /// Each file that gave requirements, with its SHA-256.
    pub hashes: Vec<(String, String)>,
    /// The group whose statements the specification holds.
    current: Option<usize>,
}

impl Subject {
    /// A `draft` becomes the first requirement, and is in every group.
    pub(super) fn new(
        reading: Reading,
        draft: Option<&str>,
        selection: &Selection,
        glossary: &Glossary,
    ) -> Result<Self, Error> {
        let Reading { mut requirements, mut skipped, notices, hashes } = reading;
        if requirements.is_empty() {
            return Err(ErrorKind::Input.because("there is no requirement to check"));
        }
        let mut groups =
            selection.groups(&requirements).map_err(|error| ErrorKind::Settings.because(error))?;
        skipped.extend(requirements.iter().filter_map(|it| {
            let reason = format!("{} does not pass the filter {}", it.id, selection.objection(it)?);
            Some(Skipped { location: it.location.clone(), reason })
        }));
        if let Some(text) = draft {
            requirements.insert(0, Requirement::new("draft", text.trim()));
            for group in &mut groups {
                *group = [0].into_iter().chain(group.iter().map(|at| at + 1)).collect();
            }
        }
        Ok(Self {
            specification: Specification::unselected(requirements, glossary),
            groups,
            skipped,
            notices: notices.into_iter().map(Notice::about_input).collect(),
            hashes,
            current: None,
        })
    }

    /// Turns retrieval and judging to one group.
    pub(super) fn select(&mut self, group: usize) {
        if self.current.replace(group) != Some(group) {
            self.specification.select(&self.groups[group]);
        }
    }

    pub(crate) fn possible_pairs(&self) -> u64 {
        let count = self.selected().count() as u64;
        count * (count - 1) / 2
    }

    /// A group that holds all of these requirements.
    pub(crate) fn group_of(&self, requirements: &[usize]) -> Option<usize> {
        self.groups.iter().position(|group| requirements.iter().all(|at| group.binary_search(at).is_ok()))
    }

    /// The requirement that `id` or `file#id` names.
    pub(crate) fn find(&self, name: &str) -> Result<usize, Error> {
        let requirements = self.specification.requirements();
        let is_named = |it: &&Requirement| is_named(name, &it.source, &it.id);
        match requirements.iter().positions(|it| is_named(&it)).collect_vec()[..] {
            [only] => Ok(only),
            [] => Err(ErrorKind::Input
                .because(format!("no requirement has the id {name:?}; `reqclash read` lists them"))),
            _ => {
                let names = requirements
                    .iter()
                    .filter(is_named)
                    .map(|it| format!("{}#{}", it.source, it.id))
                    .join(" or ");
                Err(ErrorKind::Input.because(format!("several files have the id {name:?}; write {names}")))
            }
        }
    }

    /// The requirements of every group, in the order of the files.
    pub(crate) fn selected(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().kmerge().dedup().copied()
    }
}
