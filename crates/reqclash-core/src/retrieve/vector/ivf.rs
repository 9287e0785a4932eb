//! The nearest neighbours of every vector, approximately, for a fixed amount of work on each.
//!
//! This is IVF_FLAT: vectors are filed in lists by their nearest centroid, and each is compared in full with the
//! members of the lists nearest to it. A fixed number of members is a shrinking share of a growing specification,
//! so `refine` then recovers what the lists missed. Nothing is random, and no result depends on the number of threads.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Panel, Vectors, dot};
use crate::retrieve::neighbours::{Neighbour, best};
use crate::spec::StatementId;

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
    refine(vectors, found, kept).into_iter().map(|found| best(found, k)).collect()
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
        let centroids = train(vectors);
        let cells = file(vectors, &(0..vectors.count()).collect_vec(), &centroids);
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

#[derive(Clone)]
struct Shortlist {
    wanted: usize,
    entries: Vec<Neighbour>,
    /// Enough entries reach this score.
    bar: f32,
}

impl Shortlist {
    fn new(wanted: usize) -> Self {
        Self { wanted, entries: Vec::new(), bar: f32::NEG_INFINITY }
    }

    #[inline]
    fn offer(&mut self, neighbour: Neighbour) {
        if neighbour.score > self.bar {
            self.admit(neighbour);
        }
    }

    fn admit(&mut self, neighbour: Neighbour) {
        self.entries.push(neighbour);
        if self.entries.len() == 2 * self.wanted {
            self.bar = self.entries.select_nth_unstable_by(self.wanted - 1, Neighbour::rank).1.score;
            self.entries.truncate(self.wanted);
        }
    }

    fn finish(self) -> Vec<Neighbour> {
        best(self.entries, self.wanted)
    }
}

/// Times the root of the number of vectors.
const CENTROIDS: usize = 4;
/// For each centroid.
const SAMPLES: usize = 24;
const ROUNDS: usize = 3;

fn train(vectors: &Vectors) -> Panel {
    let count = vectors.count();
    // Statements are sorted by content, so an even spread does not depend on the order of a file.
    let spread = |size: usize| (0..size).map(|at| at * count / size).collect_vec();
    let size = count.min(CENTROIDS * count.isqrt());
    let sample = spread(count.min(SAMPLES * size));
    let mut centroids = Panel::new(vectors, &spread(size));
    for _ in 0..ROUNDS {
        let cells = file(vectors, &sample, &centroids);
        let means =
            cells.iter().filter(|cell| !cell.is_empty()).map(|cell| mean(vectors, cell)).collect_vec();
        centroids = Panel::new(&Vectors::new(&means), &(0..means.len()).collect_vec());
    }
    centroids
}

/// For each centroid, the `rows` that are nearest to it.
fn file(vectors: &Vectors, rows: &[usize], centroids: &Panel) -> Vec<Vec<usize>> {
    let nearest = |batch: &[usize]| {
        let mut nearest = Vec::new();
        centroids.compare(vectors, batch, |_, cosines| {
            nearest.extend(cosines.iter().copied().position_max_by(f32::total_cmp));
        });
        nearest
    };
    let homes: Vec<_> = rows.par_chunks(BATCH).flat_map_iter(nearest).collect();
    let mut cells = vec![Vec::new(); centroids.width()];
    homes.into_iter().zip(rows).for_each(|(home, &row)| cells[home].push(row));
    cells
}

fn mean(vectors: &Vectors, rows: &[usize]) -> Vec<f32> {
    let mut sum = vectors.row(rows[0]).to_vec();
    for &row in &rows[1..] {
        sum.iter_mut().zip(vectors.row(row)).for_each(|(sum, value)| *sum += value);
    }
    unit(sum)
}

fn unit(vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(f32::MIN_POSITIVE);
    vector.into_iter().map(|value| value / length).collect()
}

/// So many of a vector's neighbours are asked,
const ASKED: usize = 20;
/// and each names so many of its own.
const NAMED: usize = 15;

/// Improves the `k` neighbours that were `found` for each vector.
fn refine(vectors: &Vectors, found: Vec<Vec<Neighbour>>, k: usize) -> Vec<Vec<Neighbour>> {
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
        Vectors::new(&(0..count).map(|_| unit((0..24).map(|_| next()).collect())).collect_vec())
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
