//! Whether a model on disk can be relied on, found out ahead of a check and with no network.

use std::fs;

use crate::checksum::Checksum;
use crate::files::{Architecture, WEIGHTS};
use crate::{Embedder, Entailer, Error, Generator, ModelFiles, Precision};

const SAMPLE: &str = "The valve shall close.";

/// What a model is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// See [`Embedder`].
    Embedding,
    /// See [`Entailer`].
    Entailment,
    /// See [`Generator`].
    Generation,
}

/// How a file compares with the hash in its blob's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Integrity {
    /// It is what the hub sent.
    Intact,
    /// It is not.
    Altered,
    /// It is no link to a blob, as in a copied folder, so nothing tells.
    NoHash,
}

impl ModelFiles {
    /// By its architecture.
    pub fn task(&self) -> Task {
        match self.architecture() {
            Architecture::Bert | Architecture::MpNet => Task::Embedding,
            Architecture::Bart => Task::Entailment,
            Architecture::T5 => Task::Generation,
        }
    }

    /// The size of the files that are used.
    pub fn bytes(&self) -> u64 {
        let files = self.architecture().files().filter_map(|file| fs::metadata(self.path(file)).ok());
        files.map(|metadata| metadata.len()).sum()
    }

    /// Reads each file that is used, and compares it with its hash.
    pub fn integrity(&self) -> Result<Vec<(&'static str, Integrity)>, Error> {
        // A link that dangles counts: without an optional file the model would answer differently.
        let present = self.architecture().files().filter(|file| self.path(file).symlink_metadata().is_ok());
        present.map(|file| Ok((file, self.integrity_of(file)?))).collect()
    }

    fn integrity_of(&self, file: &str) -> Result<Integrity, Error> {
        let path = self.path(file);
        let blob = path.canonicalize().map_err(Error::io(&path))?;
        let Some(checksum) = blob.file_name().and_then(|name| Checksum::of(name.to_str()?)) else {
            return Ok(Integrity::NoHash);
        };
        let matches = checksum.matches(&blob).map_err(Error::io(&path))?;
        Ok(if matches { Integrity::Intact } else { Integrity::Altered })
    }

    /// Loads the model and puts one question to it.
    pub fn try_out(&self) -> Result<(), Error> {
        let precision = Precision::chosen(self.task())?;
        let numbers: Vec<f32> = match self.task() {
            Task::Embedding => Embedder::load(self, precision)?.embed(&[SAMPLE])?.concat(),
            Task::Entailment => {
                let answers = Entailer::load(self, precision)?.classify(&[(SAMPLE, SAMPLE)])?;
                answers.into_iter().flatten().flat_map(|it| [it.contradiction, it.entailment]).collect()
            }
            Task::Generation => {
                let answers = Generator::load(self, precision)?.choose(&[SAMPLE], &["yes", "no"])?;
                answers.into_iter().flatten().flat_map(|it| it.probabilities).collect()
            }
        };
        if numbers.iter().all(|it| it.is_finite()) && numbers.iter().any(|&it| it != 0.0) {
            Ok(())
        } else {
            Err(Error::damaged(&self.path(WEIGHTS), "the model loads, but gives no usable answer"))
        }
    }
}
