//! Which pairs are worth judging? A few neighbours of each statement hold almost every conflict.

mod graph;
mod hybrid;
mod ivf;
mod vector;

use std::cmp::Ordering;

pub use graph::{Graph, GraphSettings, Lead, Walk, Weighting};
pub(crate) use hybrid::Hybrid;
use itertools::Itertools;
use rayon::prelude::*;
pub use vector::Vectors;

/// By default a statement gets this many neighbours,
const FEW: usize = 8;
/// and up to this many
const CAP: usize = 30;
/// that are at least this close.
const VERY_CLOSE: f32 = 0.6;

/// A statement near another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its index in the specification.
    pub statement: usize,
    /// Higher is nearer, on the retriever's own scale.
    pub score: f32,
}

impl Neighbour {
    /// The nearer first. Statements are sorted by content, so content breaks the ties.
    fn rank(&self, other: &Self) -> Ordering {
        other.score.total_cmp(&self.score).then(self.statement.cmp(&other.statement))
    }
}

/// Finds the statements nearest to a statement.
pub trait Retriever: Sync {
    /// The `k` nearest other statements, nearest first, or as many as can be reached.
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour>;

    /// The same for many statements at once, which a retriever may do faster, or approximately.
    fn neighbours_of_each(&self, of: &[usize], k: usize) -> Vec<Vec<Neighbour>> {
        one_by_one(self, of, k)
    }

    /// How alike two statements are: 1 if they are the same, near 0 if they are unrelated.
    fn closeness(&self, a: usize, b: usize) -> f32;
}

/// Two statements to judge, by index, the lower first.
pub type Candidate = (usize, usize);

/// Pairs each statement `of` with exactly `k` neighbours, or else with as many as its surroundings call for.
pub fn candidates(
    retriever: &dyn Retriever,
    of: impl IntoParallelIterator<Item = usize>,
    k: Option<usize>,
) -> Vec<Candidate> {
    let of: Vec<_> = of.into_par_iter().collect();
    let found = retriever.neighbours_of_each(&of, k.unwrap_or(CAP).min(u32::MAX as usize));
    let around = |(a, neighbours): (usize, Vec<Neighbour>)| {
        let kept = neighbours.into_iter().enumerate().filter(move |(rank, it)| {
            k.is_some() || *rank < FEW || retriever.closeness(a, it.statement) >= VERY_CLOSE
        });
        kept.map(move |(_, it)| (a.min(it.statement), a.max(it.statement)))
    };
    let mut pairs: Vec<_> = of.into_par_iter().zip(found).flat_map_iter(around).collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}

/// Every pair of `count` statements.
pub(crate) fn all_pairs(count: usize) -> Vec<Candidate> {
    (0..count).tuple_combinations().collect()
}

fn one_by_one(retriever: &(impl Retriever + ?Sized), of: &[usize], k: usize) -> Vec<Vec<Neighbour>> {
    of.par_iter().map(|&at| retriever.neighbours(at, k)).collect()
}

/// The `k` highest scores in order.
fn best(mut scored: Vec<Neighbour>, k: usize) -> Vec<Neighbour> {
    if k < scored.len() {
        scored.select_nth_unstable_by(k, Neighbour::rank);
        // A copy, since it may be kept for long and should not hold the room of those dropped.
        scored = scored[..k].to_vec();
    }
    scored.sort_unstable_by(Neighbour::rank);
    scored
}
