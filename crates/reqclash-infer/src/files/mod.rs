//! A model as it lies on disk: the same thing whether it came from the hub or from the user's folder.

mod identity;

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::prepared::Prepared;
use crate::{Error, Precision};
pub use identity::ModelId;
use identity::{fingerprint, weights_digest};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const MODULES: &str = "modules.json";
pub(crate) const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";

/// The files that every model has.
pub(crate) const REQUIRED: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// The families of model that this crate can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Architecture {
    Bert,
    MpNet,
    Bart,
    T5,
}

impl Architecture {
    /// Reads the architecture from the configuration in `folder`.
    pub(crate) fn of(model: &str, folder: &Path) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Config {
            model_type: String,
        }

        match read_json::<Config>(&folder.join(CONFIG))?.model_type.as_str() {
            "bert" => Ok(Self::Bert),
            "mpnet" => Ok(Self::MpNet),
            "bart" => Ok(Self::Bart),
            "t5" => Ok(Self::T5),
            other => Err(Error::Unsupported {
                model: model.to_owned(),
                found: format!("the architecture `{other}`"),
                supported: "`bert` and `mpnet` for embedding, `bart` for entailment, `t5` for generation"
                    .to_owned(),
            }),
        }
    }

    /// Every file that is used if it is there.
    pub(crate) fn files(self) -> impl Iterator<Item = &'static str> {
        REQUIRED.into_iter().chain(self.optional_files().iter().copied())
    }

    /// Files that a model may do without, but that change its results if it has them.
    pub(crate) fn optional_files(self) -> &'static [&'static str] {
        match self {
            Self::Bert | Self::MpNet => &[MODULES, SENTENCE_CONFIG, POOLING],
            Self::Bart | Self::T5 => &[],
        }
    }
}

/// As `model_type` spells it.
impl fmt::Display for Architecture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bert => "bert",
            Self::MpNet => "mpnet",
            Self::Bart => "bart",
            Self::T5 => "t5",
        })
    }
}

/// The configuration, tokenizer and weights of one model, found by [`Hub::fetch`](crate::Hub::fetch).
#[derive(Clone, Debug)]
pub struct ModelFiles {
    name: String,
    revision: String,
    weights_digest: String,
    folder: PathBuf,
    architecture: Architecture,
    /// Where converted weights are kept, in a folder for each model.
    assets: Option<PathBuf>,
}

impl ModelFiles {
    /// The model in `folder`. Without a `commit`, the files' fingerprint stands in for one.
    pub(crate) fn open(
        name: &str,
        folder: PathBuf,
        commit: Option<String>,
        assets: Option<PathBuf>,
    ) -> Result<Self, Error> {
        if let Some(file) = REQUIRED.into_iter().find(|file| !folder.join(file).is_file()) {
            return Err(Error::MissingFile { model: name.to_owned(), file: file.to_owned() });
        }
        let architecture = Architecture::of(name, &folder)?;
        let revision = commit.unwrap_or_else(|| fingerprint(&folder, architecture.files()));
        let weights = folder.join(WEIGHTS);
        let weights_digest = weights_digest(&weights).map_err(Error::io(&weights))?;
        Ok(Self { name: name.to_owned(), revision, weights_digest, folder, architecture, assets })
    }

    /// The hub name or the folder, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The hub's commit hash or, for a folder, a fingerprint that changes when a file does.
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

    pub(crate) fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// A model's place is named for where its weights really lie, whatever name or link leads there.
    pub(crate) fn prepared(&self) -> Prepared {
        let place = |(assets, source): (&PathBuf, PathBuf)| {
            assets.join(hex::encode(&Sha256::digest(source.as_os_str().as_encoded_bytes())[..8]))
        };
        Prepared {
            folder: self.assets.as_ref().zip(self.path(WEIGHTS).canonicalize().ok()).map(place),
            origin: fingerprint(&self.folder, self.architecture.files()),
        }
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

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let bytes = fs::read(path).map_err(Error::io(path))?;
    serde_json::from_slice(&bytes).map_err(|reason| Error::damaged(path, reason))
}
