//! The one interface to every model.

use std::borrow::Cow;

use reqclash_infer::{Hub, ModelId, Precision};

use super::progress::Observer;
use crate::cost::{Stage, Stop};
use crate::{Error, Message};

/// A model whose output depends only on its [`Identity`] and its input, so that outputs can be cached.
pub(super) trait Model {
    type Input<'t>;
    type Output;
    /// Where its running time is booked.
    const STAGE: Stage;

    /// Finds its files, and downloads any that are missing.
    fn fetch(&mut self, hub: &Hub, progress: Observer<'_>) -> Result<(), Error>;

    /// Known once it is fetched.
    fn identity(&self) -> Option<Identity>;

    /// Whether [`Self::load`] has nothing left to do.
    fn is_loaded(&self) -> bool;

    /// Brings the fetched weights into memory.
    fn load(&mut self) -> Result<(), Error>;

    /// Computes an output for each input. It hands them to `receive` as they become ready, in any order, each with
    /// the index of its input.
    fn run(
        &mut self,
        inputs: &[Self::Input<'_>],
        receive: impl FnMut(Vec<(usize, Self::Output)>),
    ) -> Result<(), Error>;

    /// Everything besides the identity that decides the output for this input.
    fn key_parts<'i>(&self, input: &'i Self::Input<'_>) -> Vec<Cow<'i, str>>;

    /// The bytes to cache, or `None` for a failure that the next run should try again.
    fn encode(output: &Self::Output) -> Option<Vec<u8>>;

    fn decode(bytes: &[u8]) -> Option<Self::Output>;
}

/// Exactly which model gave an output.
#[derive(Clone, Debug)]
pub enum Identity {
    /// One that runs in this process.
    Local(ModelId),
    /// One behind a chat server, which tells neither its revision nor its precision.
    Served {
        /// The server's name for it.
        name: String,
        /// The server's address, which is safe to show.
        address: String,
        /// The whole URL. Its query may choose the model, and may hold a secret.
        url: String,
    },
}

impl Identity {
    /// Its name on the hub or on the server, or its folder.
    pub fn name(&self) -> &str {
        match self {
            Self::Local(ModelId { name, .. }) | Self::Served { name, .. } => name,
        }
    }

    /// Its commit on the hub, a hash of its folder, or the server's address.
    pub fn revision(&self) -> &str {
        match self {
            Self::Local(id) => &id.revision,
            Self::Served { address, .. } => address,
        }
    }

    /// Its arithmetic, if that is known.
    pub fn precision(&self) -> Option<Precision> {
        match self {
            Self::Local(id) => Some(id.precision),
            Self::Served { .. } => None,
        }
    }

    /// As a part of the cache's keys.
    pub(super) fn key(&self) -> String {
        match self {
            Self::Local(id) => id.to_string(),
            Self::Served { name, url, .. } => format!("{name} {url}"),
        }
    }
}

/// Why a model gave no answer about a pair. It is no error: the check goes on with the other pairs.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoAnswer {
    /// The model was not run, since this is a dry run.
    #[error("this was a dry run")]
    DryRun,
    /// The work ended before the model reached the pair.
    #[error("{0}")]
    Stopped(Stop),
    /// The model could not take the input, or its reply is unusable.
    #[error("{0}")]
    Failed(Message),
}

impl From<&str> for NoAnswer {
    fn from(text: &str) -> Self {
        Self::Failed(text.into())
    }
}

impl From<String> for NoAnswer {
    fn from(text: String) -> Self {
        Self::Failed(text.into())
    }
}

impl From<NoAnswer> for Message {
    fn from(why: NoAnswer) -> Self {
        match why {
            NoAnswer::Failed(message) => message,
            other => other.to_string().into(),
        }
    }
}
