//! The knowledge graph, and the paper's Algorithm 1 on it (its KGR).
//!
//! Statements link to entities, which are keyed by name, so one entity may play different roles.
//! A candidate scores α·(shared entities) + β·(roles in which they share one) + γ/(edges between the two).

mod walk;

use itertools::{EitherOrBoth, Itertools};
use rustc_hash::FxHashMap;
pub use walk::{Lead, Walk};

use super::{Neighbour, Retriever, best};
use crate::Specification;
use crate::frame::Role;
use crate::lexicon::Stem;

/// An entity with more statements than this is a hub. Hubs count in a score, but a search does not
/// walk through them, or "the system" would make it quadratic.
const HUB: usize = 400;
/// How many more candidates than asked for are scored in full, hubs included.
const SURPLUS: usize = 60;
const ROLES: usize = Role::ALL.len();
/// What an entity of a condition counts under [`Weighting::InverseFrequency`].
const CONDITION_WEIGHT: f32 = 2.5;

/// What one shared entity counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weighting {
    /// One, as in the paper's Equation 1.
    Uniform,
    /// One over the number of statements that have it, as the paper suggests for dense graphs.
    #[default]
    InverseFrequency,
}

/// The parameters of Algorithm 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GraphSettings {
    /// The weight of shared entities.
    pub alpha: f32,
    /// The weight of the roles in which an entity is shared.
    pub beta: f32,
    /// The weight of nearness in the graph.
    pub gamma: f32,
    /// How many entities a path may pass through.
    pub hops: usize,
    /// What one entity counts.
    pub weighting: Weighting,
}

impl Default for GraphSettings {
    fn default() -> Self {
        Self { alpha: 1.0, beta: 0.5, gamma: 0.25, hops: 1, weighting: Weighting::default() }
    }
}

/// One end of the edges between a statement and an entity.
#[derive(Clone, Copy, Debug)]
struct Edge {
    to: u32,
    /// One bit for each [`Role`].
    roles: u8,
}

/// Statements and their entities.
#[derive(Debug)]
pub struct Graph {
    settings: GraphSettings,
    /// For each entity what identifies it.
    stems: Vec<Stem>,
    /// For each statement its entities, ascending.
    entities: Vec<Vec<Edge>>,
    /// For each entity its statements, ascending.
    statements: Vec<Vec<Edge>>,
}

impl Graph {
    /// Links each statement to the terms of its frame.
    pub fn new(specification: &Specification, settings: GraphSettings) -> Self {
        let mut numbers = FxHashMap::<Stem, u32>::default();
        let mut graph = Self { settings, stems: Vec::new(), entities: Vec::new(), statements: Vec::new() };
        for statement in 0..specification.statements().len() {
            let mut roles = std::collections::BTreeMap::<u32, u8>::new();
            for term in specification.frame(statement).terms.iter().filter(|term| term.is_entity()) {
                let next = numbers.len() as u32;
                *roles.entry(*numbers.entry(term.stem).or_insert(next)).or_default() |= 1 << term.role as u8;
            }
            graph.statements.resize(numbers.len(), Vec::new());
            for (&entity, &roles) in &roles {
                graph.statements[entity as usize].push(Edge { to: statement as u32, roles });
            }
            graph.entities.push(roles.into_iter().map(|(to, roles)| Edge { to, roles }).collect());
        }
        graph.stems =
            numbers.into_iter().sorted_by_key(|&(_, number)| number).map(|(stem, _)| stem).collect();
        graph
    }

    fn members(&self, entity: Edge) -> &[Edge] {
        &self.statements[entity.to as usize]
    }

    fn shared(&self, a: usize, b: usize) -> impl Iterator<Item = (Edge, Edge)> {
        let merged = self.entities[a]
            .iter()
            .copied()
            .merge_join_by(self.entities[b].iter().copied(), |a, b| a.to.cmp(&b.to));
        merged.filter_map(EitherOrBoth::both)
    }

    fn is_hub(&self, entity: Edge, k: usize) -> bool {
        self.members(entity).len() > HUB.max(2 * (k + SURPLUS))
    }

