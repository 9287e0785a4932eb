//! The knowledge graph, and the paper's Algorithm 1 on it (its KGR).
//!
//! Statements link to entities, which are keyed by name, so one entity may play different roles.
//! A candidate scores α·(shared entities) + β·(roles in which they share one) + γ/(edges between the two).

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::neighbours::{Neighbour, NeighbourSearch, best};
use crate::Message;
use crate::frame::Role;
use crate::lexicon::Stem;
use crate::spec::{PerStatement, Specification, StatementId};

/// An entity with more statements than this is a hub. Hubs count in a score, but a search does not follow their edges,
/// since an entity such as "system" would make it quadratic.
const HUB_STATEMENTS: usize = 400;
/// This many more candidates than asked for are scored in full, since hubs and roles may change their order.
const EXTRA_CANDIDATES: usize = 60;
const ROLES: usize = Role::ALL.len();
/// Under [`Weighting::InverseFrequency`], an entity counts this many times as much if both have it in a condition.
const CONDITION_WEIGHT: f32 = 2.5;

/// What one shared entity counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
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

impl GraphSettings {
    pub(crate) fn validate(&self) -> Result<(), Message> {
        let is_weight = |weight: f32| weight.is_finite() && weight >= 0.0;
        Message::unless_all([
            (self.hops > 0, "the number of hops must be at least 1"),
            (
                [self.alpha, self.beta, self.gamma].into_iter().all(is_weight),
                "alpha, beta and gamma must be finite, and zero or more",
            ),
        ])
    }

    pub(crate) fn summary(&self) -> [(&'static str, String); 5] {
        [
            ("alpha", self.alpha.to_string()),
            ("beta", self.beta.to_string()),
            ("gamma", self.gamma.to_string()),
            ("hops", self.hops.to_string()),
            ("weighting", self.weighting.to_string()),
        ]
    }
}

/// One end of the edges between a statement and an entity.
#[derive(Clone, Copy, Debug)]
struct Edge<To = u32> {
    /// An entity's number, or a statement.
    to: To,
    /// One bit for each [`Role`].
    roles: u8,
}

/// Statements and their entities.
#[derive(Clone, Debug)]
pub struct Graph {
    settings: GraphSettings,
    /// The stem of each entity.
    stems: Vec<Stem>,
    /// The entities of each statement, ascending.
    entities: PerStatement<Vec<Edge>>,
    /// The statements of each entity, ascending.
    statements: Vec<Vec<Edge<StatementId>>>,
    /// The squared inverse document frequency of each entity.
    squared_idfs: Vec<f32>,
    summaries: PerStatement<EntitySummary>,
}

/// Values that are computed once from a statement's entities.
#[derive(Clone, Copy, Debug)]
struct EntitySummary {
    /// The sum of their squared inverse document frequencies.
    squared_norm: f32,
    /// A Bloom filter with the [`Edge::bit`] of each entity, which rules out most other entities without a search.
    bits: u128,
}

impl Edge {
    fn bit(self) -> u128 {
        1 << (self.to % u128::BITS)
    }
}

impl Graph {
    /// Links each statement to the terms of its frame.
    pub fn new(specification: &Specification, settings: GraphSettings) -> Self {
        let mut numbers = FxHashMap::<Stem, u32>::default();
        let (mut entities, mut statements) = (Vec::<Vec<Edge>>::new(), Vec::new());
        for statement in specification.ids() {
            let mut roles = BTreeMap::<u32, u8>::new();
            for term in specification.frame(statement).terms.iter().filter(|term| term.is_entity()) {
                let next = numbers.len() as u32;
                *roles.entry(*numbers.entry(term.stem).or_insert(next)).or_default() |= 1 << term.role as u8;
            }
            statements.resize(numbers.len(), Vec::new());
            for (&entity, &roles) in &roles {
                statements[entity as usize].push(Edge { to: statement, roles });
            }
            entities.push(roles.into_iter().map(|(to, roles)| Edge { to, roles }).collect());
        }
        let stems = numbers.into_iter().sorted_by_key(|&(_, number)| number).map(|(stem, _)| stem).collect();
        let squared_idf =
            |members: &Vec<_>| (1.0 + (entities.len() as f32 / members.len() as f32).ln()).powi(2);
        let squared_idfs = statements.iter().map(squared_idf).collect_vec();
        let summarise = |own: &Vec<Edge>| EntitySummary {
            squared_norm: own.iter().map(|entity| squared_idfs[entity.to as usize]).sum(),
            bits: own.iter().fold(0, |bits, entity| bits | entity.bit()),
        };
        let summaries = PerStatement(entities.iter().map(summarise).collect());
        Self { settings, stems, entities: PerStatement(entities), statements, squared_idfs, summaries }
    }

