//! The settings of a language model as a judge.

use std::path::PathBuf;
use std::time::Duration;

use reqclash_core::models::language::SlmSettings;

use crate::Prompt;

/// A language model, for [`Check::language_model`](crate::Check::language_model). The default is
/// `flan-t5-base`. A setting that is out of range is reported when the check runs.
///
/// ```no_run
/// use reqclash::{Check, Judge, LanguageModel, Prompt};
///
/// let mistral = LanguageModel::new("mistral-7b").url("http://127.0.0.1:8080").prompt(Prompt::FewShot);
/// let report = Check::new().judge(Judge::Slm).language_model(mistral).files(["spec.csv"])?;
/// # Ok::<(), reqclash::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LanguageModel(pub(crate) SlmSettings);

/// The command uses this, since it gives the same settings to a study.
#[doc(hidden)]
impl From<SlmSettings> for LanguageModel {
    fn from(settings: SlmSettings) -> Self {
        Self(settings)
    }
}

impl LanguageModel {
    /// Chooses the model. With [`Self::url`], `model` is the server's name for it, or one of the presets
    /// `mistral-7b`, `llama-3-8b` and `deepseek-coder-7b`. Otherwise it is a T5 model that runs in this
    /// process: `flan-t5-base`, `flan-t5-small`, a name on the Hugging Face hub, or a folder.
    pub fn new(model: impl Into<String>) -> Self {
        Self(SlmSettings::new(model))
    }

    /// A server with OpenAI's chat API, to which the requirements are sent. Its key is read from `REQCLASH_SLM_KEY`.
    pub fn url(mut self, url: impl Into<String>) -> Self {
        self.0.url = Some(url.into());
        self
    }

    /// The prompting strategy.
    pub fn prompt(mut self, prompt: Prompt) -> Self {
        self.0.prompt = prompt;
        self
    }

    /// A template to use in place of the prompt's built-in one.
    pub fn prompt_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.prompt_file = Some(path.into());
        self
    }

    /// Whether the prompt includes the frames of the two requirements.
    pub fn prompt_frames(mut self, with_frames: bool) -> Self {
        self.0.with_frames = with_frames;
        self
    }

    /// How many times a server is asked about each pair. More than half of the replies must agree. The default
    /// is 1.
    pub fn votes(mut self, votes: usize) -> Self {
        self.0.votes = votes;
        self
    }

    /// How many requests to the server may be open at once. The default is 4.
    pub fn concurrency(mut self, requests: usize) -> Self {
        self.0.concurrency = requests;
        self
    }

    /// How long one request to the server may take. The default is two minutes.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.0.timeout = timeout;
        self
    }

    /// The most tokens that the server may write for one reply. Raise it for a model whose thinking cannot be turned
    /// off.
    pub fn max_tokens(mut self, tokens: usize) -> Self {
        self.0.max_tokens = Some(tokens);
        self
    }

    /// The process id of a server on this Linux machine. Its CPU time is used to estimate its energy.
    pub fn pid(mut self, pid: u32) -> Self {
        self.0.pid = Some(pid);
        self
    }

    /// The server's energy for each token that it reads or writes. It is used if the energy cannot be found in
    /// another way.
    pub fn joules_per_token(mut self, joules: f64) -> Self {
        self.0.joules_per_token = Some(joules);
        self
    }
}
