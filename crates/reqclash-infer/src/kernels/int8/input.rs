//! Rows of a layer's input, rotated and rounded to bytes.

use rayon::prelude::*;
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

use super::rotation::Rotate;
use super::{HIGHEST_INPUT, low_byte};
use crate::kernels::cpu::dispatch;
use crate::kernels::panel::Word;
use crate::matrix::{MIN_ROWS_PER_TASK, Matrix};

/// What a row's bytes stand for: `lowest + byte × unit`.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub(super) lowest: f32,
    pub(super) unit: f32,
}

/// A byte for each value of `matrix`, less `offset`, and a range for each row.
pub(super) fn quantise(matrix: &Matrix, factors: &[f32], offset: u8) -> (Vec<Word>, Vec<Range>) {
    let depth = matrix.width() / size_of::<Word>();
    let mut words = vec![0.0; matrix.height() * depth];
    let rows = words.par_chunks_exact_mut(depth).enumerate().with_min_len(MIN_ROWS_PER_TASK);
    let ranges = rows.map_init(
        || vec![0.0; matrix.width()],
        |rotated, (row, words)| {
            dispatch(Rotate { row: matrix.row(row), factors, rotated });
            dispatch(Round { values: rotated, offset, bytes: bytemuck::cast_slice_mut(words) })
        },
    );
    let ranges = ranges.collect();
    (words, ranges)
}

/// Rounds the lowest value to 0 and the highest to [`HIGHEST_INPUT`], and subtracts `offset`. A row of NaN gets a range
/// of NaN, so that it shows in the product.
struct Round<'a> {
    values: &'a [f32],
    offset: u8,
    bytes: &'a mut [u8],
}

impl SimdOp for Round<'_> {
    type Output = Range;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Range {
        let (Self { values, offset, bytes }, ops) = (self, isa.f32());
        let (mut lows, mut highs) = (ops.load(values), ops.load(values));
        for pair in values.chunks_exact(2 * ops.len()) {
            let (a, b) = (ops.load(pair), ops.load(&pair[ops.len()..]));
            (lows, highs) = (ops.min(lows, ops.min(a, b)), ops.max(highs, ops.max(a, b)));
        }
        let lowest = lows.to_array().into_iter().fold(values[0], |a, b| if a < b { a } else { b });
        let highest = highs.to_array().into_iter().fold(values[0], |a, b| if a > b { a } else { b });
        // The unit is never zero, so that a row of equal values can be divided by it.
        let unit = (highest - lowest) / f32::from(HIGHEST_INPUT) + f32::MIN_POSITIVE;
        let scale = unit.recip();
        for (byte, value) in bytes.iter_mut().zip(values) {
            *byte = low_byte((value - lowest) * scale).wrapping_sub(offset);
        }
        Range { lowest, unit }
    }
}
