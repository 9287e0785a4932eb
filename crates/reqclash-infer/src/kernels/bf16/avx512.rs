//! The kernel's instructions as the CPU executes them.

#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m512, __m512i, _mm512_cvtne2ps_pbh, _mm512_dpbf16_ps, _mm512_permutex2var_epi32, _mm512_set1_epi32,
};

use bytemuck::cast;

use super::{Instructions, Run};
use crate::kernels::cpu::Avx512Bf16;
use crate::kernels::extension::Extension;

impl Extension for Avx512Bf16 {
    type Vector = __m512;
    type Panel = [__m512; 4];

    #[inline(always)]
    fn dot(self, sums: __m512, step: impl Fn(usize) -> (i32, __m512)) -> __m512 {
        let (pair, weights) = step(0);
        // SAFETY: `self` proves that the CPU has both instructions.
        unsafe { _mm512_dpbf16_ps(sums, cast(_mm512_set1_epi32(pair)), cast(weights)) }
    }
}

impl Instructions for Avx512Bf16 {
    #[inline(always)]
    fn round(self, run: &Run) -> __m512i {
        let [low, high]: [__m512; 2] = cast(*run);
        // SAFETY: `self` proves that the CPU has the instruction.
        cast(unsafe { _mm512_cvtne2ps_pbh(high, low) })
    }

    #[inline(always)]
    fn pick(self, first: __m512i, indices: __m512i, second: __m512i) -> __m512i {
        // SAFETY: `self` proves that the CPU has the instruction.
        unsafe { _mm512_permutex2var_epi32(first, indices, second) }
    }
}
