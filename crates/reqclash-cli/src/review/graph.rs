//! The part of the knowledge graph around a finding. The whole may be too large for a browser.

use std::collections::HashMap;

use itertools::Itertools;
use reqclash::{Entity, Finding, Requirement, Side};
use serde::Serialize;

/// How many further requirements are shown.
const NEIGHBOURS: usize = 4;

pub(super) struct Graph {
    nodes: Vec<Node>,
    /// The nodes that name each entity, ascending.
    by_entity: HashMap<String, Vec<usize>>,
    /// The two nodes of each finding, by its id.
    pairs: HashMap<String, [usize; 2]>,
}

#[derive(Serialize)]
struct Node {
    id: String,
    text: String,
    entities: Vec<Entity>,
}

#[derive(Serialize)]
pub(super) struct Neighbourhood<'g> {
    a: &'g Node,
    b: &'g Node,
    /// The nearest first.
    neighbours: Vec<&'g Node>,
}

impl Graph {
    pub(super) fn new(requirements: Vec<Requirement>, findings: &[Finding]) -> Self {
        let places: HashMap<_, _> =
            requirements.iter().enumerate().map(|(at, it)| ((&it.source, &it.id), at)).collect();
        let place = |side: &Side| places.get(&(&side.source, &side.id)).copied();
        let pairs =
            findings.iter().filter_map(|it| Some((it.id.clone(), [place(&it.a)?, place(&it.b)?]))).collect();
        let nodes = requirements
            .into_iter()
            .map(|Requirement { id, text, entities, .. }| Node { id, text, entities })
            .collect_vec();
        let links =
            nodes.iter().enumerate().flat_map(|(at, it)| it.names().map(move |name| (name.clone(), at)));
        Self { by_entity: links.into_group_map(), nodes, pairs }
    }

    pub(super) fn around(&self, finding: &str) -> Option<Neighbourhood<'_>> {
        let pair = self.pairs.get(finding)?;
        let [a, b] = pair.map(|at| &self.nodes[at]);
        // A rare entity says more than one that every requirement names.
        let links = a.names().chain(b.names()).unique().flat_map(|name| {
            let holders = &self.by_entity[name];
            holders.iter().map(|&at| (at, 1.0 / holders.len() as f64))
        });
        let nearness = links.filter(|(at, _)| !pair.contains(at)).into_grouping_map().sum();
        let nearest =
            nearness.into_iter().k_smallest_by(NEIGHBOURS, |x, y| y.1.total_cmp(&x.1).then(x.0.cmp(&y.0)));
        Some(Neighbourhood { a, b, neighbours: nearest.map(|(at, _)| &self.nodes[at]).collect() })
    }
}

impl Node {
    fn names(&self) -> impl Iterator<Item = &String> {
        self.entities.iter().map(|entity| &entity.name).unique()
    }
}
