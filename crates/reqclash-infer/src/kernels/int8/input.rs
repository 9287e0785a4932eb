//! Rows of a layer's input, rotated and rounded to bytes.

use std::array;

use rayon::prelude::*;

use super::rotation::{LANES, Lanes, rotate};
use super::{Instructions, low_byte};
use crate::kernels::panel::Word;
use crate::matrix::{MIN_ROWS_PER_TASK, Matrix};

/// What a row's bytes stand for: `lowest + byte × unit`.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub(super) lowest: f32,
    pub(super) unit: f32,
}

/// A byte for each value of `matrix`, and a range for each row.
pub(super) fn quantise<I: Instructions>(cpu: I, matrix: &Matrix, factors: &[f32]) -> (Vec<Word>, Vec<Range>) {
    let depth = matrix.width() / size_of::<Word>();
    let mut words = vec![0.0; matrix.height() * depth];
    let rows = words.par_chunks_exact_mut(depth).enumerate().with_min_len(MIN_ROWS_PER_TASK);
    let ranges = rows.map_init(
        || vec![[0.0; LANES]; matrix.width() / LANES],
        |rotated, (row, words)| {
            cpu.enable(
                #[inline(always)]
                || {
                    rotate(matrix.row(row), factors, rotated);
                    round(rotated, I::INPUT_OFFSET, bytemuck::cast_slice_mut(words))
                },
            )
        },
    );
    let ranges = ranges.collect();
    (words, ranges)
}

/// Rounds the lowest value to 0 and the highest to 255, and subtracts `offset`. A row of NaN gets a range of NaN, so
/// that it shows in the product.
#[inline(always)]
fn round(values: &[Lanes], offset: u8, bytes: &mut [u8]) -> Range {
    let lower = |a: f32, b: f32| if b < a { b } else { a };
    let higher = |a: f32, b: f32| if b > a { b } else { a };
    let (mut lows, mut highs) = (values[0], values[0]);
    for [a, b] in values.as_chunks().0 {
        lows = array::from_fn(|at| lower(lows[at], lower(a[at], b[at])));
        highs = array::from_fn(|at| higher(highs[at], higher(a[at], b[at])));
    }
    let (lowest, highest) = (lows.into_iter().fold(lows[0], lower), highs.into_iter().fold(highs[0], higher));
    // The unit is never zero, so that a row of equal values can be divided by it.
    let unit = (highest - lowest) / f32::from(u8::MAX) + f32::MIN_POSITIVE;
    let scale = unit.recip();
    for (byte, value) in bytes.iter_mut().zip(values.as_flattened()) {
        *byte = low_byte((value - lowest) * scale).wrapping_sub(offset);
    }
    Range { lowest, unit }
}
