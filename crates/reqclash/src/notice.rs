//! Trouble that did not stop the work. The library never prints, so its results carry it.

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
    /// Whether it bears on what was checked, as with a file that could not be read or is not in English.
    /// The others are about how the check ran, as with a cache that cannot be written.
    pub fn is_about_input(&self) -> bool {
        self.is_about_input
    }

    /// The settings that the remedy refers to, so that you can name them as your users know them.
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
