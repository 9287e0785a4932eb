//! The matrix product with AVX-512 BF16, which does twice the work of `f32` per instruction.
//!
//! `vdpbf16ps` multiplies sixteen *pairs* of bf16 values and adds each pair's products to an `f32` lane.
//! So the weights are packed in *panels* of 64 outputs, a panel being a list of *steps*, and a step
//! holding the weights of two neighbouring inputs for those 64 outputs. A *tile* of six rows by one
//! panel keeps its sums in 24 registers while it walks down the steps.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m512, __m512bh, __m512i, _MM_HINT_T1, _mm_prefetch, _mm512_cvtne2ps_pbh, _mm512_dpbf16_ps,
    _mm512_permutex2var_epi32, _mm512_set1_epi32,
};
use std::{array, io};

use bytemuck::{cast, cast_slice, cast_slice_mut};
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
type Step = [__m512bh; PANEL_VECTORS];
/// The part of an output row that one panel yields.
type Strip = [f32; PANEL_WIDTH];
/// The little-endian `f32` values that round to one vector of pairs.
type Run = [[u8; 4]; 2 * LANES];

pub(crate) fn is_available() -> bool {
    is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bf16")
}

/// A weight matrix rounded to bf16 and packed in panels. One exists only on a CPU with AVX-512 BF16.
pub(crate) struct PackedWeights {
    panels: MmapMut,
    steps_per_panel: usize,
}

impl PackedWeights {
    /// Whether a matrix divides into whole runs and panels, as the large ones of real models do.
    pub(crate) fn suits(inputs: usize, outputs: usize) -> bool {
        inputs.is_multiple_of(2 * LANES) && outputs.is_multiple_of(PANEL_WIDTH)
    }

    /// Packs little-endian `f32` weights that have a row of `inputs` values for each output.
    pub(crate) fn new(weights: &[[u8; 4]], inputs: usize) -> io::Result<Self> {
        assert!(is_available() && Self::suits(inputs, weights.len() / inputs));
        let mut panels = MmapMut::map_anon(weights.len() * 2)?;
        // Faulting in small pages would take longer than the packing. A refusal costs only that time.
        #[cfg(target_os = "linux")]
        let _ = panels.advise(memmap2::Advice::HugePage);

        let steps_per_panel = inputs / 2;
        let sources = weights.chunks_exact(PANEL_WIDTH * inputs);
        for (panel, source) in cast_slice_mut(&mut panels).chunks_exact_mut(steps_per_panel).zip(sources) {
            // SAFETY: The CPU's features were asserted above.
            unsafe { pack_panel(source.as_chunks().0, panel) };
        }
        Ok(Self { panels, steps_per_panel })
    }

    /// `input × weightsᵀ + bias`.
    pub(crate) fn multiply(&self, input: &Matrix, bias: &[f32]) -> Matrix {
        let steps: &[Step] = cast_slice(&self.panels);
        let biases: &[Strip] = bias.as_chunks().0;
        assert_eq!(input.width(), 2 * self.steps_per_panel);
        assert_eq!(steps.len(), biases.len() * self.steps_per_panel);

        // SAFETY: `self` exists, so `new` found the CPU's features.
        let pairs = unsafe { round_all(input.values()) };
        let mut output = Matrix::zeros(input.height(), bias.len());
        let mut columns: Vec<Vec<&mut Strip>> =
            biases.iter().map(|_| Vec::with_capacity(input.height())).collect();
        for row in output.values_mut().chunks_exact_mut(bias.len()) {
            columns.iter_mut().zip(row.as_chunks_mut().0).for_each(|(column, strip)| column.push(strip));
        }
        columns.into_par_iter().zip(biases).enumerate().for_each(|(index, (mut column, bias))| {
            let (onward, depth) = (&steps[index * self.steps_per_panel..], self.steps_per_panel);
            // SAFETY: `self` exists, so `new` found the CPU's features.
            unsafe { multiply_panel(cast_slice(&pairs), depth, onward, bias, &mut column) };
        });
        output
    }
}

#[target_feature(enable = "avx512f,avx512bf16")]
fn round(run: &Run) -> __m512i {
    let [low, high]: [__m512; 2] = cast(*run);
    cast(_mm512_cvtne2ps_pbh(high, low))
}

#[target_feature(enable = "avx512f,avx512bf16")]
fn round_all(values: &[f32]) -> Vec<__m512i> {
    let runs: &[Run] = cast_slice(values);
    let mut pairs = Vec::with_capacity(runs.len());
    for run in runs {
        pairs.push(round(run));
    }
    pairs
}

