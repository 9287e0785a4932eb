//! A layer's weights as bytes that can be kept in a file: rotated, rounded, and packed in panels.

use bytemuck::{cast_slice, cast_slice_mut};

use super::rotation::{Rotate, gain};
use super::{HIGHEST_INPUT, Instructions, low_byte};
use crate::kernels::cpu::dispatch;
use crate::kernels::panel::Word;

/// The parts of the packed bytes, in their order.
pub(super) struct Layout<'a> {
    pub(super) panels: &'a [Word],
    /// For each output, the value of one unit of its rounded weights.
    pub(super) units: &'a [f32],
    /// For each output, the sum of its weights, in those units.
    pub(super) totals: &'a [f32],
    /// What each input is multiplied by before its rotation.
    pub(super) factors: &'a [f32],
}

impl<'a> Layout<'a> {
    pub(super) fn of(bytes: &'a [u8], inputs: usize, outputs: usize) -> Self {
        let (panels, rest) = bytes.split_at(inputs * outputs);
        let (units, rest) = cast_slice::<_, f32>(rest).split_at(outputs);
        let (totals, factors) = rest.split_at(outputs);
        Self { panels: cast_slice(panels), units, totals, factors }
    }
}

/// The size of a packed matrix in bytes.
pub(crate) fn packed_size(inputs: usize, outputs: usize) -> usize {
    inputs * outputs + (2 * outputs + inputs) * size_of::<f32>()
}

/// Fills `packed` from little-endian `f32` weights that have a row of `inputs` values for each output.
pub(super) fn pack<I: Instructions>(cpu: I, weights: &[[u8; 4]], inputs: usize, packed: &mut [u8]) {
    let (panels, rest) = packed.split_at_mut(weights.len());
    let (units, rest) = cast_slice_mut::<_, f32>(rest).split_at_mut(weights.len() / inputs);
    let (totals, factors) = rest.split_at_mut(units.len());
    let words: &mut [[i8; 4]] = cast_slice_mut(panels);
    let (mut row, mut rotated, mut rounded) = (vec![0.0; inputs], vec![0.0; inputs], vec![0; inputs]);
    cpu.enable(
        #[inline(always)]
        || {
            scaling_factors(weights, factors);
            let inverses: Vec<f32> = factors.iter().map(|factor| factor.recip()).collect();
            for (output, source) in weights.chunks_exact(inputs).enumerate() {
                row.iter_mut().zip(source).for_each(|(value, word)| *value = f32::from_le_bytes(*word));
                dispatch(Rotate { row: &row, factors: &inverses, rotated: &mut rotated });
                units[output] = round(&rotated, &mut rounded) / gain(inputs);
                totals[output] = rounded.iter().map(|&it| i32::from(it)).sum::<i32>() as f32;

                let source = rounded.as_chunks().0;
                let panel = &mut words[output / I::PANEL_WIDTH * I::PANEL_WIDTH * source.len()..];
                for (step, word) in panel.chunks_exact_mut(I::PANEL_WIDTH).zip(source) {
                    step[output % I::PANEL_WIDTH] = *word;
                }
            }
        },
    );
}

/// Sets a factor for each input, which is small where its weights are, since such inputs tend to be large.
/// The signs are pseudo-random, so that the rotation cannot concentrate a smooth row in one value.
#[inline(always)]
fn scaling_factors(weights: &[[u8; 4]], factors: &mut [f32]) {
    /// Keeps the factor of an input whose weights are all zero invertible.
    const MIN_SQUARED_NORM: f32 = 1e-12;

    let square = |value: f32| value * value;
    factors.fill(MIN_SQUARED_NORM);
    for row in weights.chunks_exact(factors.len()) {
        factors.iter_mut().zip(row).for_each(|(sum, word)| *sum += square(f32::from_le_bytes(*word)));
    }
    let mut state = 0x2545_f491_u32;
    for factor in factors {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        *factor = factor.sqrt().sqrt().copysign(state.cast_signed() as f32);
    }
}

/// Returns the value of one unit of `rounded`.
///
/// Each weight fits a byte. The sum of each pair's products with two inputs fits 16 bits, as CPUs without VNNI need.
#[inline(always)]
fn round(values: &[f32], rounded: &mut [i8]) -> f32 {
    /// Rounding two weights can add one to their sum.
    const HIGHEST_PAIR: i16 = i16::MAX / HIGHEST_INPUT as i16 - 1;
    const PAIR_SHARE: f32 = i8::MAX as f32 / HIGHEST_PAIR as f32;

    // Positive floats are ordered as their bits are, with NaN last, so a NaN is not lost here.
    let size = |value: f32| value.abs().to_bits();
    let sizes =
        values.as_chunks().0.iter().map(|&[a, b]| size(a).max(size(b)).max(size((a + b) * PAIR_SHARE)));
    let unit = f32::from_bits(sizes.fold(0, u32::max)) / f32::from(i8::MAX) + f32::MIN_POSITIVE;
    let scale = unit.recip();
    for (byte, value) in rounded.iter_mut().zip(values) {
        *byte = low_byte(value * scale).cast_signed();
    }
    unit
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    #[test]
    fn no_inputs_saturate_the_sum_of_a_pair() {
        let extremes = [vec![1.0; 128], vec![-1.0; 128], [1.0, -1.0, 0.0, 1.0].repeat(32)];
        for row in Matrix::noise(200, 128, 1).rows().chain(extremes.iter().map(Vec::as_slice)) {
            let mut rounded = [0; 128];
            let unit = round(row, &mut rounded);
            assert!(
                row.iter().zip(rounded).all(|(value, byte)| (value / unit - f32::from(byte)).abs() < 0.501)
            );
            for &[a, b] in rounded.as_chunks().0 {
                let sum = i32::from(HIGHEST_INPUT) * (i32::from(a) + i32::from(b));
                assert!(i16::try_from(sum).is_ok(), "{a} and {b}");
            }
        }
    }
}
