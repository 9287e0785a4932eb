//! The kernel's instructions in plain Rust, so that its layout and rounding are tested on any x86-64 CPU.
//!
//! Unlike the CPU, this does not flush subnormal numbers to zero.

use std::arch::x86_64::{__m512, __m512i};

use bytemuck::cast;
use half::bf16;

use super::{Instructions, LANES, Run};
use crate::kernels::cpu::Features;
use crate::kernels::extension::Extension;

#[derive(Clone, Copy)]
pub(crate) struct Emulated;

impl Features for Emulated {
    fn detect() -> Option<Self> {
        Some(Self)
    }

    fn enable<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

impl Extension for Emulated {
    type Vector = __m512;
    type Panel = [__m512; 4];

    #[inline(always)]
    fn dot(self, sums: __m512, step: impl Fn(usize) -> (i32, __m512)) -> __m512 {
        let (pair, weights) = step(0);
        let low = |pair: i32| cast::<_, f32>(pair << 16);
        let high = |pair: i32| cast::<_, f32>(pair & !0xffff);
        let (mut sums, weights): ([f32; LANES], [i32; LANES]) = (cast(sums), cast(weights));
        for (sum, weights) in sums.iter_mut().zip(weights) {
            // A product of two bf16 values is exact in `f32`, so this rounds as the fused instruction does.
            *sum = *sum + high(pair) * high(weights) + low(pair) * low(weights);
        }
        cast(sums)
    }
}

impl Instructions for Emulated {
    fn round(self, run: &Run) -> __m512i {
        cast(run.map(|bytes| bf16::from_f32(f32::from_le_bytes(bytes)).to_bits()))
    }

    fn pick(self, first: __m512i, indices: __m512i, second: __m512i) -> __m512i {
        let (lanes, indices): ([i32; 2 * LANES], [u32; LANES]) = (cast([first, second]), cast(indices));
        cast(indices.map(|index| lanes[index as usize % lanes.len()]))
    }
}
