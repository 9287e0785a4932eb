//! Why a study stops.

use std::fmt::Display;
use std::path::Path;

use reqclash_core::{Message, Setting};

/// What went wrong. Where possible, the message says where the problem is and how to fix it.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(#[from] Message);

impl From<reqclash_core::Error> for Error {
    fn from(error: reqclash_core::Error) -> Self {
        Self(error.into())
    }
}

impl Error {
    /// The settings that the remedy refers to.
    pub fn settings(&self) -> &[Setting] {
        &self.0.settings
    }

    pub(crate) fn in_file(path: &Path, problem: impl Display) -> Self {
        Self(format!("{}: {problem}", path.display()).into())
    }

    pub(crate) fn on_line(path: &Path, line: u64, problem: impl Display) -> Self {
        Self(format!("{}:{line}: {problem}", path.display()).into())
    }

    /// Adds the output folder to the settings that the message refers to.
    pub(crate) fn about_output(self) -> Self {
        Self(Message::new(self.0.text, &[Setting::Output]))
    }
}
