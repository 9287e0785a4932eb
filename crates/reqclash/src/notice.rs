//! Problems that did not stop the work. The library never prints, so they are returned with its results.

use std::fmt;

use reqclash_core::{Message, Setting};
use serde::Serialize;

/// A warning for the user. It displays, and serialises, as its message.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Notice {
    message: String,
    #[serde(skip)]
    settings: Vec<Setting>,
    #[serde(skip)]
    is_about_input: bool,
}

impl Notice {
    /// Whether the notice is about the input, such as a file that could not be read or is not in English. Other
    /// notices are about how the check ran, such as a cache that cannot be written.
    pub fn is_about_input(&self) -> bool {
        self.is_about_input
    }

    /// The settings that the message refers to, so that you can add your own names for them, such as flags.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    pub(crate) fn about_input(Message { text, settings }: Message) -> Self {
        Self { message: text, settings, is_about_input: true }
    }

    pub(crate) fn about_run(Message { text, settings }: Message) -> Self {
        Self { message: text, settings, is_about_input: false }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.message)
    }
}
