//! A rotation that spreads each value of a row over all of them: a Walsh-Hadamard transform.
//!
//! Its steps have one order, whatever the width of the CPU's vectors, so the result is always the same.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

const MAX_LANES: usize = 16;
/// The vectors that are transformed together, in registers.
const GROUP: usize = 8;
/// A row's length has to be a multiple of this.
pub(super) const GROUP_LENGTH: usize = GROUP * MAX_LANES;

/// By what factor [`Rotate`] multiplies the dot product of two rows of this length.
pub(super) fn gain(length: usize) -> f32 {
    (1 << length.trailing_zeros()) as f32
}

/// Sets `rotated` to the transform of `row × factors`.
pub(super) struct Rotate<'a> {
    pub(super) row: &'a [f32],
    pub(super) factors: &'a [f32],
    pub(super) rotated: &'a mut [f32],
}

impl SimdOp for Rotate<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let (Self { row, factors, rotated }, ops) = (self, isa.f32());
        let mut distance = GROUP * ops.len();
        let sources = row.chunks_exact(distance).zip(factors.chunks_exact(distance));
        for ((row, factors), rotated) in sources.zip(rotated.chunks_exact_mut(distance)) {
            let mut group = [ops.zero(); GROUP];
            for (at, vector) in group.iter_mut().enumerate() {
                let x = ops.mul(ops.load(&row[at * ops.len()..]), ops.load(&factors[at * ops.len()..]));
                *vector =
                    within::<I, 8>(isa, within::<I, 4>(isa, within::<I, 2>(isa, within::<I, 1>(isa, x))));
            }
            let group = across::<I, 4>(isa, across::<I, 2>(isa, across::<I, 1>(isa, group)));
            for (at, vector) in group.into_iter().enumerate() {
                ops.store(vector, &mut rotated[at * ops.len()..]);
            }
        }
        while rotated.len().is_multiple_of(2 * distance) {
            for pair in rotated.chunks_exact_mut(2 * distance) {
                let (first, second) = pair.split_at_mut(distance);
                for (a, b) in first.chunks_exact_mut(ops.len()).zip(second.chunks_exact_mut(ops.len())) {
                    let (x, y) = (ops.load(a), ops.load(b));
                    ops.store(ops.add(x, y), a);
                    ops.store(ops.sub(x, y), b);
                }
            }
            distance *= 2;
        }
        if distance < rotated.len() {
            reflect(isa, rotated, distance);
        }
    }
}

/// Replaces each two lanes that are `DISTANCE` apart by their sum and difference, if the vector is that wide. The
/// compiler turns the arrays into one shuffle and a constant.
#[inline(always)]
fn within<I: Isa, const DISTANCE: usize>(isa: I, x: I::F32) -> I::F32 {
    let (ops, values) = (isa.f32(), x.to_array());
    if DISTANCE >= ops.len() {
        return x;
    }
    let (mut signs, mut partners) = (values, values);
    for at in 0..ops.len() {
        (signs[at], partners[at]) = (if at & DISTANCE == 0 { 1.0 } else { -1.0 }, values[at ^ DISTANCE]);
    }
    ops.mul_add(x, ops.load(signs.as_ref()), ops.load(partners.as_ref()))
}

/// Replaces each two vectors that are `DISTANCE` apart by their sum and difference.
#[inline(always)]
fn across<I: Isa, const DISTANCE: usize>(isa: I, mut group: [I::F32; GROUP]) -> [I::F32; GROUP] {
    for first in 0..GROUP / 2 {
        // The distance is a power of two. This puts a zero in at its bit.
        let at = first + (first & !(DISTANCE - 1));
        let (a, b) = (group[at], group[at + DISTANCE]);
        (group[at], group[at + DISTANCE]) = (isa.f32().add(a, b), isa.f32().sub(a, b));
    }
    group
}

/// Mixes an odd number of blocks, which no Hadamard matrix can, by a Householder reflection.
#[inline(always)]
fn reflect<I: Isa>(isa: I, values: &mut [f32], block: usize) {
    let (ops, blocks) = (isa.f32(), values.len() / block);
    let share = ops.splat(-2.0 / blocks as f32);
    for offset in (0..block).step_by(ops.len()) {
        let mut sum = ops.zero();
        for at in 0..blocks {
            sum = ops.add(sum, ops.load(&values[at * block + offset..]));
        }
        for at in 0..blocks {
            let place = &mut values[at * block + offset..];
            ops.store(ops.mul_add(sum, share, ops.load(place)), place);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::Matrix;

    #[test]
    fn keeps_dot_products_and_spreads_one_value_over_the_row() {
        for length in [128, 256, 384, 768, 3072] {
            let rotated = |row: &[f32]| {
                let mut rotated = vec![0.0; length];
                Rotate { row, factors: &vec![1.0; length], rotated: &mut rotated }.dispatch();
                rotated
            };
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let rows = Matrix::noise(2, length, 1);
            let product = dot(&rotated(rows.row(0)), &rotated(rows.row(1))) / gain(length);
            assert!((product - dot(rows.row(0), rows.row(1))).abs() < 1e-3);

            let mut single = vec![0.0; length];
            single[77] = 1.0;
            assert!(rotated(&single).iter().all(|value| (0.3..=1.0).contains(&value.abs())));
        }
    }
}
