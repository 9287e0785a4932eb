//! The part of the knowledge graph around a finding. The whole graph may be too large for a browser.

use std::collections::HashMap;

use itertools::Itertools;
use reqclash::{Entity, Finding, Requirement, Role, Side};
use reqclash_core::lexicon::Stem;
use serde::Serialize;

/// More would push the finding itself out of view.
const MAX_NEIGHBOURS: usize = 4;

pub(super) struct Graph {
    nodes: Vec<Node>,
    /// The nodes that name each entity, ascending.
    by_entity: HashMap<String, Vec<usize>>,
    /// The nodes of each finding's sides, by the finding's id.
    sides: HashMap<String, Vec<usize>>,
}

#[derive(Serialize)]
struct Node {
    id: String,
    text: String,
    entities: Vec<Entity>,
    phrases: Vec<Phrase>,
}

/// A part of a frame, as it is written.
#[derive(Serialize)]
struct Phrase {
    text: String,
    role: Role,
    /// The names of the entities in it.
    entities: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Neighbourhood<'g> {
    a: &'g Node,
    b: &'g Node,
    others: Vec<&'g Node>,
    /// The nearest first.
    neighbours: Vec<&'g Node>,
}

impl Graph {
    pub(super) fn new(requirements: Vec<Requirement>, findings: &[Finding]) -> Self {
        let places: HashMap<_, _> =
            requirements.iter().enumerate().map(|(at, it)| ((&it.source, &it.id), at)).collect();
        let place = |side: &Side| places.get(&(&side.source, &side.id)).copied();
        let of_finding = |it: &Finding| Some((it.id.clone(), it.sides().map(place).collect::<Option<_>>()?));
        let sides = findings.iter().filter_map(of_finding).collect();
        let nodes = requirements.into_iter().map(Node::new).collect_vec();
        let links =
            nodes.iter().enumerate().flat_map(|(at, it)| it.names().map(move |name| (name.clone(), at)));
        Self { by_entity: links.into_group_map(), nodes, sides }
    }

    pub(super) fn around(&self, finding: &str) -> Option<Neighbourhood<'_>> {
        let indices = self.sides.get(finding)?;
        let sides = indices.iter().map(|&at| &self.nodes[at]).collect_vec();
        // An entity is weighted by its rarity, since a common one links unrelated requirements.
        let links = sides.iter().flat_map(|side| side.names()).unique().flat_map(|name| {
            let nodes = &self.by_entity[name];
            nodes.iter().map(|&at| (at, 1.0 / nodes.len() as f64))
        });
        let scores = links.filter(|(at, _)| !indices.contains(at)).into_grouping_map().sum();
        let nearest =
            scores.into_iter().k_smallest_by(MAX_NEIGHBOURS, |x, y| y.1.total_cmp(&x.1).then(x.0.cmp(&y.0)));
        Some(Neighbourhood::new(&sides, nearest.map(|(at, _)| &self.nodes[at]).collect()))
    }
}

impl<'g> Neighbourhood<'g> {
    fn new(sides: &[&'g Node], neighbours: Vec<&'g Node>) -> Self {
        Self { a: sides[0], b: sides[1], others: sides[2..].to_vec(), neighbours }
    }
}

impl Node {
    fn new(Requirement { id, text, entities, clauses, .. }: Requirement) -> Self {
        let parts = clauses.into_iter().flat_map(|clause| {
            let parts = [
                (Role::Actor, Vec::from_iter(clause.actor)),
                (Role::Action, Vec::from_iter(clause.action)),
                (Role::Object, clause.objects),
                (Role::Attribute, clause.attributes),
                (Role::Attribute, clause.quantities.into_iter().map(|it| it.text).collect()),
                (Role::Condition, clause.conditions.into_iter().map(|it| it.text).collect()),
            ];
            parts.into_iter().flat_map(|(role, texts)| texts.into_iter().map(move |text| (role, text)))
        });
        let phrase = |(role, text): (Role, String)| {
            let words = text.to_lowercase().split(|c: char| !c.is_alphanumeric()).map(Stem::of).collect_vec();
            let names = entities.iter().map(|it| &it.name).filter(|name| words.contains(&Stem::of(name)));
            Phrase { text, role, entities: names.unique().cloned().collect() }
        };
        let phrases = parts.unique().map(phrase).collect();
        Self { id, text, entities, phrases }
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.entities.iter().map(|entity| &entity.name).unique()
    }
}
