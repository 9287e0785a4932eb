//! The loop that the matrix products of every precision share.
//!
//! A *word* is 32 bits of a row: one input in `f32`, two in bf16, or four in int8. Each precision has an
//! instruction that multiplies a word with a vector of words of weights, and adds each result to a sum.
//! So the weights are packed in *panels* of a few vectors of outputs, a panel being a list of *steps*, and a
//! step holding one word for each of those outputs. A *tile* of six rows by one panel keeps its sums in
//! registers while it walks down the steps.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::{array, io};

use memmap2::MmapMut;
use rayon::prelude::*;

use crate::matrix::Matrix;

pub(super) const TILE_ROWS: usize = 6;
/// The outputs of the widest panel, which is four AVX-512 vectors.
pub(super) const MAX_PANEL_WIDTH: usize = 64;
/// All tiles finish a block of this many steps, at most 128 KiB, while it is in the level-2 cache.
pub(super) const BLOCK_STEPS: usize = 512;

/// Words and sums of every precision are carried as the bits of an `f32`.
pub(super) type Word = f32;

/// A precision's instruction, over the width of a panel. All of it must be `#[inline(always)]`.
pub(super) trait Dot: Copy {
    /// A word or a sum for each output of a panel.
    type Registers: Copy;

    fn width(self) -> usize;

    fn load(self, words: &[Word]) -> Self::Registers;

    fn store(self, sums: Self::Registers, words: &mut [Word]);

    /// Adds to each sum the product of `word` with that output's `weights`.
    fn dot(self, sums: &mut Self::Registers, word: Word, weights: Self::Registers);
}

/// Zeroed memory for packed weights.
pub(crate) fn allocate(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Faulting in small pages would take longer than the packing. A refusal costs only that time.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Multiplies `input`, in rows of `depth` words, with `panels` of `width` outputs.
/// `fill` has to call [`Column::fill`], where the compiler may use its instruction.
pub(super) fn multiply(
    input: &[Word],
    depth: usize,
    panels: &[Word],
    width: usize,
    fill: impl Fn(Column<'_>) -> Filled + Sync,
) -> Matrix {
    let (rows, outputs) = (input.len() / depth, panels.len() / depth);
    assert!(outputs.is_multiple_of(width));
    let mut values = Vec::with_capacity(rows * outputs);
    let column = |(index, steps)| Column {
        input,
        depth,
        steps,
        first_output: index * width,
        strips: Vec::with_capacity(rows),
    };
    let mut columns: Vec<_> = panels.chunks_exact(depth * width).enumerate().map(column).collect();
    for row in values.spare_capacity_mut()[..rows * outputs].chunks_exact_mut(outputs) {
        columns
            .iter_mut()
            .zip(row.chunks_exact_mut(width))
            .for_each(|(column, strip)| column.strips.push(strip));
    }
    columns.into_par_iter().for_each(|column| _ = fill(column));
    // SAFETY: The columns' strips tile these values, and each `Filled` shows that a column's were written.
    unsafe { values.set_len(rows * outputs) };
    Matrix::new(values, outputs)
}

/// The product of all rows with one panel, yet to be computed.
pub(super) struct Column<'a> {
    input: &'a [Word],
    depth: usize,
    steps: &'a [Word],
    first_output: usize,
    /// For each row, the part of it that this panel yields.
    strips: Vec<&'a mut [MaybeUninit<f32>]>,
}

/// Proof that a column was filled.
pub(super) struct Filled(());

impl Column<'_> {
    /// `finish` gets a row's number, the first output's, and the sums, which it turns into values.
    #[inline(always)]
    pub(super) fn fill(mut self, cpu: impl Dot, finish: impl Fn(usize, usize, &mut [f32])) -> Filled {
        for first_step in (0..self.depth).step_by(BLOCK_STEPS) {
            for first_row in (0..self.strips.len()).step_by(TILE_ROWS) {
                match self.strips.len() - first_row {
                    1 => self.tile::<1>(cpu, first_row, first_step, &finish),
                    2 => self.tile::<2>(cpu, first_row, first_step, &finish),
                    3 => self.tile::<3>(cpu, first_row, first_step, &finish),
                    4 => self.tile::<4>(cpu, first_row, first_step, &finish),
                    5 => self.tile::<5>(cpu, first_row, first_step, &finish),
                    _ => self.tile::<TILE_ROWS>(cpu, first_row, first_step, &finish),
                }
            }
        }
        Filled(())
    }

    #[inline(always)]
    fn tile<const ROWS: usize>(
        &mut self,
        cpu: impl Dot,
        first_row: usize,
        first_step: usize,
        finish: &impl Fn(usize, usize, &mut [f32]),
    ) {
        let (width, block) = (cpu.width(), first_step..self.depth.min(first_step + BLOCK_STEPS));
        let steps = &self.steps[block.start * width..block.end * width];
        let rows: [&[Word]; ROWS] =
            array::from_fn(|row| &self.input[(first_row + row) * self.depth..][block.clone()]);
        // Each tile prefetches its share of the next block, so that none waits for main memory.
        let share = width.div_ceil(self.strips.len().div_ceil(TILE_ROWS));
        let ahead = steps.as_ptr_range().end.wrapping_add(first_row / TILE_ROWS * block.len() * share);
        let strips = self.strips[first_row..].first_chunk_mut::<ROWS>().expect("the tile has these rows");

        let mut sums = [cpu.load(&[0.0; MAX_PANEL_WIDTH]); ROWS];
        if first_step > 0 {
            for row in 0..ROWS {
                // SAFETY: The tile for the block before has written this strip.
                sums[row] = cpu.load(unsafe { strips[row].assume_init_ref() });
            }
        }
        for (index, step) in steps.chunks_exact(width).enumerate() {
            prefetch(ahead.wrapping_add(index * share));
            let weights = cpu.load(step);
            for (sums, row) in sums.iter_mut().zip(rows) {
                // SAFETY: Each row was cut to the same `block` as `steps`.
                cpu.dot(sums, unsafe { *row.get_unchecked(index) }, weights);
            }
        }

        let mut results = [[0.0; MAX_PANEL_WIDTH]; ROWS];
        for row in 0..ROWS {
            cpu.store(sums[row], &mut results[row]);
        }
        for (row, (strip, result)) in (first_row..).zip(strips.iter_mut().zip(&mut results)) {
            if block.end == self.depth {
                finish(row, self.first_output, &mut result[..width]);
            }
            strip.write_copy_of_slice(&result[..width]);
        }
    }
}

#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
fn prefetch(address: *const Word) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: Every x86-64 CPU has the instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
}
