//! A rotation that spreads each value of a row over all of them: a Walsh-Hadamard transform.
//!
//! It is written on arrays, which the compiler turns into the vectors of each instruction set.

use std::array;

/// The values that are transformed together, in registers.
pub(super) const LANES: usize = 16;
/// A row's length has to be a multiple of this.
pub(super) const GROUP_LENGTH: usize = 8 * LANES;

pub(super) type Lanes = [f32; LANES];

/// By what factor [`rotate`] multiplies the dot product of two rows of this length.
pub(super) fn gain(length: usize) -> f32 {
    (1 << length.trailing_zeros()) as f32
}

/// Sets `rotated` to the transform of `row × factors`.
#[inline(always)]
pub(super) fn rotate(row: &[f32], factors: &[f32], rotated: &mut [Lanes]) {
    let (row, factors) = (row.as_chunks::<LANES>().0, factors.as_chunks::<LANES>().0);
    for ((row, factors), rotated) in row.iter().zip(factors).zip(&mut *rotated) {
        let scaled = array::from_fn(|at| row[at] * factors[at]);
        *rotated = within::<8>(within::<4>(within::<2>(within::<1>(scaled))));
        // Else the compiler vectorises the loop and not its body, with a transposition at each end.
        std::hint::black_box(());
    }
    let mut distance = 1;
    while rotated.len().is_multiple_of(4 * distance) {
        across_twice(rotated, distance);
        distance *= 4;
    }
    if rotated.len().is_multiple_of(2 * distance) {
        across(rotated, distance);
        distance *= 2;
    }
    if distance < rotated.len() {
        reflect(rotated, distance);
    }
}

/// Replaces each two lanes that are `DISTANCE` apart by their sum and difference.
#[inline(always)]
fn within<const DISTANCE: usize>(x: Lanes) -> Lanes {
    array::from_fn(|at| x[at].mul_add(if at & DISTANCE == 0 { 1.0 } else { -1.0 }, x[at ^ DISTANCE]))
}

#[inline(always)]
fn sum_and_difference(a: Lanes, b: Lanes) -> (Lanes, Lanes) {
    (array::from_fn(|at| a[at] + b[at]), array::from_fn(|at| a[at] - b[at]))
}

/// Replaces each two vectors that are `distance` apart by their sum and difference.
#[inline(always)]
fn across(vectors: &mut [Lanes], distance: usize) {
    for first in 0..vectors.len() / 2 {
        // The distance is a power of two. This puts a zero in at its bit.
        let at = first + (first & !(distance - 1));
        (vectors[at], vectors[at + distance]) = sum_and_difference(vectors[at], vectors[at + distance]);
    }
}

/// [`across`] at `distance` and then at twice that, in one pass.
#[inline(always)]
fn across_twice(vectors: &mut [Lanes], distance: usize) {
    for first in 0..vectors.len() / 4 {
        let [a, b, c, d] = array::from_fn(|it| first + 3 * (first & !(distance - 1)) + it * distance);
        let (low, high) =
            (sum_and_difference(vectors[a], vectors[b]), sum_and_difference(vectors[c], vectors[d]));
        (vectors[a], vectors[c]) = sum_and_difference(low.0, high.0);
        (vectors[b], vectors[d]) = sum_and_difference(low.1, high.1);
    }
}

/// Mixes an odd number of blocks, which no Hadamard matrix can, by a Householder reflection.
#[inline(always)]
fn reflect(vectors: &mut [Lanes], block: usize) {
    let blocks = vectors.len() / block;
    let share = -2.0 / blocks as f32;
    for offset in 0..block {
        let mut sum = [0.0_f32; LANES];
        for at in 0..blocks {
            sum = sum_and_difference(sum, vectors[at * block + offset]).0;
        }
        for at in 0..blocks {
            let vector = vectors[at * block + offset];
            vectors[at * block + offset] = array::from_fn(|lane| sum[lane].mul_add(share, vector[lane]));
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
                let mut rotated = vec![[0.0; LANES]; length / LANES];
                rotate(row, &vec![1.0; length], &mut rotated);
                rotated.into_flattened()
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
