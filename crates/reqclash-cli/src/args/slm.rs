//! The flags of the language-model judge.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use reqclash::LanguageModel;

use super::{Maybe, seconds};

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Language model")]
pub(crate) struct SlmArgs {
    /// A second opinion on doubtful pairs or, with --judge slm, the only one. In this process: flan-t5-base,
    /// flan-t5-small, a hub name or a folder. On a server: mistral-7b, llama-3-8b, deepseek-coder-7b, or its own name for a model
    #[arg(long, value_name = "MODEL")]
    slm: Option<String>,
    /// Send the pairs to this OpenAI-compatible server, with any key in REQCLASH_SLM_KEY
    #[arg(long, value_name = "URL", requires = "slm")]
    slm_url: Option<String>,
    /// How the model is asked [default: zero-shot]
    #[arg(long)]
    prompt: Option<Prompt>,
    /// A template to use in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub prompt_file: Option<PathBuf>,
    #[command(flatten)]
    asking: AskingArgs,
}

/// How a model is asked and its server metered, in `check` and in `study`.
#[derive(Debug, Default, PartialEq, Args)]
pub(crate) struct AskingArgs {
    /// Add the frames of both requirements to the prompt
    #[arg(long)]
    pub prompt_frames: bool,
    /// Ask a server this often about each pair, and take the majority [default: 1]
    #[arg(long, value_name = "N")]
    pub votes: Option<usize>,
    /// How many requests may be open at once [default: 4]
    #[arg(long, value_name = "N")]
    pub slm_concurrency: Option<usize>,
    /// How long one request may take [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub slm_timeout: Option<Duration>,
    /// Estimate the server's energy from the CPU time of this process and its children
    #[arg(long, value_name = "PID")]
    pub slm_pid: Option<u32>,
    /// Estimate the server's energy from the tokens that it reads and writes
    #[arg(long, value_name = "JOULES")]
    pub joules_per_token: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub(crate) enum Prompt {
    /// A definition of each verdict
    ZeroShot,
    /// An example of each as well
    FewShot,
    /// Chain of thought: the reasoning, and then the verdict
    Cot,
}

impl From<Prompt> for reqclash::Prompt {
    fn from(prompt: Prompt) -> Self {
        match prompt {
            Prompt::ZeroShot => Self::ZeroShot,
            Prompt::FewShot => Self::FewShot,
            Prompt::Cot => Self::Cot,
        }
    }
}

impl Maybe for LanguageModel {}

impl SlmArgs {
    /// The model that is named or, if one `is_needed`, the default.
    pub(crate) fn model(&self, is_needed: bool) -> anyhow::Result<Option<LanguageModel>> {
        if self.slm.is_none() && !is_needed {
            ensure!(
                *self == Self::default(),
                "the flags for a language model need --slm MODEL or --judge slm"
            );
            return Ok(None);
        }
        let model = self
            .slm
            .as_ref()
            .map_or_else(LanguageModel::default, LanguageModel::new)
            .prompt(self.prompt.map(Into::into).unwrap_or_default())
            .prompt_frames(self.asking.prompt_frames)
            .maybe(&self.slm_url, LanguageModel::url)
            .maybe(&self.prompt_file, LanguageModel::prompt_file)
            .maybe(&self.asking.votes, LanguageModel::votes)
            .maybe(&self.asking.slm_concurrency, LanguageModel::concurrency)
            .maybe(&self.asking.slm_timeout, LanguageModel::timeout)
            .maybe(&self.asking.slm_pid, LanguageModel::pid)
            .maybe(&self.asking.joules_per_token, LanguageModel::joules_per_token);
        Ok(Some(model))
    }
}
