//! The kernel's instructions in plain Rust, so that its layout and rounding are tested on any x86-64 CPU.
//!
//! For finite numbers, the results are those of the CPU's instructions to the last bit.

use std::arch::x86_64::{__m128i, __m512, __m512i};

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::Instructions;
use super::input::Range;
use crate::kernels::avx512::{Extension, LANES};

#[derive(Clone, Copy)]
pub(crate) struct Emulated;

impl Extension for Emulated {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }

    /// As in `vpdpbusd`, the bytes of `word` are unsigned, those of `weights` are signed, and the sums are integers.
    #[inline(always)]
    fn dot(self, sums: __m512, word: i32, weights: __m512i) -> __m512 {
        let inputs = word.to_le_bytes().map(i32::from);
        let (mut sums, weights): ([i32; LANES], [i32; LANES]) = (cast(sums), cast(weights));
        for (sum, weights) in sums.iter_mut().zip(weights) {
            let product = |byte: usize| inputs[byte] * ((weights << (24 - 8 * byte)) >> 24);
            *sum = sum.wrapping_add(product(0) + product(1) + product(2) + product(3));
        }
        cast(sums)
    }
}

impl Instructions for Emulated {
    fn rotate(self, row: &[f32], factors: &[f32], rotated: &mut [__m512]) {
        let values: &mut [f32] = cast_slice_mut(rotated);
        for ((value, input), factor) in values.iter_mut().zip(row).zip(factors) {
            *value = input * factor;
        }
        let block = 1 << values.len().trailing_zeros();
        values.chunks_exact_mut(block).for_each(walsh_hadamard);

        let blocks = values.len() / block;
        if blocks > 1 {
            for offset in 0..block {
                let sum = values[offset..].iter().step_by(block).fold(0.0, |sum: f32, value| sum + value);
                for value in values[offset..].iter_mut().step_by(block) {
                    *value = sum.mul_add(-2.0 / blocks as f32, *value);
                }
            }
        }
    }

    fn round(self, values: &[__m512], bytes: &mut [__m128i]) -> Range {
        let values: &[f32] = cast_slice(values);
        let extreme = |pick: fn(f32, f32) -> f32| values.iter().copied().fold(values[0], pick);
        let range = Range::between(extreme(f32::min), extreme(f32::max));
        let scale = range.unit.recip();
        for (byte, value) in cast_slice_mut::<_, u8>(bytes).iter_mut().zip(values) {
            *byte = ((value - range.lowest) * scale).round_ties_even() as u8;
        }
        range
    }
}

/// The transform without normalisation, of a number of values that is a power of two.
fn walsh_hadamard(values: &mut [f32]) {
    for distance in (0..values.len().ilog2()).map(|bit| 1 << bit) {
        for pair in values.chunks_exact_mut(2 * distance) {
            let (first, second) = pair.split_at_mut(distance);
            first.iter_mut().zip(second).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
        }
    }
}
