//! The flags of the language-model judge.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::ensure;
use clap::Args;
use reqclash::{LanguageModel, Prompt};
use reqclash_core::models::language::SlmSettings;

use super::{seconds, with_default};

#[derive(Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Language model")]
pub(crate) struct SlmArgs {
    /// The language model that judges uncertain pairs or, with --judge slm, all pairs. In this process:
    /// flan-t5-base, flan-t5-small, a hub name or a folder. On a server: mistral-7b, llama-3-8b,
    /// deepseek-coder-7b, or the server's name for a model
    #[arg(long, value_name = "MODEL")]
    slm: Option<String>,
    /// Send the pairs to this OpenAI-compatible server, with any key in REQCLASH_SLM_KEY
    #[arg(long, value_name = "URL", requires = "slm")]
    slm_url: Option<String>,
    #[arg(long)]
    #[arg(help = with_default("The prompting strategy", Prompt::default()))]
    prompt: Option<Prompt>,
    /// A prompt template to use instead of the built-in one
    #[arg(long, value_name = "FILE")]
    pub prompt_file: Option<PathBuf>,
    #[command(flatten)]
    request: RequestArgs,
}

/// The flags for requests to a language model and for metering its server, in `check` and in `study`.
#[derive(Debug, Default, PartialEq, Args)]
pub(crate) struct RequestArgs {
    /// Add the frames of both requirements to the prompt
    #[arg(long)]
    prompt_frames: bool,
    #[arg(long, value_name = "N")]
    #[arg(help = with_default("Ask a server this many times about each pair, and take the majority", SlmSettings::default().votes))]
    votes: Option<usize>,
    #[arg(long, value_name = "N")]
    #[arg(help = with_default("How many requests may be open at once", SlmSettings::default().concurrency))]
    slm_concurrency: Option<usize>,
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(help = with_default("How long one request may take", SlmSettings::default().timeout.as_secs()))]
    slm_timeout: Option<Duration>,
    /// The most tokens that a server may write for one reply, thinking included [default: enough for the answer]
    #[arg(long, value_name = "N")]
    slm_max_tokens: Option<usize>,
    /// Estimate the server's energy from the CPU time of this process and its children
    #[arg(long, value_name = "PID")]
    slm_pid: Option<u32>,
    /// Estimate the server's energy from the tokens that it reads and writes
    #[arg(long, value_name = "JOULES")]
    joules_per_token: Option<f64>,
}

impl RequestArgs {
    /// The default settings with these flags applied.
    pub(super) fn settings(&self) -> SlmSettings {
        let default = SlmSettings::default();
        SlmSettings {
            votes: self.votes.unwrap_or(default.votes),
            with_frames: self.prompt_frames,
            concurrency: self.slm_concurrency.unwrap_or(default.concurrency),
            timeout: self.slm_timeout.unwrap_or(default.timeout),
            max_tokens: self.slm_max_tokens,
            pid: self.slm_pid,
            joules_per_token: self.joules_per_token,
            ..default
        }
    }
}

impl SlmArgs {
    /// The model that the flags name, or else the default one if a model `is_needed`.
    pub(crate) fn model(&self, is_needed: bool) -> anyhow::Result<Option<LanguageModel>> {
        if self.slm.is_none() && !is_needed {
            ensure!(
                *self == Self::default(),
                "the flags for a language model need --slm MODEL or --judge slm"
            );
            return Ok(None);
        }
        let base = self.request.settings();
        let settings = SlmSettings {
            model: self.slm.clone().unwrap_or_else(|| base.model.clone()),
            url: self.slm_url.clone(),
            prompt: self.prompt.unwrap_or_default(),
            prompt_file: self.prompt_file.clone(),
            ..base
        };
        Ok(Some(settings.into()))
    }
}
