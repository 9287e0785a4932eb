//! Tensors from a safetensors file, without ever holding the file in memory.
//!
//! Each tensor gets a memory map of its own. So a tensor that is repacked for a kernel is unmapped as
//! soon as it is dropped, and only those rows of an embedding table that are looked up are ever read.

mod adapter;
mod converted;

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};

use half::{bf16, f16};
use memmap2::{Mmap, MmapMut, MmapOptions};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

use self::adapter::{AdapterTensors, LowRankUpdate};
use crate::files::WEIGHTS;
use crate::{Error, ModelFiles, Precision};
pub(crate) use converted::{ConversionCache, remove_conversions};

/// An open weights file with any adapter, and the precision that its layers are to be converted to.
pub(crate) struct Weights<'f> {
    path: PathBuf,
    file: File,
    metadata: Metadata,
    data_start: usize,
    adapter: Option<AdapterTensors<'f>>,
    precision: Precision,
    conversions: ConversionCache,
}

impl<'f> Weights<'f> {
    pub(crate) fn open(files: &'f ModelFiles, precision: Precision) -> Result<Self, Error> {
        if !precision.is_available() {
            return Err(Error::PrecisionUnavailable(precision.into()));
        }
        let path = files.path(WEIGHTS);
        let file = File::open(&path).map_err(Error::io(&path))?;
        // This also checks that the tensors fill the file exactly, so each lies within it.
        let (header, metadata) =
            SafeTensors::read_metadata(&map(&file, &MmapOptions::new()).map_err(Error::io(&path))?)
                .map_err(|reason| Error::damaged(&path, reason))?;
        Ok(Self {
            path,
            file,
            metadata,
            data_start: size_of::<u64>() + header,
            adapter: files.adapter().map(AdapterTensors::new).transpose()?,
            precision,
            conversions: ConversionCache::of(files, precision),
        })
    }

    pub(crate) fn root(&self) -> Scope<'_> {
        Scope { weights: self, prefix: String::new() }
    }
}

/// The tensors whose names share a dotted prefix, such as `encoder.layer.3.`.
pub(crate) struct Scope<'a> {
    weights: &'a Weights<'a>,
    prefix: String,
}

impl<'a> Scope<'a> {
    pub(crate) fn at(&self, name: impl Display) -> Self {
        Self { weights: self.weights, prefix: format!("{}{name}.", self.prefix) }
    }

    /// The full name of what has this name in the scope.
    pub(crate) fn name(&self, name: &str) -> String {
        format!("{}{name}", self.prefix)
    }

    pub(crate) fn precision(&self) -> Precision {
        self.weights.precision
    }

    pub(crate) fn conversions(&self) -> &ConversionCache {
        &self.weights.conversions
    }

    pub(crate) fn path(&self) -> &Path {
        &self.weights.path
    }

    /// The number of tensors in the whole file.
    pub(crate) fn tensor_count(&self) -> usize {
        self.weights.metadata.tensors().len()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.weights.metadata.info(&self.name(name)).is_some()
    }

    /// A tensor, as any adapter changes it.
    pub(crate) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor<'a>, Error> {
        let Some(adapter) = &self.weights.adapter else { return self.own_tensor(name, shape) };
        let full_name = self.name(name);
        if let Some(part) = adapter.replacement(&full_name, shape)? {
            let bytes = Box::new(part.bytes);
            return Ok(Tensor { name: full_name, bytes, format: part.format, update: None });
        }
        Ok(Tensor { update: adapter.update(&full_name, shape)?, ..self.own_tensor(name, shape)? })
    }

    /// A tensor as the model's own file has it.
    pub(crate) fn own_tensor(&self, name: &str, shape: &[usize]) -> Result<Tensor<'static>, Error> {
        let Weights { path, file, metadata, data_start, .. } = self.weights;
        let tensor = self.name(name);
        let Some(info) = metadata.info(&tensor) else {
            return Err(Error::MissingTensor { path: path.clone(), tensor });
        };
        let format = Format::checked(path, &tensor, info.dtype, [&info.shape, shape])?;
        let (start, end) = info.data_offsets;
        let bytes = map(file, MmapOptions::new().offset((data_start + start) as u64).len(end - start));
        Ok(Tensor { name: tensor, bytes: Box::new(bytes.map_err(Error::io(path))?), format, update: None })
    }

    pub(crate) fn vector(&self, name: &str, len: usize) -> Result<Vec<f32>, Error> {
        Ok(self.tensor(name, &[len])?.values(0..len).collect())
    }
}

