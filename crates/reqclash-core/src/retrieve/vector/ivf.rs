//! The nearest neighbours of every vector, approximately, for a fixed amount of work on each.
//!
//! This is IVF_FLAT: each vector is assigned to the list of its nearest centroid, and is compared in full with the
//! members of the lists nearest to it. A fixed number of members is a shrinking share of a growing specification, so
//! `refine` then recovers what the lists missed. Nothing is random, and no result depends on the number of threads.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{PackedVectors, Vectors, dot};
use crate::retrieve::neighbours::{Neighbour, best};
use crate::spec::StatementId;

/// How many others a vector is compared with, beyond the neighbours that are asked for.
const SCANNED: usize = 4000;
/// A longer list is split, since thousands of equal vectors would otherwise all be compared with each other.
const MAX_LIST_LENGTH: usize = 512;
/// Refining needs this many neighbours of each vector, however few are asked for.
const MIN_KEPT: usize = 40;
/// This many vectors are searched for together. Those that probe the same list make one matrix product.
const BATCH: usize = 1024;
/// The number of centroids is this many times the square root of the number of vectors.
const CENTROID_FACTOR: usize = 4;
/// How many vectors are sampled for each centroid.
const SAMPLES_PER_CENTROID: usize = 24;
/// The number of k-means iterations.
const ROUNDS: usize = 3;
/// How many of a vector's neighbours [`refine`] looks beyond.
const EXPANDED_NEIGHBOURS: usize = 20;
/// How many neighbours of each of those it tries.
const TRIED_PER_NEIGHBOUR: usize = 15;

/// Finds approximately the `k` nearest others of each vector, nearest first.
pub(super) fn neighbours(vectors: &Vectors, k: usize) -> Vec<Vec<Neighbour>> {
    let kept = k.max(MIN_KEPT);
    let found = Index::new(vectors).search_all(kept);
    refine(vectors, found, kept).into_iter().map(|found| best(found, k)).collect()
}

struct Index<'v> {
    vectors: &'v Vectors,
    centroids: PackedVectors,
    lists: Vec<List>,
    /// For each centroid, the numbers of its lists.
    lists_of: Vec<Range<usize>>,
}

struct List {
    members: Vec<usize>,
    packed: PackedVectors,
}

impl<'v> Index<'v> {
    fn new(vectors: &'v Vectors) -> Self {
        let centroids = train_centroids(vectors);
        let cells = assign_to_centroids(vectors, &(0..vectors.count()).collect_vec(), &centroids);
        let (mut parts, mut lists_of) = (Vec::new(), Vec::new());
        for cell in &cells {
            let start = parts.len();
            parts.extend(cell.chunks(MAX_LIST_LENGTH));
            lists_of.push(start..parts.len());
        }
        let list = |members: &[usize]| List {
            members: members.to_vec(),
            packed: PackedVectors::new(vectors, members),
        };
        Self { vectors, centroids, lists: parts.into_par_iter().map(list).collect(), lists_of }
    }

    fn search_all(&self, k: usize) -> Vec<Vec<Neighbour>> {
        // The queries are ordered by list, since the members of one list probe mostly the same other lists.
        let lists = self.lists.iter().enumerate();
        let queries = lists
            .flat_map(|(own_list, list)| list.members.iter().map(move |&at| (at, own_list)))
            .collect_vec();
        let found: Vec<_> = queries.par_chunks(BATCH).flat_map_iter(|batch| self.search(batch, k)).collect();
        queries.iter().zip(found).sorted_unstable_by_key(|(query, _)| query.0).map(|(_, it)| it).collect()
    }

