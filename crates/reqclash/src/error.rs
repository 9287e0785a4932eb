//! Why a check could not run.

use std::fmt;

use reqclash_core::{Message, Setting};

/// Why a check could not run. The message says where the problem is and how to fix it.
///
/// ```
/// use reqclash::{Check, ErrorKind};
///
/// let error = Check::new().files(["missing.csv"]).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Input);
/// assert!(error.to_string().contains("missing.csv"));
/// ```
#[derive(thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: Message,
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
    /// A graph or vector database is down, refuses the login, or fails. The next run repairs any incomplete
    /// update.
    Store,
    /// The file of decisions is damaged, comes from a later version, or cannot be written. It is left as it was.
    Decisions,
    /// The decision that was to be replaced has changed meanwhile. The stored one is kept.
    Outdated,
    /// The budget or an interrupt stopped an explanation or a forecast. A check that is stopped returns a
    /// partial report instead.
    Stopped,
}

impl Error {
    /// What the error is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The settings that the message refers to, so that you can add your own names for them, such as flags.
    pub fn settings(&self) -> &[Setting] {
        &self.message.settings
    }

    pub(crate) fn of_core(error: reqclash_core::Error) -> Self {
        match error {
            reqclash_core::Error::Model(_) => ErrorKind::Model.because(error),
            reqclash_core::Error::Store(_) => ErrorKind::Store.because(error),
            reqclash_core::Error::Stopped(_) => ErrorKind::Stopped.because(error),
        }
    }
}

/// This includes the message, because `main` prints the `Debug` form of an error that it returns.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl ErrorKind {
    pub(crate) fn because(self, cause: impl Into<Message>) -> Error {
        Error { kind: self, message: cause.into() }
    }
}
