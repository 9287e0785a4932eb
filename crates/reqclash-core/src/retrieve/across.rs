//! The search in a specification of two sides, where a statement's neighbours are all on the other side. Its own
//! side's siblings, however many, then cannot crowd out its counterpart.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::hybrid::combined;
use super::{Candidate, Indexes, Neighbour, NeighbourSearch, Vectors};
use crate::spec::{RequirementId, Specification, StatementId};

/// From this cosine of their vectors on, two requirements may speak of one thing. In the two-party tuning sets, nine in
/// ten of the requirements with a labelled counterpart reach it.
const COUNTERPART_BY_VECTORS: f32 = 0.35;
/// The same for the graph's closeness.
const COUNTERPART_BY_GRAPH: f32 = 0.06;

impl Indexes<'_> {
    /// Like [`Self::search`], for a specification of two sides.
    pub fn search_across<T>(
        self,
        specification: &Specification,
        query: impl FnOnce(&dyn NeighbourSearch) -> T,
    ) -> Option<T> {
        let members =
            |side| specification.ids().filter(|&it| specification.statement(it).side == side).collect_vec();
        let graphs = self
            .graph
            .map(|graph| [0, 1].map(|side| graph.among(|it| specification.statement(it).side == side)));
        let vectors =
            self.vectors.map(|vectors| [0, 1].map(|side| Among { vectors, members: members(side) }));
        let graphs = graphs.map(|sides| Across { specification, sides });
        let vectors = vectors.map(|sides| Across { specification, sides });
        combined(graphs.as_ref().map(|it| it as _), vectors.as_ref().map(|it| it as _), query)
    }
}

/// The requirements that are close to one on the other side: by their vectors or, without any, in the graph.
pub(crate) fn with_counterpart(
    specification: &Specification,
    candidates: &[Candidate],
    indexes: Indexes<'_>,
) -> FxHashSet<RequirementId> {
    let is_close = |Candidate(a, b)| match indexes.vectors {
        Some(vectors) => vectors.closeness(a, b) >= COUNTERPART_BY_VECTORS,
        None => indexes.graph.is_some_and(|graph| graph.closeness(a, b) >= COUNTERPART_BY_GRAPH),
    };
    let close = candidates.iter().filter(|&&pair| specification.compares(pair.0, pair.1) && is_close(pair));
    let statements = close.flat_map(|pair| pair.statements());
    statements.flat_map(|it| &specification.statement(it).copies).copied().collect()
}

/// A search among the statements of each side.
struct Across<'s, S> {
    specification: &'s Specification,
    sides: [S; 2],
}

impl<S: NeighbourSearch> NeighbourSearch for Across<'_, S> {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        self.sides[1 - self.specification.statement(of).side].neighbours(of, k)
    }

    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        self.sides[0].closeness(a, b)
    }
}

struct Among<'v> {
    vectors: &'v Vectors,
    members: Vec<StatementId>,
}

impl NeighbourSearch for Among<'_> {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        self.vectors.rerank(of, &self.members, k)
    }

    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        self.vectors.closeness(a, b)
    }
}
