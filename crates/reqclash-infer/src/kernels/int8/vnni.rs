//! The kernel's instructions as the CPU executes them.

#![allow(unsafe_code)]

use std::arch::x86_64::{__m128i, __m512, __m512i, _mm512_dpbusd_epi32, _mm512_set1_epi32};

use bytemuck::cast;

use super::input::{self, Range};
use super::{Instructions, rotation};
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

impl Instructions for Vnni {
    fn rotate(self, row: &[f32], factors: &[f32], rotated: &mut [__m512]) {
        // SAFETY: `self` proves that the CPU has AVX-512 F.
        unsafe { rotation::rotate(row, factors, rotated) }
    }

    fn round(self, values: &[__m512], bytes: &mut [__m128i]) -> Range {
        // SAFETY: `self` proves that the CPU has AVX-512 F.
        unsafe { input::round(values, bytes) }
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::{Zeroable, cast_slice};

    use super::*;
    use crate::kernels::avx512::LANES;
    use crate::kernels::int8::emulated::Emulated;
    use crate::kernels::int8::tests::SHAPES;
    use crate::matrix::Matrix;

    #[test]
    #[ignore = "needs AVX-512 F"]
    fn on_avx512f_rotation_and_rounding_are_the_emulated_ones() {
        assert!(is_x86_feature_detected!("avx512f"));
        for (inputs, _) in SHAPES {
            let factors = Matrix::noise(1, inputs, 1);
            for row in Matrix::noise(20, inputs, 2).rows() {
                let blank =
                    (vec![Zeroable::zeroed(); inputs / LANES], vec![Zeroable::zeroed(); inputs / LANES]);
                let ((mut rotated, mut bytes), (mut expected_rotated, mut expected_bytes)) =
                    (blank.clone(), blank);
                // SAFETY: The assertion above shows that the CPU has AVX-512 F.
                let range = unsafe {
                    rotation::rotate(row, factors.values(), &mut rotated);
                    input::round(&rotated, &mut bytes)
                };
                Emulated.rotate(row, factors.values(), &mut expected_rotated);
                assert_eq!(cast_slice::<_, f32>(&rotated), cast_slice::<_, f32>(&expected_rotated));
                assert_eq!(range, Emulated.round(&expected_rotated, &mut expected_bytes));
                assert_eq!(cast_slice::<_, u8>(&bytes), cast_slice::<_, u8>(&expected_bytes));
            }
        }
    }
}
