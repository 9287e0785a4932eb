//! The choice of arithmetic, made at run time so that one binary suits every CPU.

use std::{env, fmt};

#[cfg(target_arch = "x86_64")]
use crate::kernels::{avx512::Extension, bf16, int8};
use crate::{Error, Task};

/// Asks for a finer precision than the fastest.
pub(crate) const VARIABLE: &str = "REQCLASH_PRECISION";

/// The number format of the large matrix products, the fastest first. Everything else is always `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Precision {
    /// 8-bit factors and 32-bit sums, in a quarter of the memory. Needs AVX-512 VNNI.
    Int8,
    /// 16-bit factors and 32-bit sums, in half the memory. Needs AVX-512 BF16.
    Bf16,
    /// 32 bits throughout, on any CPU.
    F32,
}

impl Precision {
    /// Every precision, the fastest first.
    pub const ALL: [Self; 3] = [Self::Int8, Self::Bf16, Self::F32];

    /// The fastest precision that this CPU has and that is good enough for `task`.
    pub fn best(task: Task) -> Self {
        // In a reply, a near tie that falls the other way changes all that follows.
        let suits = |it: &Self| *it != Self::Int8 || task != Task::Generation;
        Self::ALL.into_iter().filter(suits).find(|it| it.is_available()).unwrap_or(Self::F32)
    }

    /// The [best](Self::best), unless a finer one is [asked](Self::asked) for.
    pub fn chosen(task: Task) -> Result<Self, Error> {
        let best = Self::best(task);
        Ok(Self::asked()?.map_or(best, |asked| asked.max(best)))
    }

    /// What `REQCLASH_PRECISION` names, which this CPU must have.
    pub fn asked() -> Result<Option<Self>, Error> {
        let Some(name) = env::var_os(VARIABLE).filter(|name| !name.is_empty()) else { return Ok(None) };
        match Self::ALL.into_iter().find(|it| name.eq_ignore_ascii_case(it.to_string())) {
            None => Err(Error::UnknownPrecision(name.to_string_lossy().into_owned())),
            Some(asked) if asked.is_available() => Ok(Some(asked)),
            Some(asked) => Err(Error::PrecisionUnavailable(asked)),
        }
    }

    /// Whether this CPU can compute in this precision.
    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Int8 => int8::Vnni::detect().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Bf16 => bf16::Cpu::detect().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Int8 | Self::Bf16 => false,
            Self::F32 => true,
        }
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Int8 => "int8",
            Self::Bf16 => "bf16",
            Self::F32 => "f32",
        })
    }
}
