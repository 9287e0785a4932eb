//! What a check sees in its files, in words and not in spans.

use std::collections::BTreeMap;

use itertools::Itertools;
use reqclash_core::{Span, Specification, Stem, frame};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::check::Subject;
use crate::{Modality, Role, SCHEMA, Trigger};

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
    pub notices: Vec<String>,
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

/// One action, with its actor, objects and conditions. Active and passive give the same clause.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Clause {
    /// When it applies.
    pub conditions: Vec<Condition>,
    /// Who acts.
    pub actor: Option<String>,
    /// How strongly it is meant.
    pub modality: Modality,
    /// Whether the action must be possible, as opposed to happen.
    pub ability: bool,
    /// Whether it is a ban, by a "not" or by a verb such as "prevent".
    pub negated: bool,
    /// The verb.
    pub action: Option<String>,
    /// What is acted on.
    pub objects: Vec<String>,
    /// How, where, or to which value.
    pub attributes: Vec<String>,
    /// The limits on the action, with any negation applied.
    pub quantities: Vec<Quantity>,
}

/// One simple condition. "If A and B" is two of them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Condition {
    /// Its words.
    pub text: String,
    /// How it bears on the clause.
    pub trigger: Trigger,
    /// Whether it asks for the absence of what it names: "unless", "if not".
    pub negated: bool,
    /// Whether it is one of several of which one is enough.
    pub alternative: bool,
    /// Its limits, with any negation applied.
    pub quantities: Vec<Quantity>,
}

/// A figure, as the values that it admits in its dimension's base unit.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quantity {
    /// Its words.
    pub text: String,
    /// What it measures: `time`, `length/time`, `count`. A frequency is a `period`.
    pub dimension: String,
    /// The lower end, if there is one.
    pub min: Option<f64>,
    /// The upper end, if there is one.
    pub max: Option<f64>,
}

impl Reading {
    pub(crate) fn new(subject: Subject) -> Self {
        let names = subject.specification.entity_names();
        Self {
            schema: SCHEMA,
            requirements: subject
                .selected()
                .map(|at| Requirement::new(&subject.specification, at, &names))
                .collect(),
            skipped: subject
                .skipped
                .into_iter()
                .map(|it| Skipped { location: it.location, reason: it.reason })
                .collect(),
            notices: subject.notices,
        }
    }
}

impl Requirement {
    pub(crate) fn new(specification: &Specification, at: usize, names: &FxHashMap<Stem, &str>) -> Self {
        let (it, frame) = (&specification.requirements()[at], &specification.frames()[at]);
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
