//! Why a pipeline could not go on.

use crate::Stop;
use crate::store::StoreError;

/// What ends a check before any pair is judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A model cannot be found, downloaded or run.
    #[error(transparent)]
    Model(#[from] reqclash_infer::Error),
    /// A graph or vector database cannot do its part.
    #[error("{0}")]
    Store(StoreError),
    /// The budget or the user ended it.
    #[error("{0}")]
    Stopped(Stop),
}
