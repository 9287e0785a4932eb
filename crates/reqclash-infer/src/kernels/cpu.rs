//! Which instructions the kernels use: the best that the CPU has, unless `REQCLASH_INSTRUCTIONS` names lesser ones.

#![allow(unsafe_code)]

use std::env;
use std::sync::LazyLock;

use rten_simd::functional::simd_map;
use rten_simd::{Isa, SimdOp, SimdUnaryOp};
use strum::{Display, EnumString, VariantArray};

use super::int8;
use crate::Error;

/// The instruction sets that have an int8 kernel, the fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum InstructionSet {
    /// AMD from Zen 4 on, and Intel's servers from Cascade Lake on.
    Avx512Vnni,
    /// Intel's laptops and desktops from Alder Lake on.
    AvxVnni,
    /// Intel's Skylake servers.
    Avx512,
    /// Nearly every x86-64 CPU since 2013.
    Avx2,
    /// ARM's dot product, which Apple's M1 and Graviton 2 have.
    Dotprod,
}

impl InstructionSet {
    /// Those that this CPU has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().filter(|&it| int8::kernel(it).is_some())
    }

    /// The one that this process uses, if the CPU has any.
    pub fn current() -> Option<Self> {
        static CURRENT: LazyLock<Option<InstructionSet>> =
            LazyLock::new(|| InstructionSet::asked().ok().flatten().or(InstructionSet::available().next()));
        *CURRENT
    }

    /// The one that `REQCLASH_INSTRUCTIONS` names, if it is set. One that this CPU lacks is an error.
    pub(crate) fn asked() -> Result<Option<Self>, Error> {
        let Some(name) = env::var_os("REQCLASH_INSTRUCTIONS").filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        let name = name.to_string_lossy().into_owned();
        match Self::available().find(|it| name.parse() == Ok(*it)) {
            None => Err(Error::InstructionsUnavailable { name, available: Self::available().collect() }),
            found => Ok(found),
        }
    }
}

/// A value is proof that the CPU has certain features.
pub(crate) trait Features: Copy + Send + Sync + 'static {
    fn detect() -> Option<Self>;

    /// Runs `work` where the compiler may use the features. To gain from that, `work` and all that it calls on the way
    /// to an instruction must be `#[inline(always)]`.
    fn enable<T>(self, work: impl FnOnce() -> T) -> T;
}

/// Defines a type of [`Features`] that only `detect` can make.
macro_rules! features {
    ($name:ident, $is_detected:ident, $($feature:tt),+) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name(());

        impl Features for $name {
            fn detect() -> Option<Self> {
                ($(std::arch::$is_detected!($feature))&&+).then_some(Self(()))
            }

            #[inline(always)]
            fn enable<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                fn enabled<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }

                // SAFETY: `self` proves that the CPU has these features.
                unsafe { enabled(work) }
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
features!(Avx2, is_x86_feature_detected, "avx2", "fma", "f16c");
#[cfg(target_arch = "x86_64")]
features!(AvxVnni, is_x86_feature_detected, "avx2", "fma", "f16c", "avxvnni");
#[cfg(target_arch = "x86_64")]
features!(Avx512, is_x86_feature_detected, "avx512f", "avx512bw", "avx512vl");
#[cfg(target_arch = "x86_64")]
features!(Avx512Vnni, is_x86_feature_detected, "avx512f", "avx512bw", "avx512vl", "avx512vnni");
#[cfg(target_arch = "x86_64")]
features!(Avx512Bf16, is_x86_feature_detected, "avx512f", "avx512bf16");
#[cfg(target_arch = "aarch64")]
features!(Dotprod, is_aarch64_feature_detected, "dotprod");

/// As [`SimdOp::dispatch`], with vectors no wider than those of the current instruction set.
pub(crate) fn dispatch<Op: SimdOp>(op: Op) -> Op::Output {
    #[cfg(target_arch = "x86_64")]
    if matches!(InstructionSet::current(), Some(InstructionSet::Avx2 | InstructionSet::AvxVnni))
        && let Some((cpu, isa)) = Avx2::detect().zip(rten_simd::isa::Avx2Isa::new())
    {
        return cpu.enable(
            #[inline(always)]
            || op.eval(isa),
        );
    }
    op.dispatch()
}

/// Replaces each of `values` by its `function`.
pub(crate) fn map(function: impl SimdUnaryOp<f32>, values: &mut [f32]) {
    struct Map<'a, F>(F, &'a mut [f32]);

    impl<F: SimdUnaryOp<f32>> SimdOp for Map<'_, F> {
        type Output = ();

        #[inline(always)]
        fn eval<I: Isa>(self, isa: I) {
            simd_map(
                isa.f32(),
                self.1,
                #[inline(always)]
                |vector| self.0.eval(isa, vector),
            );
        }
    }

    dispatch(Map(function, values));
}
