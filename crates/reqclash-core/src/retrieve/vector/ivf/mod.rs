//! The nearest neighbours of every vector, approximately, for a fixed amount of work on each.
//!
//! This is IVF_FLAT: vectors are filed in lists by their nearest centroid, and each is compared in full with the
//! members of the lists nearest to it. A fixed number of members is a shrinking share of a growing specification,
//! so `refine` then recovers what the lists missed. Nothing is random, and no result depends on the number of threads.

mod centroids;
mod panel;
mod refine;
mod shortlist;

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::Vectors;
use crate::retrieve::neighbours::{Neighbour, best};
use crate::spec::StatementId;
use panel::Panel;
use shortlist::Shortlist;

/// How many others a vector is compared with, beyond the neighbours that are asked for.
const SCANNED: usize = 4000;
/// A longer list is cut up, or thousands of equal vectors would all be compared with each other.
const LONGEST: usize = 512;
/// Refining needs this many neighbours of each vector, however few are asked for.
const LEAST_KEPT: usize = 40;
/// So many vectors are searched for together. Those that probe the same list make one matrix product.
const BATCH: usize = 1024;

/// For each vector about the `k` nearest others, nearest first.
pub(super) fn neighbours(vectors: &Vectors, k: usize) -> Vec<Vec<Neighbour>> {
    let kept = k.max(LEAST_KEPT);
    let found = Index::new(vectors).search_all(kept);
    refine::refine(vectors, found, kept).into_iter().map(|found| best(found, k)).collect()
}

struct Index<'v> {
    vectors: &'v Vectors,
    centroids: Panel,
    lists: Vec<List>,
    /// For each centroid, the numbers of its lists.
    lists_of: Vec<Range<usize>>,
}

struct List {
    members: Vec<usize>,
    panel: Panel,
}

impl<'v> Index<'v> {
    fn new(vectors: &'v Vectors) -> Self {
        let centroids = centroids::train(vectors);
        let cells = centroids::file(vectors, &(0..vectors.count()).collect_vec(), &centroids);
        let (mut parts, mut lists_of) = (Vec::new(), Vec::new());
        for cell in &cells {
            let start = parts.len();
            parts.extend(cell.chunks(LONGEST));
            lists_of.push(start..parts.len());
        }
        let list =
            |members: &[usize]| List { members: members.to_vec(), panel: Panel::new(vectors, members) };
        Self { vectors, centroids, lists: parts.into_par_iter().map(list).collect(), lists_of }
    }

    fn search_all(&self, k: usize) -> Vec<Vec<Neighbour>> {
        // List by list, since the members of one probe much the same others.
        let lists = self.lists.iter().enumerate();
        let queries =
            lists.flat_map(|(home, list)| list.members.iter().map(move |&at| (at, home))).collect_vec();
        let found: Vec<_> = queries.par_chunks(BATCH).flat_map_iter(|batch| self.search(batch, k)).collect();
        queries.iter().zip(found).sorted_unstable_by_key(|(query, _)| query.0).map(|(_, it)| it).collect()
    }

    /// Each query is a vector and the list that holds it.
    fn search(&self, queries: &[(usize, usize)], k: usize) -> Vec<Vec<Neighbour>> {
        let (rows, homes): (Vec<_>, Vec<_>) = queries.iter().copied().unzip();
        let mut visitors = BTreeMap::<usize, Vec<usize>>::new();
        self.centroids.compare(self.vectors, &rows, |query, cosines| {
            for list in self.probes(homes[query], cosines, SCANNED + k) {
                visitors.entry(list).or_default().push(query);
            }
        });
        let mut shortlists = vec![Shortlist::new(k); rows.len()];
        for (list, queries) in visitors {
            let List { members, panel } = &self.lists[list];
            panel.compare(
                self.vectors,
                &queries.iter().map(|&query| rows[query]).collect_vec(),
                |at, cosines| {
                    let (own, shortlist) = (rows[queries[at]], &mut shortlists[queries[at]]);
                    for (&member, &score) in members.iter().zip(cosines).filter(|(other, _)| **other != own) {
                        shortlist.offer(Neighbour { statement: StatementId::new(member), score });
                    }
                },
            );
        }
        shortlists.into_iter().map(Shortlist::finish).collect()
    }

    /// A vector's own list and then the nearest, until they have `wanted` members.
    fn probes(&self, home: usize, cosines: &[f32], wanted: usize) -> impl Iterator<Item = usize> {
        // Twice as many as lists of the mean length would take.
        let enough = 2 * (wanted * cosines.len()).div_ceil(self.vectors.count());
        let by_cosine = |&a: &usize, &b: &usize| cosines[b].total_cmp(&cosines[a]).then(a.cmp(&b));
        let cells = (0..cosines.len()).k_smallest_relaxed_by(enough, by_cosine);
        let nearest = cells.flat_map(|cell| self.lists_of[cell].clone());
        let mut scanned = 0;
        std::iter::once(home).chain(nearest.filter(move |&list| list != home)).take_while_inclusive(
            move |&list| {
                scanned += self.lists[list].members.len();
                scanned < wanted
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::retrieve::NeighbourSearch;

    /// Spread evenly over a sphere, so that there are no clusters to help.
    fn scattered(count: usize) -> Vectors {
        let mut state = 1_u64;
        let mut next = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 40) as f32 / (1 << 23) as f32 - 1.0
        };
        Vectors::new(&(0..count).map(|_| centroids::unit((0..24).map(|_| next()).collect())).collect_vec())
    }

    #[test]
    fn nearly_all_of_the_exact_top_five_are_found_with_any_number_of_threads() {
        let vectors = scattered(12_000);
        let with = |threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| neighbours(&vectors, 5))
        };
        let found = with(1);
        let hits = |at: usize| {
            let exact = vectors.neighbours(StatementId::new(at), 5);
            found[at].iter().filter(|it| exact.iter().any(|other| other.statement == it.statement)).count()
        };
        assert!((0..12_000).step_by(60).map(hits).sum::<usize>() >= 980);
        assert!(found == with(3));
    }

    #[test]
    fn equal_vectors_get_distinct_neighbours_from_a_bounded_scan() {
        let vectors = Vectors::new(&vec![vec![0.6, 0.8]; 6000]);
        let index = Index::new(&vectors);
        let cosines = vec![1.0; index.lists_of.len()];
        assert_eq!(index.probes(7, &cosines, 2 * LONGEST).collect_vec(), [7, 0]);
        for (own, found) in neighbours(&vectors, 5).iter().enumerate() {
            assert_eq!(
                found.iter().map(|it| it.statement.index()).filter(|&at| at != own).unique().count(),
                5
            );
        }
    }
}
