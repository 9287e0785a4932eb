//! Many cosines at once, as a matrix product, which is several times as fast as one dot product after another.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::{AsView, Layout};

use crate::retrieve::Vectors;

/// Vectors that many others will be compared with, in the order that `rten-gemm` reads.
pub(super) struct Panel(PackedBMatrix<f32>);

impl Panel {
    pub(super) fn new(vectors: &Vectors, rows: &[usize]) -> Self {
        Self(GemmExecutor::<f32>::new().prepack_b(vectors.gather(rows).transposed()))
    }

    pub(super) fn width(&self) -> usize {
        GemmInputB::Packed(&self.0).cols()
    }

    /// Hands `visit` the place of each of the `rows`, and its cosines with the panel's vectors.
    pub(super) fn compare(&self, vectors: &Vectors, rows: &[usize], mut visit: impl FnMut(usize, &[f32])) {
        let queries = vectors.gather(rows);
        let mut cosines = vec![0.0; queries.size(0) * self.width()];
        let (a, b) = (GemmInputA::Unpacked(queries.view()), GemmInputB::Packed(&self.0));
        GemmExecutor::<f32>::new()
            .gemm(&mut cosines, a, b, GemmOptions::default())
            .expect("all vectors have one length");
        cosines.chunks_exact(self.width()).enumerate().for_each(|(at, cosines)| visit(at, cosines));
    }
}
