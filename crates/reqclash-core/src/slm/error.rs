//! Why a language model cannot be set up. What goes wrong with one pair is an answer, not an error.

use std::path::PathBuf;

use reqclash_infer::chat::{BadKey, BadUrl};

/// A language model that cannot be used. Each message is complete.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SlmError {
    /// A setting is out of range, or does not go with another.
    #[error("{0}")]
    Settings(&'static str),
    /// The user's template cannot be read, or lacks a placeholder.
    #[error("cannot use the prompt in {path}: {reason}")]
    Template {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The server's process cannot be watched.
    #[error("cannot read the CPU time of process {0}; it must be running on this machine, under Linux")]
    Process(u32),
    /// The server's address is unusable.
    #[error(transparent)]
    Url(#[from] BadUrl),
    /// The server's key is unusable.
    #[error(transparent)]
    Key(#[from] BadKey),
    /// The embedded model cannot be found, loaded or run.
    #[error(transparent)]
    Model(#[from] reqclash_infer::Error),
}
