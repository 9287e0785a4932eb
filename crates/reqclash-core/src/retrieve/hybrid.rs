//! The graph and the vectors together. The first knows identifiers, the second paraphrases.

use itertools::Itertools;

use super::{Neighbour, Retriever, best};

/// Each half proposes this many more than are asked for, since the fused order differs from its own.
const SURPLUS: usize = 10;

/// Ranks what either of two retrievers proposes by their mean closeness.
pub struct Hybrid<'r>(pub &'r dyn Retriever, pub &'r dyn Retriever);

impl Retriever for Hybrid<'_> {
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour> {
        let proposed = [self.0, self.1].into_iter().flat_map(|half| half.neighbours(of, k + SURPLUS));
        let statements = proposed.map(|it| it.statement).sorted_unstable().dedup();
        best(
            statements
                .map(|statement| Neighbour { statement, score: self.closeness(of, statement) })
                .collect(),
            k,
        )
    }

    fn closeness(&self, a: usize, b: usize) -> f32 {
        self.0.closeness(a, b).midpoint(self.1.closeness(a, b))
    }
}