    /// A copy whose searches find only the statements that `keeps` accepts. Any statement may be the query.
    pub(super) fn among(&self, keeps: impl Fn(StatementId) -> bool) -> Self {
        let mut copy = self.clone();
        copy.statements.iter_mut().for_each(|members| members.retain(|member| keeps(member.to)));
        copy
    }

    fn members(&self, entity: Edge) -> &[Edge<StatementId>] {
        &self.statements[entity.to as usize]
    }

    /// The entities of a statement that are among the `others`, each with the edge from either side.
    fn shared(&self, statement: StatementId, others: &[Edge]) -> impl Iterator<Item = (Edge, Edge)> {
        let (bits, own) = (self.summaries[statement].bits, &self.entities[statement]);
        others.iter().filter(move |other| bits & other.bit() != 0).filter_map(|&other| {
            Some((own[own.binary_search_by_key(&other.to, |entity| entity.to).ok()?], other))
        })
    }

    /// The threshold grows with `k`, so that a search for many neighbours can still find enough.
    fn is_hub(&self, entity: Edge, k: usize) -> bool {
        self.members(entity).len() > HUB_STATEMENTS.max(2 * (k + EXTRA_CANDIDATES))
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
    fn adjacent(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        let wanted = k + EXTRA_CANDIDATES;
        let mut reached =
            FxHashMap::<StatementId, f32>::with_capacity_and_hasher(2 * HUB_STATEMENTS, FxBuildHasher);
        for &entity in self.entities[of].iter().sorted_by_key(|&&entity| self.members(entity).len()) {
            let mut members = self.members(entity);
            if self.is_hub(entity, k) {
                if reached.len() > wanted {
                    break;
                }
                // Only hubs are left. Statements are sorted by text, so those next to this one begin with the same
                // words.
                let own = members.partition_point(|member| member.to < of);
                members = &members[own.saturating_sub(wanted)..members.len().min(own + wanted)];
            }
            for member in members {
                *reached.entry(member.to).or_default() += self.weight(entity, member.roles);
            }
        }
        reached.remove(&of);
        let mut found = best(
            reached.into_iter().map(|(statement, score)| Neighbour { statement, score }).collect(),
            wanted,
        );
        // The lists are scattered in memory. Copying them together first is much faster than reading each while
        // scoring.
        let lists = found.iter().map(|it| self.entities[it.statement].as_slice()).collect_vec();
        let mut rest = &lists.concat()[..];
        for (it, list) in found.iter_mut().zip(&lists) {
            let entities;
            (entities, rest) = rest.split_at(list.len());
            it.score = self.score(of, entities, 1);
        }
        best(found, k)
    }

    /// Equation 1, for the entities of a candidate that is `hops` entities away.
    fn score(&self, query: StatementId, candidate: &[Edge], hops: usize) -> f32 {
        let (mut shared, mut roles) = (0.0, [0.0_f32; ROLES]);
        for (entity, other) in self.shared(query, candidate) {
            let weight = self.weight(entity, other.roles);
            shared += weight;
            // A role counts once, with the highest weight of the entities that have it on both sides.
            for (role, most) in roles.iter_mut().enumerate() {
                *most = most.max(weight * f32::from((entity.roles & other.roles) >> role & 1));
            }
        }
        let GraphSettings { alpha, beta, .. } = self.settings;
        alpha * shared + beta * roles.iter().sum::<f32>() + self.nearness(hops)
    }

    /// The distance term of Equation 1. Each hop is two edges.
    fn nearness(&self, hops: usize) -> f32 {
        self.settings.gamma / (2 * hops) as f32
    }

    /// The `k` nearest within the hops allowed, given the `k` best that are `adjacent` to any statement.
    pub(crate) fn multi_hop(
        &self,
        of: StatementId,
        k: usize,
        adjacent: impl Fn(StatementId) -> Vec<Neighbour>,
    ) -> Vec<Neighbour> {
        let mut found = adjacent(of);
        let mut frontier = 0..found.len();
        // A farther statement shares no entity, so it is only added if there are fewer than `k` nearer ones.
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
            found.extend(new.into_iter().map(|statement| Neighbour {
                statement,
                score: self.score(of, &self.entities[statement], hops),
            }));
            frontier = frontier.end..found.len();
        }
        best(found, k)
    }
}

impl NeighbourSearch for Graph {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        self.multi_hop(of, k, |from| self.adjacent(from, k))
    }

