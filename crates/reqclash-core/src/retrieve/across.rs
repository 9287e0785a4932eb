//! The search in a specification of two sides, where a statement's neighbours are all on the other side. Its own
//! side's siblings, however many, then cannot crowd out its counterpart.

use itertools::Itertools;

use super::hybrid::combined;
use super::{Indexes, Neighbour, NeighbourSearch, Vectors};
use crate::spec::{Specification, StatementId};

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
