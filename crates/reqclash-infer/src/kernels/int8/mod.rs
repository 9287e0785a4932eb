//! The matrix product in 8-bit integers with AVX-512 VNNI, which does four times the work of `f32` per
//! instruction.
//!
//! A few values in a transformer's rows are far larger than the rest, and rounding such a row to bytes
//! would lose the small ones. So inputs and weights first go through the same rotation, which leaves
//! their products as they were and all their values of about one size. That needs no sample of inputs.

#[cfg(test)]
mod emulated;
mod input;
mod rotation;
mod vnni;
mod weights;

use std::arch::x86_64::{__m128i, __m512};

use bytemuck::cast_slice;
use memmap2::Mmap;

use super::avx512::{self, Extension, PANEL_WIDTH};
use super::panel::Word;
use crate::matrix::Matrix;
use input::Range;
use weights::Layout;
pub(crate) use weights::{FORMAT, pack, packed_size};

/// With more inputs than this, a sum could overflow.
const MAX_INPUTS: usize = 1 << 16;

/// What models run on. This crate's unit tests emulate it; its integration tests use the CPU's own.
#[cfg(not(test))]
pub(crate) type Cpu = vnni::Vnni;
#[cfg(test)]
pub(crate) type Cpu = emulated::Emulated;

/// The steps before the product, which are written with AVX-512 instructions too.
pub(crate) trait Instructions: Extension {
    /// Sets `rotated` to the [`rotation`] of `row × factors`.
    fn rotate(self, row: &[f32], factors: &[f32], rotated: &mut [__m512]);

    /// Rounds `values` to `bytes`, the lowest to 0 and the highest to 255.
    fn round(self, values: &[__m512], bytes: &mut [__m128i]) -> Range;
}

/// A weight matrix as [`pack`] leaves it.
pub(crate) struct PackedWeights<I = Cpu> {
    pub(crate) cpu: I,
    pub(crate) bytes: Mmap,
}

/// Whether a matrix divides into whole groups and panels, as the large ones of real models do.
pub(crate) fn supports_shape(inputs: usize, outputs: usize) -> bool {
    inputs <= MAX_INPUTS
        && inputs.is_multiple_of(rotation::GROUP_LENGTH)
        && outputs.is_multiple_of(PANEL_WIDTH)
}

impl<I: Instructions> PackedWeights<I> {
    /// `input × weightsᵀ + bias`.
    pub(crate) fn multiply(&self, input: &Matrix, bias: &[f32]) -> Matrix {
        assert_eq!(self.bytes.len(), packed_size(input.width(), bias.len()));
        let Layout { panels, units, totals, factors } = Layout::of(&self.bytes, input.width(), bias.len());
        let (bytes, ranges) = input::quantise(self.cpu, input, factors);
        avx512::multiply(
            self.cpu,
            cast_slice(&bytes),
            input.width() / size_of::<Word>(),
            panels,
            #[inline(always)]
            |row, first, sums: &mut [f32]| {
                let Range { lowest, unit } = ranges[row];
                let [units, totals, bias] = [units, totals, bias].map(|all| &all[first..][..PANEL_WIDTH]);
                for at in 0..PANEL_WIDTH {
                    let sum = sums[at].to_bits().cast_signed() as f32;
                    sums[at] = sum.mul_add(unit, lowest * totals[at]).mul_add(units[at], bias[at]);
                }
            },
        )
    }
}

#[cfg(test)]
mod tests {
    use memmap2::MmapMut;

    use super::emulated::Emulated;
    use super::*;
    use crate::kernels::panel::{BLOCK_STEPS, TILE_ROWS};
    use crate::kernels::plain_product;

    /// Inputs and outputs. The inputs are one group, an odd number of them, a power of two, and over a block.
    pub(super) const SHAPES: [(usize, usize); 4] =
        [(128, 64), (384, 192), (1024, 64), (4 * BLOCK_STEPS + 512, 128)];

    fn packed<I: Instructions>(cpu: I, weights: &Matrix) -> PackedWeights<I> {
        let mut bytes = MmapMut::map_anon(packed_size(weights.width(), weights.height())).unwrap();
        pack(cpu, &weights.words(), weights.width(), &mut bytes);
        PackedWeights { cpu, bytes: bytes.make_read_only().unwrap() }
    }

    #[test]
    fn agrees_with_the_plain_product_and_treats_each_row_alone() {
        for (inputs, outputs) in SHAPES {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            let packed = packed(Emulated, &weights);
            let spread_of_outputs = (inputs as f32).sqrt() / 3.0;
            for rows in 0..=2 * TILE_ROWS + 1 {
                let input = Matrix::noise(rows, inputs, 3);
                let product = packed.multiply(&input, bias.values());
                product
                    .assert_close(&plain_product(&input, &weights, bias.values()), 0.06 * spread_of_outputs);
                for row in 0..rows {
                    let alone = packed.multiply(&input.select(row..row + 1), bias.values());
                    assert_eq!(alone.values(), product.row(row));
                }
            }
        }
    }

    #[test]
    fn an_outlier_does_not_round_the_other_inputs_to_zero() {
        let (mut weights, mut input) = (Matrix::noise(64, 1024, 1), Matrix::noise(1, 1024, 2));
        // Without the rotation, all the others would become zero.
        input.values_mut()[5] = 600.0;
        weights.values_mut().iter_mut().skip(5).step_by(1024).for_each(|weight| *weight /= 600.0);
        let product = packed(Emulated, &weights).multiply(&input, &[0.0; 64]);
        product.assert_close(&plain_product(&input, &weights, &[0.0; 64]), 1.0);
    }

    fn assert_zeros_give_the_bias_and_a_nan_shows_in_the_result(cpu: impl Instructions) {
        let (mut weights, mut input) = (Matrix::zeros(64, 384), Matrix::zeros(1, 384));
        let first = |weights: &_, input: &_| packed(cpu, weights).multiply(input, &[2.0; 64]).values()[0];
        assert_eq!(first(&weights, &input), 2.0);
        input.values_mut()[200] = f32::NAN;
        assert!(first(&weights, &input).is_nan());
        weights.values_mut()[200] = f32::NAN;
        assert!(first(&weights, &Matrix::noise(1, 384, 1)).is_nan());
    }

    #[test]
    fn zeros_give_the_bias_and_a_nan_shows_in_the_result() {
        assert_zeros_give_the_bias_and_a_nan_shows_in_the_result(Emulated);
    }

    #[test]
    #[ignore = "needs AVX-512 VNNI"]
    fn on_avx512_vnni_the_product_is_the_emulated_one() {
        let cpu = vnni::Vnni::detect().expect("a CPU with AVX-512 VNNI");
        for (inputs, outputs) in SHAPES {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            let (real, emulated) = (packed(cpu, &weights), packed(Emulated, &weights));
            for rows in 0..=2 * TILE_ROWS + 1 {
                let input = Matrix::noise(rows, inputs, 3);
                assert!(real.multiply(&input, bias.values()) == emulated.multiply(&input, bias.values()));
            }
        }
        assert_zeros_give_the_bias_and_a_nan_shows_in_the_result(cpu);
    }
}
