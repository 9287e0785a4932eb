//! The kernel's instruction on x86-64. Without VNNI it takes three: products that are added in pairs, a sum of two
//! pairs, and an addition. A pair's sum saturates at 16 bits, which [`weights`](super::weights) rules out.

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

    /// The ones and the products need registers too.
    const TILE_ROWS: usize = 5;

    #[inline(always)]
    fn dot(self, sums: __m256i, word: i32, weights: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe {
            let pairs = _mm256_maddubs_epi16(_mm256_set1_epi32(word), weights);
            _mm256_add_epi32(sums, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)))
        }
    }
}

impl Extension for AvxVnni {
    type Vector = __m256i;
    type Panel = [__m256i; 2];

    #[inline(always)]
    fn dot(self, sums: __m256i, word: i32, weights: __m256i) -> __m256i {
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe { _mm256_dpbusd_avx_epi32(sums, _mm256_set1_epi32(word), weights) }
    }
}

impl Extension for Avx512 {
    type Vector = __m512i;
    type Panel = [__m512i; 4];

    #[inline(always)]
    fn dot(self, sums: __m512i, word: i32, weights: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe {
            let pairs = _mm512_maddubs_epi16(_mm512_set1_epi32(word), weights);
            _mm512_add_epi32(sums, _mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
        }
    }
}

impl Extension for Avx512Vnni {
    type Vector = __m512i;
    type Panel = [__m512i; 4];

    #[inline(always)]
    fn dot(self, sums: __m512i, word: i32, weights: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has these instructions.
        unsafe { _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(word), weights) }
    }
}
