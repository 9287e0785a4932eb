//! The requirements of a check, after they have been read, framed and selected.

use std::sync::Arc;

use itertools::Itertools;
use reqclash_core::judge::{MAX_WORDS, has_overlong_clause};
use reqclash_core::spec::{
    Glossary, Group, Party, Reading, Requirement, RequirementId, Requirements, Selection, SkipKind, Skipped,
    Specification, is_named,
};

use crate::{Error, ErrorKind, Notice};

/// The requirement that holds the user's draft sentence, if there is one.
pub(crate) const DRAFT: RequirementId = RequirementId::new(0);

pub(crate) const DRAFT_ID: &str = "draft";

/// A sentence to try.
#[derive(Clone, Copy)]
pub(crate) struct Draft<'a> {
    pub text: &'a str,
    /// The name of the requirement whose place it takes.
    pub replaces: Option<&'a str>,
}

pub(crate) struct LoadedSpecification {
    /// This includes the requirements that a filter leaves out, since their children inherit from them.
    pub requirements: Arc<Requirements>,
    pub groups: Vec<Group>,
    /// Whether a finding needs a member of each party.
    pub has_two_parties: bool,
    pub skipped: Vec<Skipped>,
    pub notices: Vec<Notice>,
    /// Each file that gave requirements, with its SHA-256.
    pub hashes: Vec<(String, String)>,
}

impl LoadedSpecification {
    pub(crate) fn new(
        reading: Reading,
        draft: Option<Draft<'_>>,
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
        if let Some(draft) = draft {
            groups = draft.insert(&mut requirements, &groups)?;
        }
        let mut loaded = Self {
            requirements: Arc::new(Requirements::new(requirements, glossary)),
            groups,
            has_two_parties: false,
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

    /// Compares only their requirements with ours.
    pub(crate) fn between_parties(self) -> Self {
        let groups = self.groups.iter().flat_map(|it| it.between_parties(&self.requirements)).collect();
        Self { groups, has_two_parties: true, ..self }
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
        if self.has_two_parties {
            return [Party::Theirs, Party::Ours].map(|it| self.of_party(it).count() as u64).iter().product();
        }
        let count = self.selected().count() as u64;
        count * (count - 1) / 2
    }

    /// The first group that compares these requirements.
    pub(crate) fn group_of(&self, requirements: &[RequirementId]) -> Option<usize> {
        self.groups.iter().position(|group| group.compares(requirements))
    }

    /// The requirement that `id` or `file#id` names.
    pub(crate) fn find(&self, name: &str) -> Result<RequirementId, Error> {
        find(self.requirements.iter().map(|(_, it)| it), name)
    }

    /// The selected requirements of one party.
    pub(crate) fn of_party(&self, party: Party) -> impl Iterator<Item = RequirementId> {
        self.selected().filter(move |&it| self.requirements[it].party == Some(party))
    }

    /// The requirements of every group, in the order of the files.
    pub(crate) fn selected(&self) -> impl Iterator<Item = RequirementId> {
        self.groups.iter().flat_map(Group::sides).kmerge().dedup().copied()
    }
}

impl Draft<'_> {
    /// Makes the draft the first requirement, and renumbers the groups. It has the context and the groups of the
    /// requirement that it replaces. If that gives it no group, it is in every group that has one side.
    fn insert(self, requirements: &mut Vec<Requirement>, groups: &[Group]) -> Result<Vec<Group>, Error> {
        let mut draft = Requirement::new(DRAFT_ID, self.text.trim());
        let replaced = self.replaces.map(|name| find(requirements.iter(), name)).transpose()?;
        if let Some(at) = replaced {
            let old = requirements.remove(at.index());
            for child in requirements.iter_mut().filter(|it| it.parent.as_ref() == Some(&old.id)) {
                if *child.parent_source.as_ref().unwrap_or(&child.source) == old.source {
                    child.parent = Some(draft.id.clone());
                }
            }
            draft = Requirement { id: draft.id, text: draft.text, ..old };
        }
        requirements.insert(0, draft);

        let renumbered = |side: &Vec<RequirementId>| {
            let moved = side.iter().map(|&it| match replaced {
                Some(replaced) if it == replaced => DRAFT,
                Some(replaced) if it > replaced => it,
                _ => RequirementId::new(it.index() + 1),
            });
            moved.sorted().collect_vec()
        };
        let has_group = groups.iter().flat_map(Group::sides).flatten().any(|&it| Some(it) == replaced);
        let group = |group: &Group| match group {
            Group::Whole(all) if has_group => Some(Group::Whole(renumbered(all))),
            Group::Whole(all) => Some(Group::Whole([vec![DRAFT], renumbered(all)].concat())),
            Group::Across(sides) | Group::Documents(sides) => {
                has_group.then(|| Group::Across(sides.each_ref().map(renumbered)))
            }
        };
        Ok(groups.iter().filter_map(group).collect())
    }
}

fn find<'r>(all: impl Iterator<Item = &'r Requirement>, name: &str) -> Result<RequirementId, Error> {
    let named = all.enumerate().filter(|(_, it)| is_named(name, &it.source, &it.id)).collect_vec();
    match named[..] {
        [(only, _)] => Ok(RequirementId::new(only)),
        [] => Err(ErrorKind::Input
            .because(format!("no requirement has the id {name:?}; `reqclash read` lists them"))),
        _ => {
            let names = named.iter().map(|(_, it)| format!("{}#{}", it.source, it.id)).join(" or ");
            Err(ErrorKind::Input.because(format!("several files have the id {name:?}; write {names}")))
        }
    }
}
