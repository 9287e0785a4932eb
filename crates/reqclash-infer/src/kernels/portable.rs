//! The matrix product in `f32`, for every CPU: `rten-gemm` picks AVX-512, AVX2 or NEON at run time.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::huge_pages::HugePages;
use crate::matrix::Matrix;

/// A weight matrix in the order that `rten-gemm` reads it.
pub(crate) struct PackedWeights(PackedBMatrix<f32>);

impl PackedWeights {
    /// Packs little-endian `f32` weights that have a row of `inputs` values for each output.
    pub(crate) fn new(weights: &[[u8; 4]], inputs: usize) -> Self {
        let values: Vec<f32> = weights.iter().map(|&word| f32::from_le_bytes(word)).collect();
        let by_output = NdTensorView::from_data([values.len() / inputs, inputs], values.as_slice());
        Self(GemmExecutor::<f32>::new().prepack_b_in(HugePages, by_output.transposed()))
    }

    /// `input × weightsᵀ + bias`.
    pub(crate) fn multiply(&self, input: &Matrix, bias: &[f32]) -> Matrix {
        let mut output = Matrix::zeros(input.height(), bias.len());
        let input = NdTensorView::from_data([input.height(), input.width()], input.values());
        let options = GemmOptions { bias: Some(BiasVector::Row(bias)), ..GemmOptions::default() };
        GemmExecutor::<f32>::new()
            .gemm(output.values_mut(), GemmInputA::Unpacked(input), GemmInputB::Packed(&self.0), options)
            .expect("shapes were checked when the model was loaded");
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::plain_product;

    #[test]
    fn agrees_with_the_plain_product_and_treats_each_row_alone() {
        for (rows, inputs, outputs) in [(1, 5, 3), (7, 300, 70), (70, 1056, 192)] {
            let (input, weights) = (Matrix::noise(rows, inputs, 1), Matrix::noise(outputs, inputs, 2));
            let bias = Matrix::noise(1, outputs, 3);
            let words: Vec<_> = weights.values().iter().map(|value| value.to_le_bytes()).collect();
            let packed = PackedWeights::new(&words, inputs);

            let product = packed.multiply(&input, bias.values());
            product.assert_close(&plain_product(&input, &weights, bias.values()), 1e-3);
            for row in 0..rows {
                let alone = packed.multiply(&input.select(row..row + 1), bias.values());
                assert_eq!(alone.values(), product.row(row));
            }
        }
    }
}
