//! The dense layer, and the one place where a [`Precision`] selects a kernel.

use memmap2::Mmap;

#[cfg(target_arch = "x86_64")]
use crate::kernels::bf16;
use crate::kernels::{int8, portable};
use crate::matrix::Matrix;
use crate::weights::{ConversionCache, Scope, Tensor};
use crate::{Error, Precision};

pub(crate) struct Linear {
    weights: Packed,
    bias: Vec<f32>,
}

enum Packed {
    Int8(Box<dyn int8::Kernel>, Mmap),
    #[cfg(target_arch = "x86_64")]
    Bf16(bf16::PackedWeights),
    F32(portable::PackedWeights),
}

impl Linear {
    pub(crate) fn load(scope: &Scope<'_>, inputs: usize, outputs: usize) -> Result<Self, Error> {
        Ok(Self { bias: scope.vector("bias", outputs)?, ..Self::load_unbiased(scope, inputs, outputs)? })
    }

    pub(crate) fn load_unbiased(scope: &Scope<'_>, inputs: usize, outputs: usize) -> Result<Self, Error> {
        let tensor = scope.tensor("weight", &[outputs, inputs])?;
        Self::new(&tensor, [inputs, outputs], scope.precision(), scope.conversions())
            .map_err(Error::io(scope.path()))
    }

    /// A layer with no bias. A matrix whose shape the precision's kernel does not support stays in `f32`.
    pub(crate) fn new(
        tensor: &Tensor<'_>,
        [inputs, outputs]: [usize; 2],
        precision: Precision,
        conversions: &ConversionCache,
    ) -> std::io::Result<Self> {
        let words = || tensor.words(0..outputs * inputs);
        let weights = match precision {
            Precision::Int8
                if int8::supports_shape(inputs, outputs)
                    && let Some(kernel) = int8::current() =>
            {
                let size = int8::packed_size(inputs, outputs);
                let bytes =
                    conversions.get(tensor.name(), size, |bytes| kernel.pack(&words(), inputs, bytes))?;
                Packed::Int8(kernel, bytes)
            }
            #[cfg(target_arch = "x86_64")]
            Precision::Bf16
                if bf16::supports_shape(inputs, outputs)
                    && let Some(cpu) = bf16::cpu() =>
            {
                Packed::Bf16(bf16::PackedWeights::new(cpu, &words(), inputs)?)
            }
            _ => Packed::F32(portable::PackedWeights::new(&words(), inputs)?),
        };
        Ok(Self { weights, bias: vec![0.0; outputs] })
    }

    pub(crate) fn apply(&self, input: &Matrix) -> Matrix {
        match &self.weights {
            Packed::Int8(kernel, packed) => kernel.multiply(packed, input, &self.bias),
            #[cfg(target_arch = "x86_64")]
            Packed::Bf16(weights) => weights.multiply(input, &self.bias),
            Packed::F32(weights) => weights.multiply(input, &self.bias),
        }
    }
}
