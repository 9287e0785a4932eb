//! What a check reads from its files: each requirement with its frame, and what was skipped.

use std::collections::BTreeMap;

use itertools::Itertools;
use reqclash_core::frame::{self, Span};
use reqclash_core::lexicon::Stem;
use reqclash_core::spec::{RequirementId, Requirements};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::loaded::LoadedSpecification;
use crate::{Modality, Notice, Role, SCHEMA, Trigger};

/// The requirements that were read from some files, and a list of what was skipped.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// The requirements, in the order of the files.
    pub requirements: Vec<Requirement>,
    /// What was skipped, in the order of the files, followed by the requirements that a filter left out.
    pub skipped: Vec<Skipped>,
    /// Those of the skipped that may hold requirements and could not be read. They make a check incomplete.
    pub unread: Vec<Skipped>,
    /// Warnings about the files, such as that one is not in English.
    pub notices: Vec<Notice>,
}

/// One requirement, with its frame.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The file's own id, or one made from the text. Unique within its source.
    pub id: String,
    /// The text as it was written.
    pub text: String,
    /// The file, as it was named.
    pub source: String,
    /// The file and the place in it.
    pub location: String,
    /// Its title, if the file gives one.
    pub title: Option<String>,
    /// The heading of the section that contains it.
    pub section: Option<String>,
    /// The id of the requirement that it refines.
    pub parent: Option<String>,
    /// Its other columns or fields, each with its values.
    pub attributes: BTreeMap<String, Vec<String>>,
    /// One clause for each action that it requires.
    pub clauses: Vec<Clause>,
    /// Its links in the knowledge graph.
    pub entities: Vec<Entity>,
}

/// One action, with its actor, objects and conditions. Active and passive give the same clause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clause {
    /// The conditions under which the clause applies.
    pub conditions: Vec<Condition>,
    /// Who or what performs the action.
    pub actor: Option<String>,
    /// How binding the clause is.
    pub modality: Modality,
    /// Whether the clause requires only that the action is possible, as in "shall be able to".
    pub ability: bool,
    /// Whether the action is forbidden, by a "not" or by a verb such as "prevent".
    pub negated: bool,
    /// The verb.
    pub action: Option<String>,
    /// What is acted on.
    pub objects: Vec<String>,
    /// Phrases that say how, where, or to which value the action is done.
    pub attributes: Vec<String>,
    /// The limits on the action, with any negation applied.
    pub quantities: Vec<Quantity>,
}

/// One simple condition. "If A and B" is two of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// The text of the condition.
    pub text: String,
    /// How the condition relates to the clause.
    pub trigger: Trigger,
    /// Whether the condition is negated, as with "unless" or "if not".
    pub negated: bool,
    /// Whether the condition is joined to others by "or", so that any one of them is enough.
    pub alternative: bool,
    /// Its limits, with any negation applied.
    pub quantities: Vec<Quantity>,
}

/// A number or a limit, as the range of values that it allows, in the base unit of its dimension.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quantity {
    /// The text of the quantity.
    pub text: String,
    /// What it measures: `time`, `length/time`, `count`. A frequency is a `period`.
    pub dimension: String,
    /// The lower end, if there is one.
    pub min: Option<f64>,
    /// The upper end, if there is one.
    pub max: Option<f64>,
}

/// A node of the knowledge graph, and its role in one requirement.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Entity {
    /// The entity's name, which is the same in every requirement that has this word in any inflection.
    pub name: String,
    /// Its role in this requirement.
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
    /// The whole text that was left out. It is empty for a whole file.
    pub text: String,
}

impl Skipped {
    pub(crate) fn new(it: &reqclash_core::spec::Skipped) -> Self {
        Self { location: it.location.clone(), reason: it.reason.clone(), text: it.text.clone() }
    }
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
            skipped: loaded.skipped.iter().map(Skipped::new).collect(),
            unread: loaded.unread().map(Skipped::new).collect(),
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

impl Clause {
    fn new(clause: &frame::Clause, text: &str) -> Self {
        let words = |span: &Span| span.quote(text);
        let quantity = |it: &frame::Quantity| {
            let [min, max] = [it.interval.low, it.interval.high]
                .map(|end| Some(end.value).filter(|value| value.is_finite()));
            Quantity { text: words(&it.span), dimension: it.dimension.to_string(), min, max }
        };
        let condition = |it: &frame::Condition| Condition {
            text: words(&it.span),
            trigger: it.trigger,
            negated: it.negated,
            alternative: it.is_alternative,
            quantities: it.quantities.iter().map(quantity).collect(),
        };
        Self {
            conditions: clause.conditions.iter().map(condition).collect(),
            actor: clause.actor.as_ref().map(words),
            modality: clause.modality,
            ability: clause.is_ability,
            negated: clause.negated,
            action: clause.action.as_ref().map(words),
            objects: clause.objects.iter().map(words).collect(),
            attributes: clause.attributes.iter().map(words).collect(),
            quantities: clause.quantities.iter().map(quantity).collect(),
        }
    }
}
