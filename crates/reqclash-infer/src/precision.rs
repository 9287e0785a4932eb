//! The choice of arithmetic, made at run time so that one binary suits every CPU.

use std::fmt;

#[cfg(target_arch = "x86_64")]
use crate::kernels::bf16::{Cpu, Instructions};

/// The number format of the large matrix products. Everything else is always `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Precision {
    /// 16-bit factors and 32-bit sums: about twice the speed in half the memory. Needs AVX-512 BF16.
    Bf16,
    /// 32 bits throughout, on any CPU.
    F32,
}

impl Precision {
    /// The fastest precision that this CPU has.
    pub fn best() -> Self {
        if Self::Bf16.is_available() { Self::Bf16 } else { Self::F32 }
    }

    /// Whether this CPU can compute in this precision.
    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Bf16 => Cpu::detect().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Bf16 => false,
            Self::F32 => true,
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Bf16 => "bf16",
            Self::F32 => "f32",
        })
    }
}