#[derive(Clone, Copy)]
enum Format {
    F32,
    F16,
    Bf16,
}

impl Format {
    /// The format of a tensor in the file at `path`, if its shape is the expected one.
    fn checked(
        path: &Path,
        name: &str,
        dtype: Dtype,
        [found, expected]: [&[usize]; 2],
    ) -> Result<Self, Error> {
        if found != expected {
            let (expected, found) = (expected.to_vec(), found.to_vec());
            return Err(Error::WrongShape { path: path.into(), tensor: name.into(), expected, found });
        }
        match dtype {
            Dtype::F32 => Ok(Self::F32),
            Dtype::F16 => Ok(Self::F16),
            Dtype::BF16 => Ok(Self::Bf16),
            other => Err(Error::Unsupported {
                model: path.display().to_string(),
                found: format!("the type {other} for tensor `{name}`"),
                supported: "F32, F16 and BF16".to_owned(),
            }),
        }
    }

    fn words(self, bytes: &[u8], range: Range<usize>) -> Cow<'_, [[u8; 4]]> {
        let widen = |to_f32: fn([u8; 2]) -> f32| {
            bytes.as_chunks().0[range.clone()].iter().map(|&half| to_f32(half).to_le_bytes()).collect()
        };
        match self {
            Self::F32 => Cow::Borrowed(&bytes.as_chunks().0[range]),
            Self::F16 => widen(|bytes| f16::from_le_bytes(bytes).to_f32()),
            Self::Bf16 => widen(|bytes| bf16::from_le_bytes(bytes).to_f32()),
        }
    }
}

/// A tensor's elements in row-major order, read from the file on demand.
pub(crate) struct Tensor<'a> {
    name: String,
    bytes: Box<dyn Deref<Target = [u8]> + Send + Sync + 'a>,
    format: Format,
    update: Option<LowRankUpdate<'a>>,
}

impl Tensor<'_> {
    /// A tensor of one repeated value, for measuring speed without a model.
    pub(crate) fn constant(len: usize, value: f32) -> io::Result<Self> {
        let mut bytes = MmapMut::map_anon(len * size_of::<f32>())?;
        bytes.as_chunks_mut().0.fill(value.to_le_bytes());
        Ok(Self { name: String::new(), bytes: Box::new(bytes), format: Format::F32, update: None })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// Whole rows as the bytes of little-endian `f32`s, since the file need not align them.
    pub(crate) fn words(&self, range: Range<usize>) -> Cow<'_, [[u8; 4]]> {
        let mut words = self.format.words(&self.bytes, range.clone());
        if let Some(update) = &self.update {
            update.add_to(words.to_mut(), range.start);
        }
        words
    }

    pub(crate) fn values(&self, range: Range<usize>) -> impl Iterator<Item = f32> {
        let words = self.words(range);
        (0..words.len()).map(move |index| f32::from_le_bytes(words[index]))
    }
}

#[allow(unsafe_code)]
fn map(file: &File, options: &MmapOptions) -> io::Result<Mmap> {
    // SAFETY: The map is sound while nobody changes the file in place. Files in the cache are written
    // once and renamed into place. For the user's own folder we rely, as every reader of safetensors
    // does, on the weights not being overwritten during a run.
    unsafe { options.map(file) }
}
