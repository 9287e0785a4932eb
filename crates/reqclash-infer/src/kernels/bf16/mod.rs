//! The matrix product with AVX-512 BF16, which does twice the work of `f32` per instruction.
//!
//! `vdpbf16ps` multiplies sixteen *pairs* of bf16 values and adds each pair's products to an `f32` lane.

mod avx512;
#[cfg(test)]
mod emulated;

use std::arch::x86_64::__m512i;
use std::{array, io};

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use super::cpu::{Features, InstructionSet};
use super::extension::{self, Extension};
use super::panel;
use crate::matrix::{Matrix, add};

const LANES: usize = 16;
const PANEL_WIDTH: usize = Cpu::PANEL_WIDTH;

type Step = [__m512i; PANEL_WIDTH / LANES];
/// The little-endian `f32` values that round to one vector of pairs.
type Run = [[u8; 4]; 2 * LANES];

/// What models run on. This crate's unit tests emulate it; its integration tests use the CPU's own.
#[cfg(not(test))]
pub(crate) type Cpu = super::cpu::Avx512Bf16;
#[cfg(test)]
pub(crate) type Cpu = emulated::Emulated;

/// Every CPU with the instruction has VNNI too, so a lesser instruction set rules it out.
pub(crate) fn cpu() -> Option<Cpu> {
    Cpu::detect().filter(|_| cfg!(test) || InstructionSet::current() == Some(InstructionSet::Avx512Vnni))
}

/// The instructions that packing needs.
pub(crate) trait Instructions: Extension {
    /// Rounds to the nearest bf16, ties to even.
    fn round(self, run: &Run) -> __m512i;

    /// The pairs at `indices` in `first` followed by `second`.
    fn pick(self, first: __m512i, indices: __m512i, second: __m512i) -> __m512i;
}

/// A weight matrix rounded to bf16 and packed in panels.
pub(crate) struct PackedWeights<I = Cpu> {
    cpu: I,
    panels: MmapMut,
}

/// Whether a matrix divides into whole runs and panels, as the large ones of real models do.
pub(crate) fn supports_shape(inputs: usize, outputs: usize) -> bool {
    inputs.is_multiple_of(2 * LANES) && outputs.is_multiple_of(PANEL_WIDTH)
}

impl<I: Instructions> PackedWeights<I> {
    /// Packs little-endian `f32` weights that have a row of `inputs` values for each output.
    pub(crate) fn new(cpu: I, weights: &[[u8; 4]], inputs: usize) -> io::Result<Self> {
        assert!(supports_shape(inputs, weights.len() / inputs));
        let mut panels = panel::allocate(weights.len() * 2)?;
        let steps_per_panel = inputs / 2;
        let sources = weights.chunks_exact(PANEL_WIDTH * inputs);
        for (panel, source) in cast_slice_mut(&mut panels).chunks_exact_mut(steps_per_panel).zip(sources) {
            cpu.enable(
                #[inline(always)]
                || pack_panel(cpu, source.as_chunks().0, panel),
            );
        }
        Ok(Self { cpu, panels })
    }

    /// `input × weightsᵀ + bias`.
    pub(crate) fn multiply(&self, input: &Matrix, bias: &[f32]) -> Matrix {
        assert_eq!(self.panels.len(), 2 * input.width() * bias.len());
        let cpu = self.cpu;
        let pairs = cpu.enable(
            #[inline(always)]
            || round_all(cpu, input.values()),
        );
        let finish = |_, first, sums: &mut [f32]| add(sums, &bias[first..][..PANEL_WIDTH]);
        extension::multiply(cpu, cast_slice(&pairs), input.width() / 2, cast_slice(&self.panels), finish)
    }
}

#[inline(always)]
fn round_all(cpu: impl Instructions, values: &[f32]) -> Vec<__m512i> {
    let runs: &[Run] = cast_slice(values);
    let mut pairs = Vec::with_capacity(runs.len());
    for run in runs {
        pairs.push(cpu.round(run));
    }
    pairs
}

/// Fills `panel` from the rows of its 64 outputs, a square of 16 outputs by 16 pairs at a time.
#[inline(always)]
fn pack_panel(cpu: impl Instructions, rows: &[Run], panel: &mut [Step]) {
    let runs_per_row = rows.len() / PANEL_WIDTH;
    for (vector, rows) in rows.chunks_exact(LANES * runs_per_row).enumerate() {
        for (run, steps) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let mut square = [Zeroable::zeroed(); LANES];
            for (row, pairs) in square.iter_mut().enumerate() {
                *pairs = cpu.round(&rows[row * runs_per_row + run]);
            }
            for (step, pairs) in steps.iter_mut().zip(transpose(cpu, square)) {
                step[vector] = pairs;
            }
        }
    }
}

/// Four perfect shuffles of its 256 lanes transpose a 16 × 16 square.
#[inline(always)]
fn transpose(cpu: impl Instructions, mut square: [__m512i; LANES]) -> [__m512i; LANES] {
    let interleave: [__m512i; 2] = cast(array::from_fn::<_, 32, _>(|i| (i / 2 + i % 2 * LANES) as i32));
    for _ in 0..4 {
        let before = square;
        for (i, pairs) in square.iter_mut().enumerate() {
            *pairs = cpu.pick(before[i / 2], interleave[i % 2], before[i / 2 + LANES / 2]);
        }
    }
    square
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::cpu::Avx512Bf16;
    use crate::kernels::panel::{BLOCK_STEPS, MAX_TILE_ROWS};
    use crate::kernels::plain_product;

    fn rounded(matrix: &Matrix) -> Matrix {
        let values = matrix.values().iter().map(|&value| half::bf16::from_f32(value).to_f32());
        Matrix::new(values.collect(), matrix.width())
    }

    fn assert_agrees_with_the_plain_product_of_rounded_factors(cpu: impl Instructions) {
        for (inputs, outputs) in [(32, 64), (384, 192), (2 * BLOCK_STEPS + 96, 128)] {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            let packed = PackedWeights::new(cpu, &weights.words(), inputs).unwrap();
            for rows in 0..=2 * MAX_TILE_ROWS + 1 {
                let input = Matrix::noise(rows, inputs, 3);
                let expected = plain_product(&rounded(&input), &rounded(&weights), bias.values());
                let product = packed.multiply(&input, bias.values());
                product.assert_close(&expected, 1e-3);
                for row in 0..rows {
                    let alone = packed.multiply(&input.select(row..row + 1), bias.values());
                    assert_eq!(alone.values(), product.row(row));
                }
            }
        }
    }

    #[test]
    fn emulated_it_agrees_with_the_plain_product() {
        assert_agrees_with_the_plain_product_of_rounded_factors(emulated::Emulated);
    }

    #[test]
    #[ignore = "needs AVX-512 BF16"]
    fn on_avx512_bf16_it_agrees_with_the_plain_product() {
        let cpu = Avx512Bf16::detect().expect("a CPU with AVX-512 BF16");
        assert_agrees_with_the_plain_product_of_rounded_factors(cpu);
    }
}
