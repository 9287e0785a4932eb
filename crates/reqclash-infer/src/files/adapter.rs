//! Adapters: small files of changes that tune an entailment model to requirements.
//!
//! An adapter is a safetensors file. For a matrix `NAME.weight` it may hold `NAME.lora_A` and `NAME.lora_B`, whose
//! product `B × A` is added to it. Any other tensor replaces the model's own. `scripts/train` makes one.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use super::ADAPTER;
use crate::Error;

static SHIPPED: &[u8] = include_bytes!("../../data/adapter.safetensors");
/// The digest of the weights that the shipped adapter was trained on: `cross-encoder/nli-deberta-v3-base`.
const SHIPPED_BASE: &str = "8d22df5f181c3d57";

#[derive(Clone)]
pub(crate) struct Adapter {
    /// For messages.
    pub(crate) path: PathBuf,
    pub(crate) bytes: Cow<'static, [u8]>,
}

impl Adapter {
    /// The adapter in the model's folder, or else the shipped one if these are the weights that it was trained on.
    pub(super) fn find(folder: &Path, weights_digest: &str) -> Result<Option<Self>, Error> {
        let path = folder.join(ADAPTER);
        if path.symlink_metadata().is_ok() {
            let bytes = fs::read(&path).map_err(Error::io(&path))?.into();
            return Ok(Some(Self { path, bytes }));
        }
        Ok((weights_digest == SHIPPED_BASE).then(|| Self { path: ADAPTER.into(), bytes: SHIPPED.into() }))
    }

    /// Tells adapters apart, and is quick enough to compute at every start.
    pub(super) fn checksum(&self) -> u32 {
        crc32fast::hash(&self.bytes)
    }
}

impl fmt::Debug for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Adapter").field("path", &self.path).finish_non_exhaustive()
    }
}
