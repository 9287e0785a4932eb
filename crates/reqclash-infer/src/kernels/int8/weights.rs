//! A layer's weights as bytes that can be kept in a file: rotated, rounded, and packed in panels.

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

use super::Instructions;
use super::rotation::gain;
use crate::kernels::avx512::{LANES, PANEL_WIDTH};
use crate::kernels::panel::Word;

/// Names the layout and the arithmetic. Change it with either, so that no older file is used.
pub(crate) const FORMAT: &str = "int8-1";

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
pub(crate) fn pack(cpu: impl Instructions, weights: &[[u8; 4]], inputs: usize, packed: &mut [u8]) {
    let (panels, rest) = packed.split_at_mut(weights.len());
    let (units, rest) = cast_slice_mut::<_, f32>(rest).split_at_mut(weights.len() / inputs);
    let (totals, factors) = rest.split_at_mut(units.len());
    let words: &mut [[i8; 4]] = cast_slice_mut(panels);
    let (mut row, mut rotated, mut rounded) =
        (vec![0.0; inputs], vec![Zeroable::zeroed(); inputs / LANES], vec![0; inputs]);
    cpu.enable(
        #[inline(always)]
        || {
            scaling_factors(weights, factors);
            let inverses: Vec<f32> = factors.iter().map(|factor| factor.recip()).collect();
            for (output, source) in weights.chunks_exact(inputs).enumerate() {
                row.iter_mut().zip(source).for_each(|(value, word)| *value = f32::from_le_bytes(*word));
                cpu.rotate(&row, &inverses, &mut rotated);
                units[output] = round(cast_slice(&rotated), &mut rounded) / gain(inputs);
                totals[output] = rounded.iter().map(|&it| i32::from(it)).sum::<i32>() as f32;

                let source = rounded.as_chunks().0;
                let panel = &mut words[output / PANEL_WIDTH * PANEL_WIDTH * source.len()..];
                for (step, word) in panel.as_chunks_mut::<PANEL_WIDTH>().0.iter_mut().zip(source) {
                    step[output % PANEL_WIDTH] = *word;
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

    factors.fill(MIN_SQUARED_NORM);
    for row in weights.chunks_exact(factors.len()) {
        factors.iter_mut().zip(row).for_each(|(sum, word)| *sum += f32::from_le_bytes(*word).powi(2));
    }
    let mut state = 0x2545_f491_u32;
    for factor in factors {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        *factor = factor.sqrt().sqrt().copysign(state.cast_signed() as f32);
    }
}

/// Returns the value of one unit of `rounded`.
#[inline(always)]
fn round(values: &[f32], rounded: &mut [i8]) -> f32 {
    /// Adding this rounds a small value of either sign to an integer, which is left in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;

    // Positive floats are ordered as their bits are, with NaN last, so a NaN is not lost here.
    let largest = values.iter().fold(0, |largest, value| value.abs().to_bits().max(largest));
    let unit = f32::from_bits(largest) / f32::from(i8::MAX) + f32::MIN_POSITIVE;
    let scale = unit.recip();
    for (byte, value) in rounded.iter_mut().zip(values) {
        *byte = (value * scale + ROUNDER).to_bits() as i8;
    }
    unit
}
