//! What a vector's own search missed, another's has mostly found: either that of the missed one, or a neighbour's.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::retrieve::Vectors;
use crate::retrieve::neighbours::{Neighbour, best};
use crate::spec::StatementId;

/// So many of a vector's neighbours are asked,
const ASKED: usize = 20;
/// and each names so many of its own.
const NAMED: usize = 15;

/// Improves the `k` neighbours that were `found` for each vector.
pub(super) fn refine(vectors: &Vectors, found: Vec<Vec<Neighbour>>, k: usize) -> Vec<Vec<Neighbour>> {
    let found = reciprocate(found, k);
    let ask_around = |(own, near): (usize, &Vec<Neighbour>)| {
        let mut seen: FxHashSet<_> =
            near.iter().map(|it| it.statement).chain([StatementId::new(own)]).collect();
        let beyond = near.iter().take(ASKED).flat_map(|via| found[via.statement.index()].iter().take(NAMED));
        let new = beyond
            .filter(|it| seen.insert(it.statement))
            .map(|it| Neighbour { score: vectors.cosine(own, it.statement.index()), ..*it });
        best(near.iter().copied().chain(new).collect(), k)
    };
    reciprocate(found.par_iter().enumerate().map(ask_around).collect(), k)
}

/// Offers each vector those that have it as a neighbour.
fn reciprocate(mut found: Vec<Vec<Neighbour>>, k: usize) -> Vec<Vec<Neighbour>> {
    let is_missed = |(to, offer): &(usize, Neighbour)| {
        found[*to].get(k - 1).is_none_or(|last| offer.score > last.score)
            && found[*to].iter().all(|it| it.statement != offer.statement)
    };
    let offers = found.par_iter().enumerate().flat_map_iter(|(own, near)| {
        near.iter()
            .map(move |it| (it.statement.index(), Neighbour { statement: StatementId::new(own), ..*it }))
    });
    for (to, offer) in offers.filter(is_missed).collect::<Vec<_>>() {
        found[to].push(offer);
    }
    found.into_par_iter().map(|near| best(near, k)).collect()
}