    /// The cosine of the two sets of entities, each weighted by its rarity.
    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        let shared: f32 =
            self.shared(a, &self.entities[b]).map(|(entity, _)| self.squared_idfs[entity.to as usize]).sum();
        shared / (self.summaries[a].squared_norm * self.summaries[b].squared_norm).sqrt().max(1.0)
    }
}

/// The query to a graph database for the statements that share an entity with one statement.
#[derive(Debug)]
pub struct GraphQuery {
    /// The statement's entities, except for the hubs.
    pub entities: Vec<QueryEntity>,
    /// Only this many statements are scored: those whose shared entities count most.
    pub shortlist: usize,
    /// How many of them are wanted, by their score.
    pub keep: usize,
    /// The weight of shared entities.
    pub alpha: f32,
    /// The weight of the roles in which an entity is shared.
    pub beta: f32,
    /// The distance term of the score, which is the same for all.
    pub nearness: f32,
}

/// An entity of a query. Its weights are sent with it, since they depend on which statements are selected.
#[derive(Debug)]
pub struct QueryEntity {
    /// The entity's stem.
    pub entity: Stem,
    /// Its roles in the statement whose neighbours are wanted.
    pub roles: Vec<Role>,
    /// Its weight, unless the other statement has it in a condition.
    pub weight: f32,
    /// Its weight if the other statement has it in a condition, which is never lower.
    pub weight_in_condition: f32,
}

impl Graph {
    /// The query for `k` neighbours. The database does not score hubs, so with a hub it must return the whole
    /// shortlist.
    pub(crate) fn query(&self, of: StatementId, k: usize) -> GraphQuery {
        let query_entity = |&entity: &Edge| QueryEntity {
            entity: self.stems[entity.to as usize],
            roles: Role::ALL.into_iter().filter(|&role| entity.roles & (1 << role as u8) != 0).collect(),
            weight: self.weight(entity, 0),
            weight_in_condition: self.weight(entity, 1 << Role::Condition as u8),
        };
        GraphQuery {
            entities: self.entities[of].iter().filter(|&&it| !self.is_hub(it, k)).map(query_entity).collect(),
            shortlist: k + EXTRA_CANDIDATES,
            keep: if self.has_hub(of, k) { k + EXTRA_CANDIDATES } else { k },
            alpha: self.settings.alpha,
            beta: self.settings.beta,
            nearness: self.nearness(1),
        }
    }

    /// The `k` best of the statements that a database `found`. If it found too few without the hubs, this graph is
    /// searched.
    pub(crate) fn rerank(&self, of: StatementId, found: &[StatementId], k: usize) -> Vec<Neighbour> {
        if found.len() < k + EXTRA_CANDIDATES && self.has_hub(of, k) {
            return self.adjacent(of, k);
        }
        let linked = found.iter().filter(|&&at| self.shared(of, &self.entities[at]).next().is_some());
        best(
            linked
                .map(|&at| Neighbour { statement: at, score: self.score(of, &self.entities[at], 1) })
                .collect(),
            k,
        )
    }

    fn has_hub(&self, of: StatementId, k: usize) -> bool {
        self.entities[of].iter().any(|&entity| self.is_hub(entity, k))
    }
}
