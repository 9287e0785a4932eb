//! The secret that a server may ask for. It has no `Debug` or `Display`, so it cannot be printed.

use std::env::{self, VarError};

const VARIABLE: &str = "REQCLASH_SLM_KEY";

/// A bearer token, or by default none.
#[derive(Default)]
pub struct Key(Option<String>);

/// A key that no HTTP header can carry.
#[derive(Debug, thiserror::Error)]
#[error("{VARIABLE} must hold only printable ASCII characters, and no spaces")]
pub struct BadKey;

impl Key {
    /// The key in `REQCLASH_SLM_KEY`, or none if that is empty.
    pub fn from_env() -> Result<Self, BadKey> {
        match env::var(VARIABLE) {
            Ok(key) => Self::new(&key),
            Err(VarError::NotPresent) => Ok(Self::default()),
            Err(VarError::NotUnicode(_)) => Err(BadKey),
        }
    }

    pub(super) fn new(key: &str) -> Result<Self, BadKey> {
        match key.trim() {
            "" => Ok(Self::default()),
            key if key.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(Self(Some(key.to_owned()))),
            _ => Err(BadKey),
        }
    }

    pub(super) fn authorization(&self) -> Option<String> {
        self.0.as_ref().map(|key| format!("Bearer {key}"))
    }

    /// Removes the key from a message, since some servers repeat a key that they reject.
    pub(super) fn redact(&self, message: &str) -> String {
        self.0.as_ref().map_or_else(|| message.to_owned(), |key| message.replace(key, "[key]"))
    }
}
