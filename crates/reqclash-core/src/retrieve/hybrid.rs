//! The graph and the vectors together. The graph matches identifiers, and the vectors match paraphrases.

use itertools::Itertools;
use rayon::prelude::*;

use super::neighbours::best;
use super::{Graph, Neighbour, NeighbourSearch, Vectors};
use crate::spec::StatementId;

/// Each search proposes this many more neighbours than are asked for, since the fused order differs from its own.
const EXTRA_CANDIDATES: usize = 10;

/// What is searched: the graph, the vectors, or both. With neither, every pair is judged.
#[derive(Clone, Copy, Debug)]
pub struct Indexes<'a> {
    /// The knowledge graph.
    pub graph: Option<&'a Graph>,
    /// The sentence vectors.
    pub vectors: Option<&'a Vectors>,
}

impl Indexes<'_> {
    /// Calls `query` with a search over these indexes, unless there are none.
    pub fn search<T>(self, query: impl FnOnce(&dyn NeighbourSearch) -> T) -> Option<T> {
        combined(self.graph.map(|it| it as _), self.vectors.map(|it| it as _), query)
    }
}

/// Calls `query` with the one search that is given, or with the hybrid of both.
pub(super) fn combined<T>(
    graph: Option<&dyn NeighbourSearch>,
    vectors: Option<&dyn NeighbourSearch>,
    query: impl FnOnce(&dyn NeighbourSearch) -> T,
) -> Option<T> {
    match (graph, vectors) {
        (Some(graph), Some(vectors)) => Some(query(&Hybrid(graph, vectors))),
        (Some(only), None) | (None, Some(only)) => Some(query(only)),
        (None, None) => None,
    }
}

/// Ranks what either of two searches proposes by their mean closeness.
struct Hybrid<'r>(&'r dyn NeighbourSearch, &'r dyn NeighbourSearch);

impl Hybrid<'_> {
    fn fuse(&self, of: StatementId, proposed: [Vec<Neighbour>; 2], k: usize) -> Vec<Neighbour> {
        let statements = proposed.iter().flatten().map(|it| it.statement).sorted_unstable().dedup();
        best(
            statements
                .map(|statement| Neighbour { statement, score: self.closeness(of, statement) })
                .collect(),
            k,
        )
    }
}

impl NeighbourSearch for Hybrid<'_> {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        self.fuse(of, [self.0, self.1].map(|search| search.neighbours(of, k + EXTRA_CANDIDATES)), k)
    }

    fn neighbours_of_each(&self, of: &[StatementId], k: usize) -> Vec<Vec<Neighbour>> {
        let [first, second] =
            [self.0, self.1].map(|search| search.neighbours_of_each(of, k + EXTRA_CANDIDATES));
        (of, first, second).into_par_iter().map(|(&of, a, b)| self.fuse(of, [a, b], k)).collect()
    }

    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        self.0.closeness(a, b).midpoint(self.1.closeness(a, b))
    }
}
