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
/// Each weight fits a byte. Among each of the [`fours`], the weights of one sign are also small enough that their
/// products with any inputs fit 16 bits.
#[inline(always)]
fn round(values: &[f32], rounded: &mut [i8]) -> f32 {
    /// Rounding four weights can add two to their sum.
    const HIGHEST_SUM: i16 = i16::MAX / HIGHEST_INPUT as i16 - 2;

    let unit_of = |[a, b, c, d]: [f32; 4]| {
        // The size of the positive weights' sum or of the negative ones', whichever is greater.
        let sum_of_one_sign = (a + b + c + d).abs().midpoint(a.abs() + b.abs() + c.abs() + d.abs());
        let largest = a.abs().max(b.abs()).max(c.abs()).max(d.abs());
        // Positive floats are ordered as their bits are, with NaN last, so a NaN is not lost here.
        (sum_of_one_sign / f32::from(HIGHEST_SUM)).to_bits().max((largest / f32::from(i8::MAX)).to_bits())
    };
    let unit = f32::from_bits(fours(values).map(unit_of).fold(0, u32::max)) + f32::MIN_POSITIVE;
    let scale = unit.recip();
    for (byte, value) in rounded.iter_mut().zip(values) {
        *byte = low_byte(value * scale).cast_signed();
    }
    unit
}

/// The weights whose products are added in 16 bits without VNNI: a pair, and the same pair of the next word.
#[inline(always)]
fn fours<T: Copy>(row: &[T]) -> impl Iterator<Item = [T; 4]> {
    row.as_chunks().0.iter().flat_map(|&[a, b, c, d, e, f, g, h]| [[a, b, e, f], [c, d, g, h]])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    #[test]
    fn no_inputs_saturate_the_sum_of_four_products() {
        let extremes = [vec![1.0; 128], vec![-1.0; 128], [1.0, -1.0, 0.0, 1.0].repeat(32)];
        for row in Matrix::noise(200, 128, 1).rows().chain(extremes.iter().map(Vec::as_slice)) {
            let mut rounded = [0; 128];
            let unit = round(row, &mut rounded);
            assert!(
                row.iter().zip(rounded).all(|(value, byte)| (value / unit - f32::from(byte)).abs() < 0.501)
            );
            for four in fours(&rounded) {
                for of_one_sign in [four.map(|it| it.max(0)), four.map(|it| it.min(0))] {
                    let sum = i32::from(HIGHEST_INPUT) * of_one_sign.map(i32::from).iter().sum::<i32>();
                    assert!(i16::try_from(sum).is_ok(), "{four:?}");
                }
            }
        }
    }
}
