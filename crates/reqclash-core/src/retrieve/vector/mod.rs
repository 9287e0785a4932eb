//! Cosine search over sentence embeddings: the paper's VSR. It is exact, unless there are very many queries.

mod ivf;

use std::borrow::Borrow;

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::{AsView, Layout, NdTensor};

use super::neighbours::{Neighbour, NeighbourSearch, best, one_by_one};
use crate::spec::StatementId;

/// From this many queries on, an index saves more time than it takes to build.
const MIN_QUERIES_FOR_INDEX: usize = 5000;
/// How many partial sums a dot product keeps, which fills the widest SIMD register.
const LANES: usize = 16;

/// Unit vectors of one length, side by side in memory. To be searched, it needs a row for each statement.
#[derive(Clone, Debug, Default)]
pub struct Vectors {
    dimensions: usize,
    values: Vec<f32>,
}

impl Vectors {
    /// Takes unit vectors of one length.
    pub fn new<R: Borrow<[f32]>>(rows: &[R]) -> Self {
        Self { dimensions: rows.first().map_or(1, |row| row.borrow().len()), values: rows.concat() }
    }

    /// The cosine of two rows.
    pub(crate) fn cosine(&self, a: usize, b: usize) -> f32 {
        dot(self.row(a), self.row(b))
    }

    /// The `k` nearest of the statements that a vector database proposes.
    pub(crate) fn rerank(&self, of: StatementId, proposed: &[StatementId], k: usize) -> Vec<Neighbour> {
        best(
            proposed.iter().map(|&at| Neighbour { statement: at, score: self.closeness(of, at) }).collect(),
            k,
        )
    }

    fn count(&self) -> usize {
        self.values.len() / self.dimensions
    }

    /// Some rows as a matrix.
    fn gather(&self, rows: &[usize]) -> NdTensor<f32, 2> {
        let values = rows.iter().map(|&at| self.row(at)).collect::<Vec<_>>().concat();
        NdTensor::from_data([rows.len(), self.dimensions], values)
    }

    pub(crate) fn row(&self, at: usize) -> &[f32] {
        &self.values[at * self.dimensions..][..self.dimensions]
    }
}

impl NeighbourSearch for Vectors {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        let others = StatementId::all(self.count())
            .zip(self.values.chunks_exact(self.dimensions))
            .filter(|&(at, _)| at != of);
        best(
            others
                .map(|(statement, row)| Neighbour { statement, score: dot(self.row(of.index()), row) })
                .collect(),
            k,
        )
    }

    fn neighbours_of_each(&self, of: &[StatementId], k: usize) -> Vec<Vec<Neighbour>> {
        if of.len() < MIN_QUERIES_FOR_INDEX {
            return one_by_one(self, of, k);
        }
        let all = ivf::neighbours(self, k);
        of.iter().map(|&at| all[at.index()].clone()).collect()
    }

    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        self.cosine(a.index(), b.index())
    }
}

/// Vectors that many others will be compared with, in the layout that `rten-gemm` reads. One matrix product is several
/// times as fast as separate dot products.
struct PackedVectors(PackedBMatrix<f32>);

impl PackedVectors {
    fn new(vectors: &Vectors, rows: &[usize]) -> Self {
        Self(GemmExecutor::<f32>::new().prepack_b(vectors.gather(rows).transposed()))
    }

    fn count(&self) -> usize {
        GemmInputB::Packed(&self.0).cols()
    }

    /// Calls `visit` with the position of each of the `rows`, and its cosines with the packed vectors.
    fn compare(&self, vectors: &Vectors, rows: &[usize], mut visit: impl FnMut(usize, &[f32])) {
        let queries = vectors.gather(rows);
        let mut cosines = vec![0.0; queries.size(0) * self.count()];
        let (a, b) = (GemmInputA::Unpacked(queries.view()), GemmInputB::Packed(&self.0));
        GemmExecutor::<f32>::new()
            .gemm(&mut cosines, a, b, GemmOptions::default())
            .expect("all vectors have one length");
        cosines.chunks_exact(self.count()).enumerate().for_each(|(at, cosines)| visit(at, cosines));
    }
}

/// The dot product. It sums in independent lanes, which the compiler turns into SIMD.
pub(crate) fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut lanes = [0.0; LANES];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbours_come_by_cosine_and_never_include_the_query() {
        let at_angle = |degrees: f32| {
            [vec![degrees.to_radians().cos()], vec![0.0; 16], vec![degrees.to_radians().sin()]].concat()
        };
        let found = Vectors::new(&[0.0, 90.0, 60.0, 180.0].map(at_angle)).neighbours(StatementId::new(0), 2);
        assert_eq!(found.iter().map(|it| it.statement.index()).collect::<Vec<_>>(), [2, 1]);
        assert!((found[0].score - 0.5).abs() < 1e-6);
    }
}
