//! Rows of a layer's input, rotated and rounded to bytes.

use std::arch::x86_64::{
    __m128i, __m512, _mm512_cvtepi32_epi8, _mm512_cvtps_epi32, _mm512_max_ps, _mm512_min_ps, _mm512_mul_ps,
    _mm512_reduce_max_ps, _mm512_reduce_min_ps, _mm512_set1_ps, _mm512_sub_ps,
};

use bytemuck::Zeroable;
use rayon::prelude::*;

use super::Instructions;
use crate::kernels::avx512::LANES;
use crate::matrix::{MIN_ROWS_PER_TASK, Matrix};

/// What a row's bytes stand for: `lowest + byte × unit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub(super) lowest: f32,
    pub(super) unit: f32,
}

impl Range {
    /// The unit is never zero, so that a row of equal values can be divided by it.
    #[inline(always)]
    pub(super) fn between(lowest: f32, highest: f32) -> Self {
        Self { lowest, unit: (highest - lowest) / f32::from(u8::MAX) + f32::MIN_POSITIVE }
    }
}

/// A byte for each value of `matrix`, and a range for each row.
pub(super) fn quantise(
    cpu: impl Instructions,
    matrix: &Matrix,
    factors: &[f32],
) -> (Vec<__m128i>, Vec<Range>) {
    let vectors = matrix.width() / LANES;
    let mut bytes = vec![Zeroable::zeroed(); matrix.height() * vectors];
    let rows = bytes.par_chunks_exact_mut(vectors).enumerate().with_min_len(MIN_ROWS_PER_TASK);
    let ranges = rows.map_init(
        || vec![Zeroable::zeroed(); vectors],
        |rotated, (row, bytes)| {
            cpu.rotate(matrix.row(row), factors, rotated);
            cpu.round(rotated, bytes)
        },
    );
    let ranges = ranges.collect();
    (bytes, ranges)
}

/// A row of NaN gets a range of NaN, so that it shows in the product.
#[target_feature(enable = "avx512f")]
pub(super) fn round(values: &[__m512], bytes: &mut [__m128i]) -> Range {
    let (mut lows, mut highs) = (values[0], values[0]);
    for &[a, b] in values.as_chunks().0 {
        lows = _mm512_min_ps(lows, _mm512_min_ps(a, b));
        highs = _mm512_max_ps(highs, _mm512_max_ps(a, b));
    }
    let range = Range::between(_mm512_reduce_min_ps(lows), _mm512_reduce_max_ps(highs));
    let (offset, scale) = (_mm512_set1_ps(range.lowest), _mm512_set1_ps(range.unit.recip()));
    for (bytes, &values) in bytes.iter_mut().zip(values) {
        *bytes =
            _mm512_cvtepi32_epi8(_mm512_cvtps_epi32(_mm512_mul_ps(_mm512_sub_ps(values, offset), scale)));
    }
    range
}