    /// Each query is a vector and the list that holds it.
    fn search(&self, queries: &[(usize, usize)], k: usize) -> Vec<Vec<Neighbour>> {
        let (rows, assignments): (Vec<_>, Vec<_>) = queries.iter().copied().unzip();
        let mut queries_by_list = BTreeMap::<usize, Vec<usize>>::new();
        self.centroids.compare(self.vectors, &rows, |query, cosines| {
            for list in self.probes(assignments[query], cosines, SCANNED + k) {
                queries_by_list.entry(list).or_default().push(query);
            }
        });
        let mut shortlists = vec![Shortlist::new(k); rows.len()];
        for (list, queries) in queries_by_list {
            let List { members, packed } = &self.lists[list];
            packed.compare(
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
    fn probes(&self, own_list: usize, cosines: &[f32], wanted: usize) -> impl Iterator<Item = usize> {
        // This is twice the number of cells that would be needed if all had the mean size.
        let enough = 2 * (wanted * cosines.len()).div_ceil(self.vectors.count());
        let by_cosine = |&a: &usize, &b: &usize| cosines[b].total_cmp(&cosines[a]).then(a.cmp(&b));
        let cells = (0..cosines.len()).k_smallest_relaxed_by(enough, by_cosine);
        let nearest = cells.flat_map(|cell| self.lists_of[cell].clone());
        let mut scanned = 0;
        std::iter::once(own_list).chain(nearest.filter(move |&list| list != own_list)).take_while_inclusive(
            move |&list| {
                scanned += self.lists[list].members.len();
                scanned < wanted
            },
        )
    }
}

/// Keeps the best few of a long stream of neighbours. Most are rejected with one comparison.
#[derive(Clone)]
struct Shortlist {
    wanted: usize,
    entries: Vec<Neighbour>,
    /// At least `wanted` entries have this score, so a lower one cannot be among the best.
    threshold: f32,
}

impl Shortlist {
    fn new(wanted: usize) -> Self {
        Self { wanted, entries: Vec::new(), threshold: f32::NEG_INFINITY }
    }

    #[inline]
    fn offer(&mut self, neighbour: Neighbour) {
        if neighbour.score > self.threshold {
            self.admit(neighbour);
        }
    }

    fn admit(&mut self, neighbour: Neighbour) {
        self.entries.push(neighbour);
        if self.entries.len() == 2 * self.wanted {
            self.threshold = self.entries.select_nth_unstable_by(self.wanted - 1, Neighbour::rank).1.score;
            self.entries.truncate(self.wanted);
        }
    }

    fn finish(self) -> Vec<Neighbour> {
        best(self.entries, self.wanted)
    }
}

/// Runs spherical k-means. There are O(√n) centroids and a fixed number of samples for each, so it takes linear time.
fn train_centroids(vectors: &Vectors) -> PackedVectors {
    let count = vectors.count();
    // Statements are sorted by content, so an evenly spaced sample does not depend on the order of a file.
    let evenly_spaced = |size: usize| (0..size).map(|at| at * count / size).collect_vec();
    let size = count.min(CENTROID_FACTOR * count.isqrt());
    let sample = evenly_spaced(count.min(SAMPLES_PER_CENTROID * size));
    let mut centroids = PackedVectors::new(vectors, &evenly_spaced(size));
    for _ in 0..ROUNDS {
        let cells = assign_to_centroids(vectors, &sample, &centroids);
        let means =
            cells.iter().filter(|cell| !cell.is_empty()).map(|cell| mean(vectors, cell)).collect_vec();
        centroids = PackedVectors::new(&Vectors::new(&means), &(0..means.len()).collect_vec());
    }
    centroids
}

/// For each centroid, the `rows` that are nearest to it.
fn assign_to_centroids(vectors: &Vectors, rows: &[usize], centroids: &PackedVectors) -> Vec<Vec<usize>> {
    let nearest = |batch: &[usize]| {
        let mut nearest = Vec::new();
        centroids.compare(vectors, batch, |_, cosines| {
            nearest.extend(cosines.iter().copied().position_max_by(f32::total_cmp));
        });
        nearest
    };
    let assignments: Vec<_> = rows.par_chunks(BATCH).flat_map_iter(nearest).collect();
    let mut cells = vec![Vec::new(); centroids.count()];
    assignments.into_iter().zip(rows).for_each(|(cell, &row)| cells[cell].push(row));
    cells
}

fn mean(vectors: &Vectors, rows: &[usize]) -> Vec<f32> {
    let mut sum = vectors.row(rows[0]).to_vec();
    for &row in &rows[1..] {
        sum.iter_mut().zip(vectors.row(row)).for_each(|(sum, value)| *sum += value);
    }
    normalised(sum)
}

fn normalised(vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.into_iter().map(|value| value / length).collect()
}

/// Improves the `k` neighbours that were `found` for each vector, by trying reverse neighbours and neighbours'
/// neighbours.
fn refine(vectors: &Vectors, found: Vec<Vec<Neighbour>>, k: usize) -> Vec<Vec<Neighbour>> {
    let found = add_reverse_neighbours(found, k);
    let expand = |(own, near): (usize, &Vec<Neighbour>)| {
        let mut seen: FxHashSet<_> =
            near.iter().map(|it| it.statement).chain([StatementId::new(own)]).collect();
        let beyond = near
            .iter()
            .take(EXPANDED_NEIGHBOURS)
            .flat_map(|via| found[via.statement.index()].iter().take(TRIED_PER_NEIGHBOUR));
        let new = beyond
            .filter(|it| seen.insert(it.statement))
            .map(|it| Neighbour { score: vectors.cosine(own, it.statement.index()), ..*it });
        best(near.iter().copied().chain(new).collect(), k)
    };
    add_reverse_neighbours(found.par_iter().enumerate().map(expand).collect(), k)
}

/// Adds to each vector's neighbours those that have it as a neighbour, and keeps the best `k`.
fn add_reverse_neighbours(mut found: Vec<Vec<Neighbour>>, k: usize) -> Vec<Vec<Neighbour>> {
    let is_missed = |(to, reverse): &(usize, Neighbour)| {
        found[*to].get(k - 1).is_none_or(|last| reverse.score > last.score)
            && found[*to].iter().all(|it| it.statement != reverse.statement)
    };
    let reversed = found.par_iter().enumerate().flat_map_iter(|(own, near)| {
        near.iter()
            .map(move |it| (it.statement.index(), Neighbour { statement: StatementId::new(own), ..*it }))
    });
    for (to, reverse) in reversed.filter(is_missed).collect::<Vec<_>>() {
        found[to].push(reverse);
    }
    found.into_par_iter().map(|near| best(near, k)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::retrieve::NeighbourSearch;

    /// The vectors are spread evenly over a sphere, so that there are no clusters to help the index.
    fn scattered(count: usize) -> Vectors {
        let mut state = 1_u64;
        let mut next = || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 40) as f32 / (1 << 23) as f32 - 1.0
        };
        Vectors::new(&(0..count).map(|_| normalised((0..24).map(|_| next()).collect())).collect_vec())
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
        assert_eq!(index.probes(7, &cosines, 2 * MAX_LIST_LENGTH).collect_vec(), [7, 0]);
        for (own, found) in neighbours(&vectors, 5).iter().enumerate() {
            assert_eq!(
                found.iter().map(|it| it.statement.index()).filter(|&at| at != own).unique().count(),
                5
            );
        }
    }
}
