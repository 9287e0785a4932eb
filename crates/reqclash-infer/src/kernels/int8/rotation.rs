//! A rotation that spreads each value of a row over all of them: a Walsh-Hadamard transform.

use std::arch::x86_64::{
    __m512, _mm512_add_ps, _mm512_fmadd_ps, _mm512_mul_ps, _mm512_permute_ps, _mm512_set1_ps,
    _mm512_setzero_ps, _mm512_shuffle_f32x4, _mm512_sub_ps,
};
use std::array;

use bytemuck::cast;

use crate::kernels::avx512::LANES;

/// The vectors that are transformed together, in registers.
const GROUP: usize = 8;
/// A row's length has to be a multiple of this.
pub(super) const GROUP_LENGTH: usize = GROUP * LANES;

/// By what factor [`rotate`] multiplies the dot product of two rows of this length.
pub(super) fn gain(length: usize) -> f32 {
    (1 << length.trailing_zeros()) as f32
}

/// Sets `rotated` to the transform of `row × factors`.
#[target_feature(enable = "avx512f")]
pub(super) fn rotate(row: &[f32], factors: &[f32], rotated: &mut [__m512]) {
    let signs: [__m512; 4] = [1, 2, 4, 8]
        .map(|bit| cast(array::from_fn::<f32, LANES, _>(|i| if i & bit == 0 { 1.0 } else { -1.0 })));
    let (row, factors) = (row.as_chunks::<GROUP_LENGTH>().0, factors.as_chunks::<GROUP_LENGTH>().0);
    for ((row, factors), rotated) in row.iter().zip(factors).zip(rotated.as_chunks_mut().0) {
        let [mut group, factors]: [[__m512; GROUP]; 2] = [cast(*row), cast(*factors)];
        for at in 0..GROUP {
            group[at] = within(_mm512_mul_ps(group[at], factors[at]), signs);
        }
        across(&mut group, 1);
        across(&mut group, 2);
        across(&mut group, 4);
        *rotated = group;
    }
    let mut distance = GROUP;
    while rotated.len().is_multiple_of(2 * distance) {
        across(rotated, distance);
        distance *= 2;
    }
    if distance < rotated.len() {
        reflect(rotated, distance);
    }
}

/// Replaces each two lanes that are 1 apart by their sum and difference; then those 2, 4 and 8 apart.
#[inline]
#[target_feature(enable = "avx512f")]
fn within(x: __m512, signs: [__m512; 4]) -> __m512 {
    const NEIGHBOURS: i32 = 0b10_11_00_01;
    const HALVES: i32 = 0b01_00_11_10;

    let x = _mm512_fmadd_ps(x, signs[0], _mm512_permute_ps::<NEIGHBOURS>(x));
    let x = _mm512_fmadd_ps(x, signs[1], _mm512_permute_ps::<HALVES>(x));
    let x = _mm512_fmadd_ps(x, signs[2], _mm512_shuffle_f32x4::<NEIGHBOURS>(x, x));
    _mm512_fmadd_ps(x, signs[3], _mm512_shuffle_f32x4::<HALVES>(x, x))
}

/// Replaces each two vectors that are `distance` apart by their sum and difference.
#[inline]
#[target_feature(enable = "avx512f")]
fn across(vectors: &mut [__m512], distance: usize) {
    for first in 0..vectors.len() / 2 {
        // The distance is a power of two. This puts a zero in at its bit.
        let at = first + (first & !(distance - 1));
        let (a, b) = (vectors[at], vectors[at + distance]);
        (vectors[at], vectors[at + distance]) = (_mm512_add_ps(a, b), _mm512_sub_ps(a, b));
    }
}

/// Mixes an odd number of blocks, which no Hadamard matrix can, by a Householder reflection.
#[target_feature(enable = "avx512f")]
fn reflect(vectors: &mut [__m512], block: usize) {
    let blocks = vectors.len() / block;
    let share = _mm512_set1_ps(-2.0 / blocks as f32);
    for offset in 0..block {
        let mut sum = _mm512_setzero_ps();
        for at in 0..blocks {
            sum = _mm512_add_ps(sum, vectors[at * block + offset]);
        }
        for at in 0..blocks {
            vectors[at * block + offset] = _mm512_fmadd_ps(sum, share, vectors[at * block + offset]);
        }
    }
}
