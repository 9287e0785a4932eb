//! Why a pipeline could not go on.

use crate::Stop;

/// What ends a check before any pair is judged.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A model cannot be found, downloaded or run.
    #[error(transparent)]
    Model(#[from] reqclash_infer::Error),
    /// The budget or the user ended it.
    #[error("{0}")]
    Stopped(Stop),
}
