//! The kernel's instruction on x86-64. Without VNNI, two steps take five: each step's products are added in pairs, the
//! two steps are added, and the result is widened and added to the sums. Until then the sums have only 16 bits, so
//! [`weights`](super::weights) keeps them small.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Instructions;
use crate::kernels::cpu::{Avx2, Avx512, Avx512Vnni, AvxVnni};
use crate::kernels::extension::Extension;

impl Instructions for Avx2 {}
impl Instructions for AvxVnni {}
impl Instructions for Avx512 {}
impl Instructions for Avx512Vnni {}

impl Extension for Avx2 {
    type Vector = __m256i;
    type Panel = [__m256i; 2];

    /// Six rows would leave no registers for the 16-bit products and the constant that widens them.
    const TILE_ROWS: usize = 4;
    const STEPS: usize = 2;

    #[inline(always)]
    fn dot(self, sums: __m256i, step: impl Fn(usize) -> (i32, __m256i)) -> __m256i {
        let ((first, first_weights), (second, second_weights)) = (step(0), step(1));
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe {
            let first = _mm256_maddubs_epi16(_mm256_set1_epi32(first), first_weights);
            let second = _mm256_maddubs_epi16(_mm256_set1_epi32(second), second_weights);
            let fours = _mm256_add_epi16(first, second);
            _mm256_add_epi32(sums, _mm256_madd_epi16(fours, _mm256_set1_epi16(1)))
        }
    }
}

impl Extension for AvxVnni {
    type Vector = __m256i;
    type Panel = [__m256i; 2];

    #[inline(always)]
    fn dot(self, sums: __m256i, step: impl Fn(usize) -> (i32, __m256i)) -> __m256i {
        let (word, weights) = step(0);
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe { _mm256_dpbusd_avx_epi32(sums, _mm256_set1_epi32(word), weights) }
    }
}

impl Extension for Avx512 {
    type Vector = __m512i;
    type Panel = [__m512i; 4];

    /// As for AVX2.
    const TILE_ROWS: usize = 4;
    const STEPS: usize = 2;

    #[inline(always)]
    fn dot(self, sums: __m512i, step: impl Fn(usize) -> (i32, __m512i)) -> __m512i {
        let ((first, first_weights), (second, second_weights)) = (step(0), step(1));
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe {
            let first = _mm512_maddubs_epi16(_mm512_set1_epi32(first), first_weights);
            let second = _mm512_maddubs_epi16(_mm512_set1_epi32(second), second_weights);
            let fours = _mm512_add_epi16(first, second);
            _mm512_add_epi32(sums, _mm512_madd_epi16(fours, _mm512_set1_epi16(1)))
        }
    }
}

impl Extension for Avx512Vnni {
    type Vector = __m512i;
    type Panel = [__m512i; 4];

    #[inline(always)]
    fn dot(self, sums: __m512i, step: impl Fn(usize) -> (i32, __m512i)) -> __m512i {
        let (word, weights) = step(0);
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe { _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(word), weights) }
    }
}