    /// What an entity of the query counts for a candidate that has it in `roles`.
    fn weight(&self, entity: Edge, roles: u8) -> f32 {
        let in_condition = entity.roles & roles & (1 << Role::Condition as u8) != 0;
        let by_role = if in_condition { CONDITION_WEIGHT } else { 1.0 };
        match self.settings.weighting {
            Weighting::Uniform => 1.0,
            Weighting::InverseFrequency => by_role / self.members(entity).len() as f32,
        }
    }

    /// The statements one entity away, best first.
    fn adjacent(&self, of: usize, k: usize) -> Vec<Neighbour> {
        let wanted = k + SURPLUS;
        let mut reached = FxHashMap::<u32, f32>::default();
        for &entity in self.entities[of].iter().sorted_by_key(|&&entity| self.members(entity).len()) {
            let mut members = self.members(entity);
            if self.is_hub(entity, k) {
                if reached.len() > wanted {
                    break;
                }
                // Only hubs are left. Statements are sorted by text, so those beside this one start alike.
                let own = members.partition_point(|member| (member.to as usize) < of);
                members = &members[own.saturating_sub(wanted)..members.len().min(own + wanted)];
            }
            for member in members {
                *reached.entry(member.to).or_default() += self.weight(entity, member.roles);
            }
        }
        reached.remove(&(of as u32));
        let mut found = best(
            reached.into_iter().map(|(to, score)| Neighbour { statement: to as usize, score }).collect(),
            wanted,
        );
        for it in &mut found {
            it.score = self.score(of, it.statement, 1);
        }
        best(found, k)
    }

    /// Equation 1, for a candidate `hops` entities away.
    fn score(&self, query: usize, candidate: usize, hops: usize) -> f32 {
        let (mut shared, mut roles) = (0.0, [0.0_f32; ROLES]);
        for (entity, other) in self.shared(query, candidate) {
            let weight = self.weight(entity, other.roles);
            shared += weight;
            // A role counts once, by the weightiest entity that has it on both sides.
            for role in (0..ROLES).filter(|role| entity.roles & other.roles & (1 << role) != 0) {
                roles[role] = roles[role].max(weight);
            }
        }
        let GraphSettings { alpha, beta, .. } = self.settings;
        alpha * shared + beta * roles.iter().sum::<f32>() + self.nearness(hops)
    }

    /// Each hop is two edges.
    fn nearness(&self, hops: usize) -> f32 {
        self.settings.gamma / (2 * hops) as f32
    }

    fn squared_rarity(&self, entity: Edge) -> f32 {
        (1.0 + (self.entities.len() as f32 / self.members(entity).len() as f32).ln()).powi(2)
    }

    /// The `k` nearest within the hops allowed, given the `k` best that are `adjacent` to any statement.
    pub(crate) fn spread(
        &self,
        of: usize,
        k: usize,
        adjacent: impl Fn(usize) -> Vec<Neighbour>,
    ) -> Vec<Neighbour> {
        let mut found = adjacent(of);
        let mut frontier = 0..found.len();
        // A farther statement shares no entity, so it can only fill places that nearer ones left empty.
        for hops in 2..=self.settings.hops {
            if found.len() >= k || frontier.is_empty() {
                break;
            }
            let beyond =
                found[frontier.clone()].iter().flat_map(|via| adjacent(via.statement)).map(|it| it.statement);
            let new = beyond
                .unique()
                .filter(|&at| at != of && found.iter().all(|it| it.statement != at))
                .collect_vec();
            found.extend(
                new.into_iter()
                    .map(|statement| Neighbour { statement, score: self.score(of, statement, hops) }),
            );
            frontier = frontier.end..found.len();
        }
        best(found, k)
    }
}

impl Retriever for Graph {
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour> {
        self.spread(of, k, |from| self.adjacent(from, k))
    }

    /// The cosine of the two sets of entities, each weighted by its rarity.
    fn closeness(&self, a: usize, b: usize) -> f32 {
        let mass =
            |at: usize| self.entities[at].iter().map(|&entity| self.squared_rarity(entity)).sum::<f32>();
        let shared: f32 = self.shared(a, b).map(|(entity, _)| self.squared_rarity(entity)).sum();
        shared / (mass(a) * mass(b)).sqrt().max(1.0)
    }
}
