//! What a check tells its observer.

/// Receives the reports of progress.
pub type Observer<'a> = &'a (dyn Fn(Progress<'_>) + Sync);

/// What a check is doing, for a progress display.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A model's file is being downloaded.
    #[non_exhaustive]
    Downloading {
        /// The model's name on the hub.
        model: &'a str,
        /// The file's path within the model.
        file: &'a str,
        /// Bytes so far.
        done: u64,
        /// Bytes in all, if the hub said.
        total: Option<u64>,
    },
    /// Texts are being embedded.
    #[non_exhaustive]
    Embedding {
        /// Texts so far.
        done: usize,
        /// Texts in this step.
        total: usize,
    },
    /// The entailment model is at work.
    #[non_exhaustive]
    Judging {
        /// Pairs judged so far.
        done: usize,
        /// Pairs that the cache could not answer.
        total: usize,
    },
    /// The language model is at work.
    #[non_exhaustive]
    Asking {
        /// Prompts answered so far. Each vote on a pair is one.
        done: usize,
        /// Prompts in all.
        total: usize,
    },
}
