//! The tensors of an [`Adapter`], and how they are merged into the model's.

use std::ops::Range;

use safetensors::SafeTensors;
use safetensors::tensor::TensorView;

use super::Format;
use crate::Error;
use crate::files::Adapter;

pub(super) struct AdapterTensors<'a> {
    adapter: &'a Adapter,
    tensors: SafeTensors<'a>,
}

impl<'a> AdapterTensors<'a> {
    pub(super) fn new(adapter: &'a Adapter) -> Result<Self, Error> {
        let tensors = SafeTensors::deserialize(&adapter.bytes);
        Ok(Self { adapter, tensors: tensors.map_err(|reason| Error::damaged(&adapter.path, reason))? })
    }

    /// The tensor that replaces the model's own, if there is one.
    pub(super) fn replacement(&self, name: &str, shape: &[usize]) -> Result<Option<Part<'a>>, Error> {
        self.tensors.tensor(name).ok().map(|view| self.part(name, &view, shape)).transpose()
    }

    /// What is added to the matrix of this name, if anything.
    pub(super) fn update(&self, name: &str, shape: &[usize]) -> Result<Option<LowRankUpdate<'a>>, Error> {
        let (Some(layer), &[outputs, inputs]) = (name.strip_suffix("weight"), shape) else { return Ok(None) };
        let [down_name, up_name] = ["lora_A", "lora_B"].map(|part| format!("{layer}{part}"));
        let missing = |tensor| Error::MissingTensor { path: self.adapter.path.clone(), tensor };
        match (self.tensors.tensor(&down_name), self.tensors.tensor(&up_name)) {
            (Ok(down), Ok(up)) => {
                let rank = down.shape().first().copied().unwrap_or_default().max(1);
                let down = self.part(&down_name, &down, &[rank, inputs])?;
                let up = self.part(&up_name, &up, &[outputs, rank])?;
                Ok(Some(LowRankUpdate { down, up, rank, inputs }))
            }
            (Ok(_), Err(_)) => Err(missing(up_name)),
            (Err(_), Ok(_)) => Err(missing(down_name)),
            (Err(_), Err(_)) => Ok(None),
        }
    }

    fn part(&self, name: &str, view: &TensorView<'a>, shape: &[usize]) -> Result<Part<'a>, Error> {
        let format = Format::checked(&self.adapter.path, name, view.dtype(), [view.shape(), shape])?;
        Ok(Part { bytes: view.data(), format })
    }
}

/// One tensor of an adapter.
pub(super) struct Part<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) format: Format,
}

impl Part<'_> {
    fn values(&self, range: Range<usize>) -> Vec<f32> {
        self.format.words(self.bytes, range).iter().map(|&word| f32::from_le_bytes(word)).collect()
    }
}

/// The product `up × down`. It is computed only if the matrix is read, and so not if its conversion is cached.
pub(super) struct LowRankUpdate<'a> {
    down: Part<'a>,
    up: Part<'a>,
    rank: usize,
    inputs: usize,
}

impl LowRankUpdate<'_> {
    /// Updates whole rows of the matrix, which begin at the element `start`.
    pub(super) fn add_to(&self, words: &mut [[u8; 4]], start: usize) {
        let Self { rank, inputs, .. } = *self;
        let down = self.down.values(0..rank * inputs);
        for (row, words) in (start / inputs..).zip(words.chunks_exact_mut(inputs)) {
            for (factor, down) in self.up.values(row * rank..(row + 1) * rank).iter().zip(down.chunks(inputs))
            {
                for (word, value) in words.iter_mut().zip(down) {
                    *word = (f32::from_le_bytes(*word) + factor * value).to_le_bytes();
                }
            }
        }
    }
}
