//! The matrix product in `f32`, for every CPU: `rten-simd` picks AVX-512, AVX2 or NEON at run time.

use std::borrow::Cow;
use std::io;

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::cpu::dispatch;
use super::panel::{self, Column, Dot, Filled, Word};
use crate::matrix::{Matrix, add};

/// AVX2 has 16 registers and not 32, so its panels are two vectors wide and not four.
const AVX2_LANES: usize = 8;
/// Weights are moved a cache line of each row at a time.
const WORDS_PER_LINE: usize = 16;

/// A weight matrix packed in panels, the last of which is filled up with zeros.
pub(crate) struct PackedWeights {
    panels: MmapMut,
    width: usize,
}

impl PackedWeights {
    /// Packs little-endian `f32` weights that have a row of `inputs` values for each output.
    pub(crate) fn new(weights: &[[u8; 4]], inputs: usize) -> io::Result<Self> {
        let width = dispatch(PanelWidth);
        let mut panels = panel::allocate(weights.len().next_multiple_of(width * inputs) * size_of::<Word>())?;
        for (panel, rows) in
            cast_slice_mut(&mut panels).chunks_mut(width * inputs).zip(weights.chunks(width * inputs))
        {
            for (line, steps) in panel.chunks_mut(WORDS_PER_LINE * width).enumerate() {
                for (output, row) in rows.chunks_exact(inputs).enumerate() {
                    for (step, word) in steps.chunks_exact_mut(width).zip(&row[line * WORDS_PER_LINE..]) {
                        step[output] = f32::from_le_bytes(*word);
                    }
                }
            }
        }
        Ok(Self { panels, width })
    }

    /// `input × weightsᵀ + bias`.
    pub(crate) fn multiply(&self, input: &Matrix, bias: &[f32]) -> Matrix {
        let (outputs, mut bias) = (bias.len(), Cow::Borrowed(bias));
        if !outputs.is_multiple_of(self.width) {
            bias.to_mut().resize(outputs.next_multiple_of(self.width), 0.0);
        }
        let fill = |column: Column<'_>| dispatch(Fill { column, bias: &bias });
        panel::multiply(input.values(), input.width(), cast_slice(&self.panels), self.width, fill)
            .narrowed(outputs)
    }
}

struct PanelWidth;

impl SimdOp for PanelWidth {
    type Output = usize;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> usize {
        if isa.f32().len() == AVX2_LANES { Fma::<I, 2>(isa).width() } else { Fma::<I, 4>(isa).width() }
    }
}

struct Fill<'a> {
    column: Column<'a>,
    bias: &'a [f32],
}

impl SimdOp for Fill<'_> {
    type Output = Filled;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Filled {
        let finish = |_, first, sums: &mut [f32]| add(sums, &self.bias[first..][..sums.len()]);
        if isa.f32().len() == AVX2_LANES {
            self.column.fill(Fma::<I, 2>(isa), finish)
        } else {
            self.column.fill(Fma::<I, 4>(isa), finish)
        }
    }
}

#[derive(Clone, Copy)]
struct Fma<I, const VECTORS: usize>(I);

impl<I: Isa, const VECTORS: usize> Dot for Fma<I, VECTORS> {
    type Registers = [I::F32; VECTORS];

    #[inline(always)]
    fn width(self) -> usize {
        VECTORS * self.0.f32().len()
    }

    #[inline(always)]
    fn load(self, words: &[Word]) -> Self::Registers {
        let ops = self.0.f32();
        let mut vectors = [ops.zero(); VECTORS];
        for (at, vector) in vectors.iter_mut().enumerate() {
            *vector = ops.load(&words[at * ops.len()..]);
        }
        vectors
    }

    #[inline(always)]
    fn store(self, sums: Self::Registers, words: &mut [Word]) {
        let ops = self.0.f32();
        for (at, sum) in sums.into_iter().enumerate() {
            ops.store(sum, &mut words[at * ops.len()..]);
        }
    }

    #[inline(always)]
    fn dot(self, sums: &mut Self::Registers, words: &[Word], step: &[Word]) {
        let ops = self.0.f32();
        for (sum, weights) in sums.iter_mut().zip(self.load(step)) {
            *sum = ops.mul_add(ops.splat(words[0]), weights, *sum);
        }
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
            let packed = PackedWeights::new(&weights.words(), inputs).unwrap();

            let product = packed.multiply(&input, bias.values());
            product.assert_close(&plain_product(&input, &weights, bias.values()), 1e-3);
            for row in 0..rows {
                let alone = packed.multiply(&input.select(row..row + 1), bias.values());
                assert_eq!(alone.values(), product.row(row));
            }
        }
    }
}
