//! Why a study stops.

use std::path::{Path, PathBuf};

use reqclash_core::store::StoreError;

/// What went wrong, with the place and the remedy where there is one.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The plan cannot be carried out.
    #[error("{0}")]
    Plan(&'static str),
    /// A file cannot be read, used or written.
    #[error("{}{}: {problem}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
    File {
        /// As the user named it.
        path: PathBuf,
        /// Counted from 1.
        line: Option<u64>,
        /// What is wrong there.
        problem: String,
    },
    /// The grid's carbon intensity is unknown.
    #[error(transparent)]
    Grid(#[from] reqclash_energy::Error),
    /// The settings of the stores cannot be used.
    #[error(transparent)]
    StoreSettings(#[from] reqclash_stores::SettingsError),
    /// A graph or vector database cannot do its part.
    #[error("{0}")]
    Store(StoreError),
    /// A model cannot be fetched, loaded or reached.
    #[error(transparent)]
    Model(Box<dyn std::error::Error + Send + Sync>),
}

impl From<reqclash_core::Error> for Error {
    fn from(error: reqclash_core::Error) -> Self {
        match error {
            reqclash_core::Error::Store(cause) => Self::Store(cause),
            _ => Self::model(error),
        }
    }
}

impl Error {
    pub(crate) fn in_file(path: &Path, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), line: None, problem: problem.to_string() }
    }

    pub(crate) fn on_line(path: &Path, line: u64, problem: impl ToString) -> Self {
        Self::File { path: path.to_owned(), line: Some(line), problem: problem.to_string() }
    }

    pub(crate) fn model(cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self::Model(Box::new(cause))
    }
}
