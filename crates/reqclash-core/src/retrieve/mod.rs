//! Which pairs are worth judging? A few neighbours of each statement hold almost every conflict.

mod graph;
mod hybrid;
mod vector;

pub use graph::{Graph, GraphSettings, Lead, Walk, Weighting};
pub use hybrid::Hybrid;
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

/// Finds the statements nearest to a statement.
pub trait Retriever: Sync {
    /// The `k` nearest other statements, nearest first, or as many as can be reached.
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour>;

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
    let around = |a: usize| {
        let neighbours =
            retriever.neighbours(a, k.unwrap_or(CAP).min(u32::MAX as usize)).into_iter().enumerate();
        let kept = neighbours.filter(move |(rank, it)| {
            k.is_some() || *rank < FEW || retriever.closeness(a, it.statement) >= VERY_CLOSE
        });
        kept.map(move |(_, it)| (a.min(it.statement), a.max(it.statement)))
    };
    let mut pairs: Vec<_> = of.into_par_iter().flat_map_iter(around).collect();
    pairs.par_sort_unstable();
    pairs.dedup();
    pairs
}

/// Every pair of `count` statements.
pub fn all_pairs(count: usize) -> Vec<Candidate> {
    (0..count).tuple_combinations().collect()
}

/// The `k` highest scores in order. Statements are sorted by content, so content breaks the ties.
fn best(mut scored: Vec<Neighbour>, k: usize) -> Vec<Neighbour> {
    let order =
        |a: &Neighbour, b: &Neighbour| b.score.total_cmp(&a.score).then(a.statement.cmp(&b.statement));
    if k < scored.len() {
        scored.select_nth_unstable_by(k, order);
        scored.truncate(k);
    }
    scored.sort_unstable_by(order);
    scored
}
