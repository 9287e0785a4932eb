//! The matrix product with AVX-512 BF16, which does twice the work of `f32` per instruction.
//!
//! `vdpbf16ps` multiplies sixteen *pairs* of bf16 values and adds each pair's products to an `f32` lane.
//! So the weights are packed in *panels* of 64 outputs, a panel being a list of *steps*, and a step
//! holding the weights of two neighbouring inputs for those 64 outputs. A *tile* of six rows by one
//! panel keeps its sums in 24 registers while it walks down the steps.

#![allow(unsafe_code)]

mod avx512;
#[cfg(test)]
mod emulated;

use std::arch::x86_64::{__m512, __m512i};
use std::{array, io};

use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};
use memmap2::MmapMut;
use rayon::prelude::*;

use crate::matrix::Matrix;

const LANES: usize = 16;
const PANEL_VECTORS: usize = 4;
const PANEL_WIDTH: usize = PANEL_VECTORS * LANES;
const TILE_ROWS: usize = 6;
/// Steps that every tile takes before any goes on: 128 KiB of weights, which stay in the level-2 cache.
const BLOCK_STEPS: usize = 512;

/// Two bf16 values, for neighbouring inputs.
type Pair = i32;
type Step = [__m512i; PANEL_VECTORS];
/// The part of an output row that one panel yields.
type Strip = [f32; PANEL_WIDTH];
/// The little-endian `f32` values that round to one vector of pairs.
type Run = [[u8; 4]; 2 * LANES];

/// What models run on. This crate's unit tests emulate it; its integration tests use the CPU's own.
#[cfg(not(test))]
pub(crate) type Cpu = avx512::Avx512;
#[cfg(test)]
pub(crate) type Cpu = emulated::Emulated;

/// The few instructions that the kernel needs. A value is proof that they can be executed.
pub(crate) trait Instructions: Copy + Sync {
    fn detect() -> Option<Self>;

    /// Runs `work` where the compiler may use the instructions. To gain from that, `work` and all
    /// that it calls on the way to an instruction must be `#[inline(always)]`.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;

    /// Rounds to the nearest bf16, ties to even.
    fn round(self, run: &Run) -> __m512i;

    /// The pairs at `indices` in `first` followed by `second`.
    fn pick(self, first: __m512i, indices: __m512i, second: __m512i) -> __m512i;

    /// Adds to each sum the dot product of `pair` with the pair in that lane of `weights`.
    fn dot(self, sums: __m512, pair: Pair, weights: __m512i) -> __m512;

    fn prefetch(self, address: *const i8);
}

/// A weight matrix rounded to bf16 and packed in panels.
pub(crate) struct PackedWeights<I = Cpu> {
    cpu: I,
    panels: MmapMut,
    steps_per_panel: usize,
}

/// Whether a matrix divides into whole runs and panels, as the large ones of real models do.
pub(crate) fn suits(inputs: usize, outputs: usize) -> bool {
    inputs.is_multiple_of(2 * LANES) && outputs.is_multiple_of(PANEL_WIDTH)
}

impl<I: Instructions> PackedWeights<I> {
    /// Packs little-endian `f32` weights that have a row of `inputs` values for each output.
    pub(crate) fn new(cpu: I, weights: &[[u8; 4]], inputs: usize) -> io::Result<Self> {
        assert!(suits(inputs, weights.len() / inputs));
        let mut panels = MmapMut::map_anon(weights.len() * 2)?;
        // Faulting in small pages would take longer than the packing. A refusal costs only that time.
        #[cfg(target_os = "linux")]
        let _ = panels.advise(memmap2::Advice::HugePage);

        let steps_per_panel = inputs / 2;
        let sources = weights.chunks_exact(PANEL_WIDTH * inputs);
        for (panel, source) in cast_slice_mut(&mut panels).chunks_exact_mut(steps_per_panel).zip(sources) {
            cpu.enable(
                #[inline(always)]
                || pack_panel(cpu, source.as_chunks().0, panel),
            );
        }
        Ok(Self { cpu, panels, steps_per_panel })
    }

