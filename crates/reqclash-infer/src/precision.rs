//! The choice of arithmetic, made at run time so that one binary suits every CPU.

use std::env;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

#[cfg(target_arch = "x86_64")]
use crate::kernels::bf16;
use crate::{Error, InstructionSet, Task};

/// The number format of the large matrix products, the fastest first. Everything else is always `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[derive(Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Precision {
    /// 8-bit factors and 32-bit sums, in a quarter of the memory. Needs AVX2, or ARM's dot product.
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
        // Rounding can flip a near tie between two tokens, which changes the rest of a generated reply.
        let is_precise_enough = |it: &Self| *it != Self::Int8 || task != Task::Generation;
        Self::ALL.into_iter().filter(is_precise_enough).find(|it| it.is_available()).unwrap_or(Self::F32)
    }

    /// The [best](Self::best) precision for `task`, unless `asked` is a finer one.
    pub fn for_task(task: Task, asked: Option<Self>) -> Self {
        let best = Self::best(task);
        asked.map_or(best, |asked| asked.max(best))
    }

    /// The precision that `REQCLASH_PRECISION` names, if it is set. One that this CPU lacks is an error, as is such an
    /// instruction set in `REQCLASH_INSTRUCTIONS`.
    pub fn asked() -> Result<Option<Self>, Error> {
        InstructionSet::asked()?;
        let Some(name) = env::var_os("REQCLASH_PRECISION").filter(|name| !name.is_empty()) else {
            return Ok(None);
        };
        match name.to_str().and_then(|name| name.parse::<Self>().ok()) {
            None => Err(Error::UnknownPrecision(name.to_string_lossy().into_owned())),
            Some(asked) if asked.is_available() => Ok(Some(asked)),
            Some(asked) => Err(Error::PrecisionUnavailable(asked.into())),
        }
    }

    /// Whether this CPU can compute in this precision.
    pub fn is_available(self) -> bool {
        match self {
            Self::Int8 => InstructionSet::current().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Bf16 => bf16::cpu().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            Self::Bf16 => false,
            Self::F32 => true,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_finer_precision_than_the_best_can_be_asked_for() {
        for task in [Task::Embedding, Task::Entailment, Task::Generation] {
            assert_eq!(Precision::for_task(task, None), Precision::best(task));
            assert_eq!(Precision::for_task(task, Some(Precision::Int8)), Precision::best(task));
            assert_eq!(Precision::for_task(task, Some(Precision::F32)), Precision::F32);
        }
        assert_ne!(Precision::best(Task::Generation), Precision::Int8);
    }
}
