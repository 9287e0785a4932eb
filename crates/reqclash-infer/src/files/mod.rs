//! A model's files on disk, whether they came from the hub or lie in the user's folder.

mod adapter;
mod identity;
mod integrity;

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::architecture::Architecture;
use crate::{Error, Precision, Task};
pub(crate) use adapter::Adapter;
pub use identity::ModelId;
use identity::{metadata_digest, weights_digest};
pub use integrity::Integrity;
pub(crate) use integrity::{BUFFER_BYTES, Checksum};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
const ADAPTER: &str = "adapter.safetensors";
pub(crate) const MODULES: &str = "modules.json";
pub(crate) const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";

/// The files that every model has.
pub(crate) const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// Files that a model may do without, but that change its results if it has them.
pub(crate) fn optional_files(task: Task) -> &'static [&'static str] {
    match task {
        Task::Embedding => &[MODULES, SENTENCE_CONFIG, POOLING],
        Task::Entailment | Task::Generation => &[],
    }
}

/// Every file that is used if it is there.
fn used_files(task: Task) -> impl Iterator<Item = &'static str> {
    REQUIRED.into_iter().chain(optional_files(task).iter().copied())
}

/// The configuration, tokenizer and weights of one model, found by [`Hub::fetch`](crate::Hub::fetch).
#[derive(Clone, Debug)]
pub struct ModelFiles {
    name: String,
    revision: String,
    weights_digest: String,
    adapter: Option<Adapter>,
    folder: PathBuf,
    architecture: Architecture,
    /// Where converted weights are kept, in a folder for each model.
    assets: Option<PathBuf>,
}

impl ModelFiles {
    /// The model in `folder`. Without a `commit`, its revision is a digest of the files' metadata.
    pub(crate) fn open(
        name: &str,
        folder: PathBuf,
        commit: Option<String>,
        assets: Option<PathBuf>,
    ) -> Result<Self, Error> {
        if let Some(file) = REQUIRED.into_iter().find(|file| !folder.join(file).is_file()) {
            return Err(Error::MissingFile { model: name.to_owned(), file: file.to_owned() });
        }
        let architecture = read_architecture(name, &folder)?;
        let revision = commit.unwrap_or_else(|| metadata_digest(&folder, used_files(architecture.task())));
        let weights = folder.join(WEIGHTS);
        let weights_digest = weights_digest(&weights).map_err(Error::io(&weights))?;
        let adapter = Adapter::find(&folder, &weights_digest)?;
        let weights_digest = match &adapter {
            Some(adapter) => format!("{weights_digest}+{:08x}", adapter.checksum()),
            None => weights_digest,
        };
        Ok(Self { name: name.to_owned(), revision, weights_digest, adapter, folder, architecture, assets })
    }

    /// The hub name or the folder, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hub's commit hash or, for a folder, a digest that changes when a file does.
    pub fn revision(&self) -> &str {
        &self.revision
    }

    /// What identifies the model's outputs when it runs in `precision`.
    pub fn id(&self, precision: Precision) -> ModelId {
        ModelId {
            name: self.name.clone(),
            revision: self.revision.clone(),
            weights: self.weights_digest.clone(),
            precision,
        }
    }

    /// The folder that holds the files.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// What the model computes, which follows from its architecture.
    pub fn task(&self) -> Task {
        self.architecture.task()
    }

    /// The size of the files that are used.
    pub fn bytes(&self) -> u64 {
        let files = used_files(self.task()).filter_map(|file| fs::metadata(self.path(file)).ok());
        files.map(|metadata| metadata.len()).sum()
    }

    /// Reads each file that is used, and compares it with its hash.
    pub fn integrity(&self) -> Result<Vec<(&'static str, Integrity)>, Error> {
        // A dangling link is an error, since the model would answer differently without an optional file.
        let present = used_files(self.task()).filter(|file| self.path(file).symlink_metadata().is_ok());
        let check = |file| {
            let path = self.path(file);
            Ok((file, Integrity::of(&path).map_err(Error::io(&path))?))
        };
        present.map(check).collect()
    }

    /// Whether an adapter tunes the model to requirements.
    pub fn is_adapted(&self) -> bool {
        self.adapter.is_some()
    }

    pub(crate) fn adapter(&self) -> Option<&Adapter> {
        self.adapter.as_ref()
    }

    pub(crate) fn architecture(&self) -> Architecture {
        self.architecture
    }

    pub(crate) fn assets(&self) -> Option<&Path> {
        self.assets.as_deref()
    }

    /// A digest of the files' sizes and times as they are at this moment. Unlike a commit, it changes if one is replaced.
    pub(crate) fn metadata_digest(&self) -> String {
        metadata_digest(&self.folder, used_files(self.task()))
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    pub(crate) fn json<T: DeserializeOwned>(&self, file: &str) -> Result<T, Error> {
        read_json(&self.path(file))
    }

    pub(crate) fn optional_json<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>, Error> {
        self.path(file).exists().then(|| self.json(file)).transpose()
    }

    pub(crate) fn unsupported(&self, found: impl Into<String>, supported: &str) -> Error {
        Error::Unsupported { model: self.name.clone(), found: found.into(), supported: supported.to_owned() }
    }
}

/// Reads the architecture of `model` from the configuration in `folder`.
pub(crate) fn read_architecture(model: &str, folder: &Path) -> Result<Architecture, Error> {
    #[derive(Deserialize)]
    struct Config {
        model_type: String,
    }

    let Config { model_type } = read_json(&folder.join(CONFIG))?;
    model_type.parse().map_err(|_| Error::Unsupported {
        model: model.to_owned(),
        found: format!("the architecture `{model_type}`"),
        supported: Architecture::SUPPORTED.to_owned(),
    })
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(Error::io(path))?;
    serde_json::from_slice(&bytes).map_err(|reason| Error::damaged(path, reason))
}
