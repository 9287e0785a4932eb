//! What can go wrong between a model's name and its answer, worded for the person who has to fix it.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

const SUPPLY_A_FOLDER: &str = "give, in place of the model's name, the path of a folder \
    that holds the model's config.json, tokenizer.json and model.safetensors (for an embedding model, also \
    modules.json, sentence_bert_config.json and 1_Pooling/config.json)";

/// A failure to find, load or run a model. Each message is complete: it includes its cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message shows what its fields hold")]
pub enum Error {
    /// The name is neither a folder nor a valid name on the hub.
    #[error(
        "`{name}` is neither a folder nor a model name of the form `owner/model` or `owner/model@revision`"
    )]
    InvalidName { name: String },

    /// What follows the `@` of a name cannot be a commit hash, a branch or a tag.
    #[error(
        "`{model}` is not a folder here, and has no valid revision; \
         after the `@`, write a commit hash, a branch or a tag, as in `owner/model@main`"
    )]
    MalformedRevision { model: String },

    /// The hub has the model, but not the revision that is named or pinned.
    #[error(
        "{endpoint} has no revision `{revision}` of `{repository}`; \
         name a commit hash, a branch or a tag that it has, as in `{repository}@main`"
    )]
    UnknownRevision { repository: String, revision: String, endpoint: String },

    /// The hub does not know the name, or will not show the model to this user.
    #[error(
        "`{model}` is not a folder here, and {endpoint} offers no such model (HTTP {status}); \
         check the spelling, and set HF_TOKEN if the model is private or gated"
    )]
    UnknownModel { model: String, endpoint: String, status: u16 },

    /// The hub refuses the token, and does not show the model without one.
    #[error(
        "`{model}` is not a folder here, and {endpoint} refuses it with the token from {token_source} (HTTP 401); \
         check the spelling, and renew the token if the model is private or gated"
    )]
    TokenRefused { model: String, endpoint: String, token_source: String },

    /// The model would have to be downloaded, and downloads are switched off.
    #[error(
        "`{model}` is not in the cache at {cache}, and offline mode forbids a download; \
         run once online (check HF_HUB_OFFLINE), or {SUPPLY_A_FOLDER}"
    )]
    NotCached { model: String, cache: PathBuf },

    /// The revision cannot be downloaded, and the cache holds only another commit of the model.
    #[error(
        "`{model}` means revision {revision}, which is not in the cache and cannot be downloaded ({reason}); \
         run once online, or use the other commit that the cache holds by naming the model `{cached_name}`"
    )]
    OtherCommitCached { model: String, revision: String, reason: String, cached_name: String },

    /// The hub did not answer, or its answer was not valid.
    #[error(
        "cannot download `{model}` from {endpoint}: {reason}; \
         check the connection (HTTPS_PROXY and HF_ENDPOINT are respected, and on Linux SSL_CERT_FILE), \
         or {SUPPLY_A_FOLDER}"
    )]
    Unreachable { model: String, endpoint: String, reason: String },

    /// The hub is overloaded or down, or has dropped the connection.
    #[error(
        "cannot download `{model}` from {endpoint} for now: {reason}; try again in a few minutes, or {SUPPLY_A_FOLDER}"
    )]
    Busy { model: String, endpoint: String, reason: String, retry_after: Option<Duration> },

    /// A file arrived in part, or altered.
    #[error("the download of {file} for `{model}` failed: {reason}; run again to retry")]
    BrokenDownload { model: String, file: String, reason: String },

    /// A download cannot be stored.
    #[error(
        "cannot store a model at {path}: {cause}; \
         free some space, or set HF_HUB_CACHE to a folder that you can write to"
    )]
    CacheUnwritable { path: PathBuf, cause: io::Error },

    /// The folder or the hub's repository lacks a file that the model needs.
    #[error("`{model}` has no {file}; choose another model, or {SUPPLY_A_FOLDER}")]
    MissingFile { model: String, file: String },

    /// The model is of a kind that this crate cannot run, or not for this task.
    #[error("`{model}` has {found}, which is not supported; supported: {supported}")]
    Unsupported { model: String, found: String, supported: String },

    /// A file cannot be understood, or contradicts the model's other files.
    #[error("{path} is damaged: {reason}; replace it, or delete the cached model to download it again")]
    Damaged { path: PathBuf, reason: String },

    /// The weights lack a tensor that the configuration calls for.
    #[error("{path} has no tensor `{tensor}`; check that it and config.json come from the same model")]
    MissingTensor { path: PathBuf, tensor: String },

    /// A tensor is not of the size that the configuration calls for.
    #[error(
        "tensor `{tensor}` in {path} has shape {found:?} instead of {expected:?}; \
         check that the file and config.json come from the same model"
    )]
    WrongShape { path: PathBuf, tensor: String, expected: Vec<usize>, found: Vec<usize> },

    /// This CPU lacks the instructions for the precision of this name.
    #[error("this CPU cannot compute in {0}; use f32, or unset REQCLASH_PRECISION")]
    PrecisionUnavailable(&'static str),

    /// `REQCLASH_PRECISION` holds something other than the name of a precision.
    #[error("REQCLASH_PRECISION is `{0}`; set it to int8, bf16 or f32, or unset it")]
    UnknownPrecision(String),

    /// `REQCLASH_INSTRUCTIONS` holds something other than an instruction set of this CPU.
    #[error(
        "REQCLASH_INSTRUCTIONS is `{name}`, which this CPU does not have; unset it{}",
        available.iter().map(|it| format!(", or set it to {it}")).collect::<String>()
    )]
    InstructionsUnavailable { name: String, available: Vec<crate::InstructionSet> },

    /// A choice was asked for with an empty list of options.
    #[error("there are no options to choose from")]
    NoOptions,

    /// The operating system refused to read, write or map a file.
    #[error("cannot use {path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }

    pub(crate) fn damaged(path: &Path, reason: impl Display) -> Self {
        Self::Damaged { path: path.to_owned(), reason: reason.to_string() }
    }
}
