//! Which pairs are worth judging? A few neighbours of each statement hold almost every conflict.

mod across;
mod graph;
mod hybrid;
mod neighbours;
pub mod remote;
mod vector;

pub(crate) use across::with_counterpart;
pub use graph::{Graph, GraphQuery, GraphSettings, QueryEntity, Weighting};
pub use hybrid::Indexes;
use itertools::Itertools;
pub use neighbours::{Neighbour, NeighbourSearch};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
pub use vector::Vectors;
pub(crate) use vector::dot;

use crate::spec::{RequirementId, Specification, StatementId};

/// The number of neighbours that every statement gets, unless the user sets one.
pub const MIN_NEIGHBOURS: usize = 12;
/// The most neighbours that a statement gets, when many are very close.
pub const MAX_NEIGHBOURS: usize = 30;
/// The closeness that a neighbour needs, beyond the first [`MIN_NEIGHBOURS`].
const VERY_CLOSE: f32 = 0.6;

/// How candidate pairs are found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Retriever {
    /// The knowledge graph and the sentence vectors together.
    #[default]
    Hybrid,
    /// The knowledge graph, which needs no model.
    Graph,
    /// The sentence vectors.
    Vector,
    /// Every pair.
    AllPairs,
}

// The `reqclash` crate exports the enum, and these methods are not part of its stable interface.
#[doc(hidden)]
impl Retriever {
    pub fn has_graph(self) -> bool {
        matches!(self, Self::Hybrid | Self::Graph)
    }

    pub fn has_vectors(self) -> bool {
        matches!(self, Self::Hybrid | Self::Vector)
    }
}

/// Two statements to judge, the lower id first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Candidate(pub StatementId, pub StatementId);

impl Candidate {
    /// Takes the two statements in either order.
    pub fn new(a: StatementId, b: StatementId) -> Self {
        Self(a.min(b), a.max(b))
    }

    /// Both statements, the lower id first.
    pub fn statements(self) -> [StatementId; 2] {
        [self.0, self.1]
    }

    /// Whether the statement is one of the two.
    pub fn contains(self, statement: StatementId) -> bool {
        self.statements().contains(&statement)
    }

    /// The requirements that stand for the two, in the order of the files.
    pub fn requirements(self, specification: &Specification) -> [RequirementId; 2] {
        let [a, b] = self.statements().map(|it| specification.statement(it).first());
        [a.min(b), a.max(b)]
    }
}

/// Pairs each statement `of` with exactly `k` neighbours, or else with a number that depends on how close they are.
/// The result is sorted.
pub fn candidates(search: &dyn NeighbourSearch, of: &[StatementId], k: Option<usize>) -> Vec<Candidate> {
    let found = search.neighbours_of_each(of, k.unwrap_or(MAX_NEIGHBOURS).min(u32::MAX as usize));
    let around = |(&own, neighbours): (&StatementId, Vec<Neighbour>)| {
        let kept = neighbours.into_iter().enumerate().filter(move |(rank, it)| {
            k.is_some() || *rank < MIN_NEIGHBOURS || search.closeness(own, it.statement) >= VERY_CLOSE
        });
        kept.map(move |(_, it)| Candidate::new(own, it.statement))
    };
    let mut pairs: Vec<_> = of.par_iter().zip(found).flat_map_iter(around).collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}

/// Every pair of statements that may be compared, sorted.
pub(crate) fn all_pairs(specification: &Specification) -> Vec<Candidate> {
    specification
        .ids()
        .tuple_combinations()
        .filter(|&(a, b)| specification.compares(a, b))
        .map(|(a, b)| Candidate(a, b))
        .collect()
}
