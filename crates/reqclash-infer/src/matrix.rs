//! The value that flows between layers: a row for each token, the sequences of a batch end to end.

use std::ops::Range;

use rayon::prelude::*;

/// Row-wise work is handed to other threads only in pieces large enough to outweigh the overhead.
pub(crate) const MIN_ROWS_PER_TASK: usize = 32;

/// A row-major matrix with at least one column.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Matrix {
    values: Vec<f32>,
    width: usize,
}

impl Matrix {
    pub(crate) fn new(values: Vec<f32>, width: usize) -> Self {
        assert!(width > 0 && values.len().is_multiple_of(width), "the values fill whole rows");
        Self { values, width }
    }

    pub(crate) fn zeros(height: usize, width: usize) -> Self {
        Self::new(vec![0.0; height * width], width)
    }

    pub(crate) fn height(&self) -> usize {
        self.values.len() / self.width
    }

    pub(crate) fn width(&self) -> usize {
        self.width
    }

    pub(crate) fn values(&self) -> &[f32] {
        &self.values
    }

    pub(crate) fn values_mut(&mut self) -> &mut [f32] {
        &mut self.values
    }

    pub(crate) fn row(&self, index: usize) -> &[f32] {
        self.span(index..index + 1)
    }

    /// The values of consecutive rows.
    pub(crate) fn span(&self, rows: Range<usize>) -> &[f32] {
        &self.values[rows.start * self.width..rows.end * self.width]
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    pub(crate) fn par_rows_mut(&mut self) -> impl IndexedParallelIterator<Item = &mut [f32]> {
        self.values.par_chunks_exact_mut(self.width).with_min_len(MIN_ROWS_PER_TASK)
    }

    /// The first `width` columns.
    pub(crate) fn narrowed(self, width: usize) -> Self {
        if width == self.width {
            return self;
        }
        Self::new(self.rows().flat_map(|row| &row[..width]).copied().collect(), width)
    }

    /// A matrix of the given rows only.
    pub(crate) fn select(&self, rows: impl Iterator<Item = usize>) -> Self {
        Self::new(rows.flat_map(|row| self.row(row)).copied().collect(), self.width)
    }
}

/// Adds `other` to `sum`, element by element.
#[inline]
pub(crate) fn add(sum: &mut [f32], other: &[f32]) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other);
}

#[cfg(test)]
impl Matrix {
    /// Values in -1..1 without a pattern, the same for the same `seed`.
    pub(crate) fn noise(height: usize, width: usize, seed: u32) -> Self {
        let mut state = seed;
        let next = || {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            state.cast_signed() as f32 / i32::MAX as f32
        };
        Self::new(std::iter::repeat_with(next).take(height * width).collect(), width)
    }

    /// The values as a weights file holds them.
    pub(crate) fn words(&self) -> Vec<[u8; 4]> {
        self.values.iter().map(|value| value.to_le_bytes()).collect()
    }

    #[track_caller]
    pub(crate) fn assert_close(&self, expected: &[f32], tolerance: f32) {
        assert_eq!(self.values.len(), expected.len());
        for (index, (found, expected)) in self.values.iter().zip(expected).enumerate() {
            assert!((found - expected).abs() <= tolerance, "element {index}: {found} is not {expected}");
        }
    }
}
