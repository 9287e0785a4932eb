//! Layer normalisation, which keeps each token's row at a steady scale from layer to layer.

use rayon::prelude::*;
use rten_simd::{Isa, SimdOp};
use rten_vecmath::SumSquare;

use crate::Error;
use crate::kernels::cpu::dispatch;
use crate::matrix::{Matrix, add};
use crate::weights::Scope;

pub(crate) struct LayerNorm {
    gain: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub(crate) fn load(scope: &Scope<'_>, width: usize, epsilon: f32) -> Result<Self, Error> {
        Ok(Self { gain: scope.vector("weight", width)?, bias: scope.vector("bias", width)?, epsilon })
    }

    /// Normalises each row.
    pub(crate) fn apply(&self, rows: Matrix) -> Matrix {
        let zeros = Matrix::zeros(rows.height(), rows.width());
        self.apply_to_sum(rows, &zeros)
    }

    /// Normalises each row of `update + residual`.
    pub(crate) fn apply_to_sum(&self, mut update: Matrix, residual: &Matrix) -> Matrix {
        update.par_rows_mut().enumerate().for_each(|(index, row)| {
            dispatch(NormalizeSum { norm: self, row, residual: residual.row(index) });
        });
        update
    }
}

struct NormalizeSum<'a> {
    norm: &'a LayerNorm,
    row: &'a mut [f32],
    residual: &'a [f32],
}

impl SimdOp for NormalizeSum<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) {
        let Self { norm, row, residual } = self;
        add(row, residual);
        let mean = sum(row, |value| value) / row.len() as f32;
        let variance = sum(row, |value| (value - mean) * (value - mean)) / row.len() as f32;
        let scale = (variance + norm.epsilon).sqrt().recip();
        for ((value, gain), bias) in row.iter_mut().zip(&norm.gain).zip(&norm.bias) {
            *value = (*value - mean).mul_add(scale * gain, *bias);
        }
    }
}

/// Adds up the `term` of each value, in an order that does not depend on the width of the CPU's vectors.
#[inline(always)]
fn sum(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    const PARTIAL_SUMS: usize = 32;

    let (chunks, rest) = values.as_chunks::<PARTIAL_SUMS>();
    let mut sums = [0.0; PARTIAL_SUMS];
    for chunk in chunks {
        sums.iter_mut().zip(chunk).for_each(|(sum, &value)| *sum += term(value));
    }
    sums.into_iter().chain(rest.iter().map(|&value| term(value))).sum()
}

/// Scales each row by its root mean square, without centring it.
pub(crate) struct RmsNorm {
    gain: Vec<f32>,
    epsilon: f32,
}

impl RmsNorm {
    pub(crate) fn load(scope: &Scope<'_>, width: usize, epsilon: f32) -> Result<Self, Error> {
        Ok(Self { gain: scope.vector("weight", width)?, epsilon })
    }

    pub(crate) fn apply(&self, input: &Matrix) -> Matrix {
        let mut output = input.clone();
        output.par_rows_mut().for_each(|row| {
            let scale = (dispatch(SumSquare::new(row)) / row.len() as f32 + self.epsilon).sqrt().recip();
            row.iter_mut().zip(&self.gain).for_each(|(value, gain)| *value *= scale * gain);
        });
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_plain_normalisation() {
        for width in [3, 16, 77] {
            let [gain, bias] = [1, 2].map(|seed| Matrix::noise(1, width, seed).values().to_vec());
            let norm = LayerNorm { gain, bias, epsilon: 0.01 };
            let (update, residual) = (Matrix::noise(5, width, 3), Matrix::noise(5, width, 4));
            let mut expected = Vec::new();
            for (update, residual) in update.rows().zip(residual.rows()) {
                let sum: Vec<f32> = update.iter().zip(residual).map(|(a, b)| a + b).collect();
                let mean = sum.iter().sum::<f32>() / width as f32;
                let variance = sum.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / width as f32;
                let spread = (variance + norm.epsilon).sqrt();
                expected.extend((0..width).map(|i| (sum[i] - mean) / spread * norm.gain[i] + norm.bias[i]));
            }
            norm.apply_to_sum(update, &residual).assert_close(&expected, 1e-5);
        }
    }
}
