//! The requirements of a check, after they have been read, framed and selected.

use std::sync::Arc;

use itertools::Itertools;
use reqclash_core::judge::{MAX_WORDS, has_overlong_clause};
use reqclash_core::spec::{
    Glossary, Group, Reading, Requirement, RequirementId, Requirements, Selection, SkipKind, Skipped,
    Specification, is_named,
};

use crate::{Error, ErrorKind, Notice};

/// The requirement that holds the user's draft sentence, if there is one.
pub(crate) const DRAFT: RequirementId = RequirementId::new(0);

pub(crate) struct LoadedSpecification {
    /// This includes the requirements that a filter leaves out, since their children inherit from them.
    pub requirements: Arc<Requirements>,
    pub groups: Vec<Group>,
    pub skipped: Vec<Skipped>,
    pub notices: Vec<Notice>,
    /// Each file that gave requirements, with its SHA-256.
    pub hashes: Vec<(String, String)>,
}

impl LoadedSpecification {
    /// A `draft` becomes the first requirement, and is in every group that has one side.
    pub(crate) fn new(
        reading: Reading,
        draft: Option<&str>,
        selection: &Selection,
        glossary: &Glossary,
    ) -> Result<Self, Error> {
        let Reading { mut requirements, mut skipped, notices, hashes } = reading;
        if requirements.is_empty() {
            return Err(ErrorKind::Input.because("there is no requirement to check"));
        }
        let mut groups = selection
            .groups(&requirements)
            .map_err(|error| ErrorKind::Settings.because(error.to_string()))?;
        skipped.extend(requirements.iter().filter_map(|it| {
            let reason = format!("{} does not pass the filter {}", it.id, selection.failed_filter(it)?);
            Some(Skipped::of_requirement(it, reason, SkipKind::NoRequirement))
        }));
        if let Some(text) = draft {
            requirements.insert(0, Requirement::new("draft", text.trim()));
            let with_draft = |group: &Group| match group {
                Group::Whole(all) => {
                    let moved = all.iter().map(|it| RequirementId::new(it.index() + 1));
                    Some(Group::Whole([DRAFT].into_iter().chain(moved).collect()))
                }
                Group::Across(_) => None,
            };
            groups = groups.iter().filter_map(with_draft).collect();
        }
        let mut loaded = Self {
            requirements: Arc::new(Requirements::new(requirements, glossary)),
            groups,
            skipped,
            notices: notices.into_iter().map(Notice::about_input).collect(),
            hashes,
        };
        for at in
            loaded.selected().filter(|&at| has_overlong_clause(loaded.requirements.frame(at))).collect_vec()
        {
            let it = &loaded.requirements[at];
            let reason = format!(
                "a clause of {} has more than the limit of {MAX_WORDS} words, and its end is not compared; split it",
                it.id
            );
            loaded.notices.push(Notice::about_input(format!("{}: {reason}", it.location).into()));
            loaded.skipped.push(Skipped::of_requirement(it, reason, SkipKind::Unread));
        }
        Ok(loaded)
    }

    /// What may hold requirements and could not be read.
    pub(crate) fn unread(&self) -> impl Iterator<Item = &Skipped> {
        self.skipped.iter().filter(|it| it.kind.is_unread())
    }

    /// The statements of one group.
    pub(crate) fn specification(&self, group: usize) -> Specification {
        Specification::of_group(&self.requirements, &self.groups[group])
    }

    pub(crate) fn possible_pairs(&self) -> u64 {
        let count = self.selected().count() as u64;
        count * (count - 1) / 2
    }

    /// The first group that compares these requirements.
    pub(crate) fn group_of(&self, requirements: &[RequirementId]) -> Option<usize> {
        self.groups.iter().position(|group| group.compares(requirements))
    }

    /// The requirement that `id` or `file#id` names.
    pub(crate) fn find(&self, name: &str) -> Result<RequirementId, Error> {
        let named =
            self.requirements.iter().filter(|(_, it)| is_named(name, &it.source, &it.id)).collect_vec();
        match named[..] {
            [(only, _)] => Ok(only),
            [] => Err(ErrorKind::Input
                .because(format!("no requirement has the id {name:?}; `reqclash read` lists them"))),
            _ => {
                let names = named.iter().map(|(_, it)| format!("{}#{}", it.source, it.id)).join(" or ");
                Err(ErrorKind::Input.because(format!("several files have the id {name:?}; write {names}")))
            }
        }
    }

    /// The requirements of every group, in the order of the files.
    pub(crate) fn selected(&self) -> impl Iterator<Item = RequirementId> {
        self.groups.iter().flat_map(Group::sides).kmerge().dedup().copied()
    }
}
