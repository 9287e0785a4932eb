//! The loop that the matrix products of every precision share.
//!
//! A *word* is 32 bits of a row: one input in `f32`, two in bf16, or four in int8. Each precision has an
//! instruction that multiplies a word with a vector of words of weights, and adds each result to a sum.
//! So the weights are packed in *panels* of a few vectors of outputs, a panel being a list of *steps*, and a
//! step holding one word for each of those outputs. A *tile* of up to six rows by one panel keeps its sums in
//! registers while it walks down the steps.

#![allow(unsafe_code)]

use std::hint::black_box;
use std::mem::MaybeUninit;
use std::{array, io, slice};

use memmap2::MmapMut;
use rayon::prelude::*;

use crate::matrix::Matrix;

pub(super) const MAX_TILE_ROWS: usize = 6;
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

    /// The rows of a tile. They are fewer if the instruction needs registers of its own.
    const TILE_ROWS: usize = MAX_TILE_ROWS;
    /// The steps that one [`Self::dot`] takes. They divide the words of a row.
    const STEPS: usize = 1;

    fn width(self) -> usize;

    fn load(self, words: &[Word]) -> Self::Registers;

    fn store(self, sums: Self::Registers, words: &mut [Word]);

    /// Adds to each sum the products of a word for each of the `steps` with that output's weights.
    fn dot(self, sums: &mut Self::Registers, words: &[Word], steps: &[Word]);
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
    assert_eq!(panels.len(), depth * outputs);
    let mut values = Vec::with_capacity(rows * outputs);
    let product = Product { values: values.as_mut_ptr(), rows, outputs };
    panels.par_chunks_exact(depth * width).enumerate().for_each(|(index, steps)| {
        fill(Column { input, depth, steps, first_output: index * width, width, product: &product });
    });
    // SAFETY: The columns tile these values, and each `Filled` shows that a column's were written.
    unsafe { values.set_len(rows * outputs) };
    Matrix::new(values, outputs)
}

/// The product of all rows with one panel, yet to be computed.
pub(super) struct Column<'a> {
    input: &'a [Word],
    depth: usize,
    steps: &'a [Word],
    first_output: usize,
    width: usize,
    product: &'a Product,
}

/// Room for the result, row by row.
struct Product {
    values: *mut f32,
    rows: usize,
    outputs: usize,
}

// SAFETY: The values are reached only through `Column::strip`, and no two columns have an output in common.
unsafe impl Sync for Product {}

/// Proof that a column was filled.
pub(super) struct Filled(());

impl Column<'_> {
    /// `finish` gets a row's number, the first output's, and the sums, which it turns into values.
    #[inline(always)]
    pub(super) fn fill<D: Dot>(mut self, cpu: D, finish: impl Fn(usize, usize, &mut [f32])) -> Filled {
        assert!(self.depth.is_multiple_of(D::STEPS));
        for first_step in (0..self.depth).step_by(BLOCK_STEPS) {
            for first_row in (0..self.product.rows).step_by(D::TILE_ROWS) {
                match D::TILE_ROWS.min(self.product.rows - first_row) {
                    1 => self.tile::<D, 1>(cpu, first_row, first_step, &finish),
                    2 => self.tile::<D, 2>(cpu, first_row, first_step, &finish),
                    3 => self.tile::<D, 3>(cpu, first_row, first_step, &finish),
                    4 => self.tile::<D, 4>(cpu, first_row, first_step, &finish),
                    5 => self.tile::<D, 5>(cpu, first_row, first_step, &finish),
                    _ => self.tile::<D, MAX_TILE_ROWS>(cpu, first_row, first_step, &finish),
                }
            }
        }
        Filled(())
    }

    #[inline(always)]
    fn tile<D: Dot, const ROWS: usize>(
        &mut self,
        cpu: D,
        first_row: usize,
        first_step: usize,
        finish: &impl Fn(usize, usize, &mut [f32]),
    ) {
        let (width, block) = (cpu.width(), first_step..self.depth.min(first_step + BLOCK_STEPS));
        let steps = &self.steps[block.start * width..block.end * width];
        // If the compiler sees that the rows are evenly spaced, it adds up their addresses anew in each step.
        let rows: [&[Word]; ROWS] =
            black_box(array::from_fn(|row| &self.input[(first_row + row) * self.depth..][block.clone()]));
        // Each tile prefetches its share of the next block, so that none waits for main memory.
        let share = width.div_ceil(self.product.rows.div_ceil(D::TILE_ROWS));
        let mut ahead = steps.as_ptr_range().end.wrapping_add(first_row / D::TILE_ROWS * block.len() * share);

        let mut sums = [cpu.load(&[0.0; MAX_PANEL_WIDTH]); ROWS];
        if first_step > 0 {
            for (row, sums) in (first_row..).zip(&mut sums) {
                // SAFETY: The tile for the block before has written this strip.
                *sums = cpu.load(unsafe { self.strip(row).assume_init_ref() });
            }
        }
        for (index, steps) in steps.chunks_exact(D::STEPS * width).enumerate() {
            prefetch(ahead);
            ahead = ahead.wrapping_add(D::STEPS * share);
            for (sums, row) in sums.iter_mut().zip(rows) {
                // SAFETY: Each row was cut to the same `block` as `steps`.
                cpu.dot(sums, unsafe { row.get_unchecked(index * D::STEPS..(index + 1) * D::STEPS) }, steps);
            }
        }

        let mut results = [[0.0; MAX_PANEL_WIDTH]; ROWS];
        for row in 0..ROWS {
            cpu.store(sums[row], &mut results[row]);
        }
        for (row, result) in (first_row..).zip(&mut results) {
            if block.end == self.depth {
                finish(row, self.first_output, &mut result[..width]);
            }
            self.strip(row).write_copy_of_slice(&result[..width]);
        }
    }

    /// The part of a row of the product that this panel yields.
    #[inline(always)]
    fn strip(&mut self, row: usize) -> &mut [MaybeUninit<f32>] {
        let &Product { values, rows, outputs } = self.product;
        assert!(row < rows);
        // SAFETY: The strip lies within the product, and belongs to this column alone.
        unsafe { slice::from_raw_parts_mut(values.add(row * outputs + self.first_output).cast(), self.width) }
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