    /// `input × weightsᵀ + bias`.
    pub(crate) fn multiply(&self, input: &Matrix, bias: &[f32]) -> Matrix {
        let steps: &[Step] = cast_slice(&self.panels);
        let biases: &[Strip] = bias.as_chunks().0;
        assert_eq!(input.width(), 2 * self.steps_per_panel);
        assert_eq!(steps.len(), biases.len() * self.steps_per_panel);

        let cpu = self.cpu;
        let pairs = cpu.enable(
            #[inline(always)]
            || round_all(cpu, input.values()),
        );
        let mut output = Matrix::zeros(input.height(), bias.len());
        let mut columns: Vec<Vec<&mut Strip>> =
            biases.iter().map(|_| Vec::with_capacity(input.height())).collect();
        for row in output.values_mut().chunks_exact_mut(bias.len()) {
            columns.iter_mut().zip(row.as_chunks_mut().0).for_each(|(column, strip)| column.push(strip));
        }
        columns.into_par_iter().zip(biases).enumerate().for_each(|(index, (mut column, bias))| {
            let (onward, depth) = (&steps[index * self.steps_per_panel..], self.steps_per_panel);
            multiply_panel(cpu, cast_slice(&pairs), depth, onward, bias, &mut column);
        });
        output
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

/// Computes one panel's `column` of strips from `input`, which has `depth` pairs in a row.
///
/// The panel is the first `depth` steps of `onward`. While one block of steps is in use, each tile asks
/// for its share of the next, so that no tile waits for main memory.
fn multiply_panel(
    cpu: impl Instructions,
    input: &[Pair],
    depth: usize,
    onward: &[Step],
    bias: &Strip,
    column: &mut [&mut Strip],
) {
    let tiles = column.len().div_ceil(TILE_ROWS);
    for start in (0..depth).step_by(BLOCK_STEPS) {
        let steps = &onward[start..depth.min(start + BLOCK_STEPS)];
        let bias = (start == 0).then_some(bias);
        let stride = size_of::<Step>().div_ceil(tiles.max(1));
        for (index, strips) in column.chunks_mut(TILE_ROWS).enumerate() {
            let input = &input[index * TILE_ROWS * depth + start..];
            let ahead = steps.as_ptr_range().end.cast::<i8>().wrapping_add(index * steps.len() * stride);
            let tile = Tile { input, depth, steps, bias, ahead, stride };
            cpu.enable(
                #[inline(always)]
                || match strips.len() {
                    1 => tile.accumulate::<1>(cpu, strips),
                    2 => tile.accumulate::<2>(cpu, strips),
                    3 => tile.accumulate::<3>(cpu, strips),
                    4 => tile.accumulate::<4>(cpu, strips),
                    5 => tile.accumulate::<5>(cpu, strips),
                    _ => tile.accumulate::<TILE_ROWS>(cpu, strips),
                },
            );
        }
    }
}

struct Tile<'a> {
    /// Starts at the first row's pair for the first of `steps`. Rows are `depth` apart.
    input: &'a [Pair],
    depth: usize,
    steps: &'a [Step],
    /// What the sums start from; without it, they go on from the output.
    bias: Option<&'a Strip>,
    /// Memory to prefetch, `stride` bytes further at each step. Never dereferenced.
    ahead: *const i8,
    stride: usize,
}

impl Tile<'_> {
    #[inline(always)]
    fn accumulate<const ROWS: usize>(&self, cpu: impl Instructions, strips: &mut [&mut Strip]) {
        let rows: [&[Pair]; ROWS] = array::from_fn(|row| &self.input[row * self.depth..][..self.steps.len()]);
        let mut sums: [[__m512; PANEL_VECTORS]; ROWS] =
            array::from_fn(|row| cast(*self.bias.unwrap_or(strips[row])));
        for (index, step) in self.steps.iter().enumerate() {
            cpu.prefetch(self.ahead.wrapping_add(index * self.stride));
            for (sums, row) in sums.iter_mut().zip(rows) {
                // SAFETY: Each row was cut to the length of `self.steps` above.
                let pair = unsafe { *row.get_unchecked(index) };
                for (sum, weights) in sums.iter_mut().zip(step) {
                    *sum = cpu.dot(*sum, pair, *weights);
                }
            }
        }
        for row in 0..ROWS {
            *strips[row] = cast(sums[row]);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;
    use crate::kernels::plain_product;

    fn rounded(matrix: &Matrix) -> Matrix {
        let values = matrix.values().iter().map(|&value| half::bf16::from_f32(value).to_f32());
        Matrix::new(values.collect(), matrix.width())
    }

    fn assert_agrees_with_the_plain_product_of_rounded_factors(cpu: impl Instructions) {
        for (inputs, outputs) in [(32, 64), (384, 192), (2 * BLOCK_STEPS + 96, 128)] {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            let words: Vec<_> = weights.values().iter().map(|value| value.to_le_bytes()).collect();
            let packed = PackedWeights::new(cpu, &words, inputs).unwrap();
            for rows in 0..=2 * TILE_ROWS + 1 {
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
    fn on_the_cpu_it_agrees_with_the_plain_product() {
        match avx512::Avx512::detect() {
            Some(cpu) => assert_agrees_with_the_plain_product_of_rounded_factors(cpu),
            // Written past the test harness, which would hide `eprintln!` in a test that passes.
            None => io::stderr().write_all(b"SKIPPED the bf16 kernel: no AVX-512 BF16 here\n").unwrap(),
        }
    }
}
