//! What a check sees in its files.

use std::collections::BTreeMap;

use itertools::Itertools;
use reqclash_core::lexicon::Stem;
use reqclash_core::spec::{RequirementId, Requirements};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::loaded::LoadedSpecification;
use crate::{Clause, Notice, Role, SCHEMA};

/// The requirements of some files, and an account of the rest.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// In the order of the files.
    pub requirements: Vec<Requirement>,
    /// In the order of the files, and then what a filter left out.
    pub skipped: Vec<Skipped>,
    /// What to know about how the files were read, such as that one is not in English.
    pub notices: Vec<Notice>,
}

/// One requirement, with its frame.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The file's own id, or one made from the text. Unique within its source.
    pub id: String,
    /// As written.
    pub text: String,
    /// The file, as it was named.
    pub source: String,
    /// The file and the place in it.
    pub location: String,
    /// A short name.
    pub title: Option<String>,
    /// The heading that it stands under.
    pub section: Option<String>,
    /// The id of the requirement that it refines.
    pub parent: Option<String>,
    /// Its other columns or fields, each with its values.
    pub attributes: BTreeMap<String, Vec<String>>,
    /// One for each thing that it demands.
    pub clauses: Vec<Clause>,
    /// Its links in the knowledge graph.
    pub entities: Vec<Entity>,
}

/// A node of the knowledge graph, and what it is to one requirement.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Entity {
    /// The same in every requirement that has this word, in any inflection.
    pub name: String,
    /// Its part in this requirement.
    pub role: Role,
}

/// A file, row or sentence that is not checked.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The file and the place in it.
    pub location: String,
    /// Why it was left out.
    pub reason: String,
}

impl Reading {
    pub(crate) fn new(loaded: LoadedSpecification) -> Self {
        let names = loaded.requirements.entity_names(loaded.requirements.ids());
        Self {
            schema: SCHEMA,
            requirements: loaded
                .selected()
                .map(|at| Requirement::new(&loaded.requirements, at, &names))
                .collect(),
            skipped: loaded
                .skipped
                .into_iter()
                .map(|it| Skipped { location: it.location, reason: it.reason })
                .collect(),
            notices: loaded.notices,
        }
    }
}

impl Requirement {
    pub(crate) fn new(all: &Requirements, at: RequirementId, names: &FxHashMap<Stem, &str>) -> Self {
        let (it, frame) = (&all[at], all.frame(at));
        let entities = frame.terms.iter().filter(|term| term.is_entity());
        Self {
            id: it.id.clone(),
            text: it.text.clone(),
            source: it.source.to_string(),
            location: it.location.clone(),
            title: it.title.clone(),
            section: it.section.clone(),
            parent: it.parent.clone(),
            attributes: it.attributes.iter().cloned().into_group_map().into_iter().collect(),
            clauses: frame.clauses.iter().map(|clause| Clause::new(clause, &it.text)).collect(),
            entities: entities
                .map(|term| Entity { name: names[&term.stem].to_owned(), role: term.role })
                .unique()
                .collect(),
        }
    }
}
