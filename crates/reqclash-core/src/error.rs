//! Why a pipeline could not go on.

use crate::Message;
use crate::cost::Stop;

/// What ends a check without a result.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A model cannot be found, downloaded or run.
    #[error("{0}")]
    Model(Message),
    /// A graph or vector database cannot do its part.
    #[error("{0}")]
    Store(Message),
    /// The budget or the user ended it.
    #[error("{0}")]
    Stopped(Stop),
}

impl From<Error> for Message {
    fn from(error: Error) -> Self {
        match error {
            Error::Model(message) | Error::Store(message) => message,
            Error::Stopped(stop) => stop.to_string().into(),
        }
    }
}

impl From<reqclash_infer::Error> for Error {
    fn from(error: reqclash_infer::Error) -> Self {
        Self::Model(error.to_string().into())
    }
}
