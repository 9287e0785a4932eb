//! The dense layer, and the one place where a [`Precision`] selects a kernel.

use std::path::Path;

#[cfg(target_arch = "x86_64")]
use crate::kernels::bf16::{self, Cpu, Instructions};
use crate::kernels::portable;
use crate::matrix::Matrix;
use crate::weights::Scope;
use crate::{Error, Precision};

pub(crate) struct Linear {
    weights: Packed,
    bias: Vec<f32>,
}

enum Packed {
    #[cfg(target_arch = "x86_64")]
    Bf16(bf16::PackedWeights),
    F32(portable::PackedWeights),
}

impl Linear {
    pub(crate) fn load(scope: &Scope<'_>, inputs: usize, outputs: usize) -> Result<Self, Error> {
        Ok(Self { weights: Self::pack(scope, inputs, outputs)?, bias: scope.vector("bias", outputs)? })
    }

    pub(crate) fn load_unbiased(scope: &Scope<'_>, inputs: usize, outputs: usize) -> Result<Self, Error> {
        Ok(Self { weights: Self::pack(scope, inputs, outputs)?, bias: vec![0.0; outputs] })
    }

    fn pack(scope: &Scope<'_>, inputs: usize, outputs: usize) -> Result<Packed, Error> {
        let tensor = scope.tensor("weight", &[outputs, inputs])?;
        Self::pack_words(&tensor.words(0..outputs * inputs), inputs, scope.precision(), scope.path())
    }

    /// A layer of this size that comes from no model.
    pub(crate) fn constant(precision: Precision, inputs: usize, outputs: usize) -> Result<Self, Error> {
        let words = vec![0.5_f32.to_le_bytes(); inputs * outputs];
        Ok(Self {
            weights: Self::pack_words(&words, inputs, precision, Path::new("memory"))?,
            bias: vec![0.0; outputs],
        })
    }

    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    fn pack_words(
        words: &[[u8; 4]],
        inputs: usize,
        precision: Precision,
        source: &Path,
    ) -> Result<Packed, Error> {
        Ok(match precision {
            #[cfg(target_arch = "x86_64")]
            Precision::Bf16 if bf16::suits(inputs, words.len() / inputs) => {
                let cpu = Cpu::detect().ok_or(Error::PrecisionUnavailable(Precision::Bf16))?;
                Packed::Bf16(bf16::PackedWeights::new(cpu, words, inputs).map_err(Error::io(source))?)
            }
            Precision::Bf16 | Precision::F32 => Packed::F32(portable::PackedWeights::new(words, inputs)),
        })
    }

    pub(crate) fn apply(&self, input: &Matrix) -> Matrix {
        match &self.weights {
            #[cfg(target_arch = "x86_64")]
            Packed::Bf16(weights) => weights.multiply(input, &self.bias),
            Packed::F32(weights) => weights.multiply(input, &self.bias),
        }
    }
}
