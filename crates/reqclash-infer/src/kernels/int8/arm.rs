//! The kernel's instruction on 64-bit ARM.

#![allow(unsafe_code)]

use std::arch::aarch64::{int32x4_t, vdupq_n_s32};
use std::arch::asm;

use super::Instructions;
use crate::kernels::cpu::Dotprod;
use crate::kernels::extension::Extension;

impl Instructions for Dotprod {
    const INPUT_OFFSET: u8 = 128;
}

impl Extension for Dotprod {
    type Vector = int32x4_t;
    type Panel = [int32x4_t; 4];

    #[inline(always)]
    fn dot(self, sums: int32x4_t, step: impl Fn(usize) -> (i32, int32x4_t)) -> int32x4_t {
        let (word, weights) = step(0);
        // SAFETY: `self` proves that the CPU has the instruction.
        unsafe { signed_dot(sums, word, weights) }
    }
}

/// Stable Rust has no intrinsic for this instruction.
#[inline]
#[target_feature(enable = "dotprod")]
fn signed_dot(mut sums: int32x4_t, word: i32, weights: int32x4_t) -> int32x4_t {
    // SAFETY: The feature is enabled, and the instruction touches only these registers.
    unsafe {
        asm!(
            "sdot {0:v}.4s, {1:v}.16b, {2:v}.16b",
            inout(vreg) sums,
            in(vreg) vdupq_n_s32(word),
            in(vreg) weights,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}
