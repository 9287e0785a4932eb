//! Why a check could not run.

use std::error::Error as StdError;

/// A check that could not run. The message names the place and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Error {
    kind: ErrorKind,
    cause: Box<dyn StdError + Send + Sync>,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The specification cannot be read, or holds no requirement.
    Input,
    /// A setting is out of range, or the glossary cannot be used.
    Settings,
    /// A model cannot be found, downloaded or run.
    Model,
    /// The file of decisions is damaged, comes from a later version, or cannot be written. It is left as it was.
    Decisions,
}

impl Error {
    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn because(self, cause: impl Into<Box<dyn StdError + Send + Sync>>) -> Error {
        Error { kind: self, cause: cause.into() }
    }
}
