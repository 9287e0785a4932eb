//! The graph and the vectors together. The first knows identifiers, the second paraphrases.

use itertools::Itertools;
use rayon::prelude::*;

use super::{Neighbour, Retriever, best};

/// Each half proposes this many more than are asked for, since the fused order differs from its own.
const SURPLUS: usize = 10;

/// Ranks what either of two retrievers proposes by their mean closeness.
pub(crate) struct Hybrid<'r>(pub &'r dyn Retriever, pub &'r dyn Retriever);

impl Hybrid<'_> {
    fn fuse(&self, of: usize, proposed: [Vec<Neighbour>; 2], k: usize) -> Vec<Neighbour> {
        let statements = proposed.iter().flatten().map(|it| it.statement).sorted_unstable().dedup();
        best(
            statements
                .map(|statement| Neighbour { statement, score: self.closeness(of, statement) })
                .collect(),
            k,
        )
    }
}

impl Retriever for Hybrid<'_> {
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour> {
        self.fuse(of, [self.0, self.1].map(|half| half.neighbours(of, k + SURPLUS)), k)
    }

    fn neighbours_of_each(&self, of: &[usize], k: usize) -> Vec<Vec<Neighbour>> {
        let [first, second] = [self.0, self.1].map(|half| half.neighbours_of_each(of, k + SURPLUS));
        (of, first, second).into_par_iter().map(|(&of, a, b)| self.fuse(of, [a, b], k)).collect()
    }

    fn closeness(&self, a: usize, b: usize) -> f32 {
        self.0.closeness(a, b).midpoint(self.1.closeness(a, b))
    }
}