/// Fills `panel` from the rows of its 64 outputs, a square of 16 outputs by 16 pairs at a time.
#[target_feature(enable = "avx512f,avx512bf16")]
fn pack_panel(rows: &[Run], panel: &mut [Step]) {
    let runs_per_row = rows.len() / PANEL_WIDTH;
    for (vector, rows) in rows.chunks_exact(LANES * runs_per_row).enumerate() {
        for (run, steps) in panel.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            let square = transpose(array::from_fn(|row| round(&rows[row * runs_per_row + run])));
            for (step, pairs) in steps.iter_mut().zip(square) {
                step[vector] = cast(pairs);
            }
        }
    }
}

/// Four perfect shuffles of its 256 lanes transpose a 16 × 16 square.
#[target_feature(enable = "avx512f")]
fn transpose(mut square: [__m512i; LANES]) -> [__m512i; LANES] {
    let interleave: [__m512i; 2] = cast(array::from_fn::<_, 32, _>(|i| (i / 2 + i % 2 * LANES) as i32));
    for _ in 0..4 {
        square = array::from_fn(|i| {
            _mm512_permutex2var_epi32(square[i / 2], interleave[i % 2], square[i / 2 + LANES / 2])
        });
    }
    square
}

/// Computes one panel's `column` of strips from `input`, which has `depth` pairs in a row.
///
/// The panel is the first `depth` steps of `onward`. While one block of steps is in use, each tile asks
/// for its share of the next, so that no tile waits for main memory.
#[target_feature(enable = "avx512f,avx512bf16")]
fn multiply_panel(input: &[Pair], depth: usize, onward: &[Step], bias: &Strip, column: &mut [&mut Strip]) {
    let tiles = column.len().div_ceil(TILE_ROWS);
    for start in (0..depth).step_by(BLOCK_STEPS) {
        let steps = &onward[start..depth.min(start + BLOCK_STEPS)];
        let bias = (start == 0).then_some(bias);
        let stride = size_of::<Step>().div_ceil(tiles.max(1));
        for (index, strips) in column.chunks_mut(TILE_ROWS).enumerate() {
            let input = &input[index * TILE_ROWS * depth + start..];
            let ahead = steps.as_ptr_range().end.cast::<i8>().wrapping_add(index * steps.len() * stride);
            let tile = Tile { input, depth, steps, bias, ahead, stride };
            match strips.len() {
                1 => tile.accumulate::<1>(strips),
                2 => tile.accumulate::<2>(strips),
                3 => tile.accumulate::<3>(strips),
                4 => tile.accumulate::<4>(strips),
                5 => tile.accumulate::<5>(strips),
                _ => tile.accumulate::<TILE_ROWS>(strips),
            }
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
    #[target_feature(enable = "avx512f,avx512bf16")]
    fn accumulate<const ROWS: usize>(&self, strips: &mut [&mut Strip]) {
        let rows: [&[Pair]; ROWS] = array::from_fn(|row| &self.input[row * self.depth..][..self.steps.len()]);
        let mut sums: [[__m512; PANEL_VECTORS]; ROWS] =
            array::from_fn(|row| cast(*self.bias.unwrap_or(strips[row])));
        for (index, step) in self.steps.iter().enumerate() {
            _mm_prefetch::<_MM_HINT_T1>(self.ahead.wrapping_add(index * self.stride));
            for (sums, row) in sums.iter_mut().zip(rows) {
                // SAFETY: Each row was cut to the length of `self.steps` above.
                let pair = cast(_mm512_set1_epi32(unsafe { *row.get_unchecked(index) }));
                for (sum, weights) in sums.iter_mut().zip(step) {
                    *sum = _mm512_dpbf16_ps(*sum, pair, *weights);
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
    use super::*;
    use crate::kernels::plain_product;

    fn rounded(matrix: &Matrix) -> Matrix {
        let values = matrix.values().iter().map(|&value| half::bf16::from_f32(value).to_f32());
        Matrix::new(values.collect(), matrix.width())
    }

    #[test]
    fn agrees_with_the_plain_product_of_rounded_factors() {
        if !is_available() {
            eprintln!("left out: this CPU has no AVX-512 BF16");
            return;
        }
        for (inputs, outputs) in [(32, 64), (384, 192), (2 * BLOCK_STEPS + 96, 128)] {
            let (weights, bias) = (Matrix::noise(outputs, inputs, 1), Matrix::noise(1, outputs, 2));
            let words: Vec<_> = weights.values().iter().map(|value| value.to_le_bytes()).collect();
            let packed = PackedWeights::new(&words, inputs).unwrap();
            for rows in 0..=2 * TILE_ROWS + 1 {
                let input = Matrix::noise(rows, inputs, 3);
                let expected = plain_product(&rounded(&input), &rounded(&weights), bias.values());
                packed.multiply(&input, bias.values()).assert_close(&expected, 1e-3);
            }
        }
    }
}
