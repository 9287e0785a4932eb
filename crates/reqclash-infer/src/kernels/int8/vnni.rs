//! The one way to the kernel's instructions, which not every CPU has.

#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, __m512, __m512i, _mm512_dpbusd_epi32, _mm512_set1_epi32};

use bytemuck::cast;

use super::input::{self, Range};
use super::rotation;
use crate::kernels::avx512::Extension;

/// Proof that this CPU has AVX-512 F, BW and VNNI: only `detect` makes one.
#[derive(Clone, Copy)]
pub(crate) struct Vnni(());

impl Extension for Vnni {
    fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vnni");
        has_all.then_some(Self(()))
    }

    #[inline(always)]
    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx512f,avx512bw,avx512vnni")]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }

        // SAFETY: `self` proves that the CPU has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn dot(self, sums: __m512, word: i32, weights: __m512i) -> __m512 {
        // SAFETY: `self` proves that the CPU has both instructions.
        cast(unsafe { _mm512_dpbusd_epi32(cast(sums), _mm512_set1_epi32(word), weights) })
    }
}

impl Vnni {
    pub(super) fn rotate(self, row: &[f32], factors: &[f32], rotated: &mut [__m512]) {
        // SAFETY: `self` proves that the CPU has AVX-512 F.
        unsafe { rotation::rotate(row, factors, rotated) }
    }

    pub(super) fn round(self, values: &[__m512], bytes: &mut [__m128i]) -> Range {
        // SAFETY: `self` proves that the CPU has AVX-512 F.
        unsafe { input::round(values, bytes) }
    }
}
