//! The search for a statement's nearest neighbours, which the graph and the vectors both implement.

use std::cmp::Ordering;

use rayon::prelude::*;

use crate::spec::StatementId;

/// Finds the statements nearest to a statement.
pub trait NeighbourSearch: Sync {
    /// The `k` nearest other statements, nearest first, or as many as can be reached.
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour>;

    /// The neighbours of many statements at once, which an implementation may find faster, or approximately.
    fn neighbours_of_each(&self, of: &[StatementId], k: usize) -> Vec<Vec<Neighbour>> {
        one_by_one(self, of, k)
    }

    /// How alike two statements are: 1 if they are the same, near 0 if they are unrelated.
    fn closeness(&self, a: StatementId, b: StatementId) -> f32;
}

/// A statement near another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// The statement that is near.
    pub statement: StatementId,
    /// A higher score is nearer, on the search's own scale.
    pub score: f32,
}

impl Neighbour {
    /// Orders the nearer first. Statements are sorted by content, so content breaks the ties.
    pub(super) fn rank(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.statement.cmp(&other.statement))
    }
}

pub(super) fn one_by_one(
    search: &(impl NeighbourSearch + ?Sized),
    of: &[StatementId],
    k: usize,
) -> Vec<Vec<Neighbour>> {
    of.par_iter().map(|&statement| search.neighbours(statement, k)).collect()
}

/// The `k` highest scores in order.
pub(super) fn best(mut scored: Vec<Neighbour>, k: usize) -> Vec<Neighbour> {
    if k < scored.len() {
        scored.select_nth_unstable_by(k, Neighbour::rank);
        // Copying frees the capacity of the dropped entries, since the result may be kept for long.
        scored = scored[..k].to_vec();
    }
    scored.sort_unstable_by(Neighbour::rank);
    scored
}
