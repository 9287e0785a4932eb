//! The settings of the language-model judge.

use std::path::PathBuf;
use std::time::Duration;

use reqclash_energy::cpu_time_of;
use reqclash_infer::chat::Endpoint;

use super::Labels;
use crate::{Message, Setting};

/// Short names, and the names on the hub that they stand for. The paper's three need a server.
pub const PRESETS: [Preset; 5] = [
    Preset { short: "mistral-7b", name: "mistralai/Mistral-7B-Instruct-v0.3", needs_server: true },
    Preset { short: "llama-3-8b", name: "meta-llama/Meta-Llama-3-8B-Instruct", needs_server: true },
    Preset {
        short: "deepseek-coder-7b",
        name: "deepseek-ai/deepseek-coder-7b-instruct-v1.5",
        needs_server: true,
    },
    Preset { short: "flan-t5-base", name: "google/flan-t5-base", needs_server: false },
    Preset { short: "flan-t5-small", name: "google/flan-t5-small", needs_server: false },
];

/// A language model that has a short name.
pub struct Preset {
    /// The name that the user writes.
    pub short: &'static str,
    /// The name on the hub.
    pub name: &'static str,
    /// Whether it is too large to run in this process.
    pub needs_server: bool,
}

/// How a language model is asked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Prompt {
    /// With a definition of each label.
    #[default]
    ZeroShot,
    /// With an example of each label as well.
    FewShot,
    /// Chain of thought: the model writes its reasoning, and then its label.
    Cot,
}

/// Which language model judges, where it runs, and how it is asked.
#[derive(Clone, Debug)]
pub struct SlmSettings {
    /// A preset. Otherwise the server's name for the model or, with no server, a name on the hub or a folder.
    pub model: String,
    /// The chat server, or `None` to run the model in this process.
    pub url: Option<String>,
    /// How it is asked.
    pub prompt: Prompt,
    /// A template to use in place of the built-in one for `prompt`.
    pub prompt_file: Option<PathBuf>,
    /// What it may answer.
    pub labels: Labels,
    /// How often a server is asked about each pair. An embedded model is deterministic, and is asked once.
    pub votes: usize,
    /// Whether the prompt carries the two frames.
    pub with_frames: bool,
    /// How many requests to a server may be open at once.
    pub concurrency: usize,
    /// How long one request to a server may take.
    pub timeout: Duration,
    /// The most tokens that a server may write for one reply, thinking included. By default, enough for the answer.
    pub max_tokens: Option<usize>,
    /// The server's process on this machine, whose CPU time stands in for hardware counters.
    pub pid: Option<u32>,
    /// What the server spends on a token, in or out. It is used if neither counters nor CPU time are available.
    pub joules_per_token: Option<f64>,
}

impl Default for SlmSettings {
    fn default() -> Self {
        Self::new("flan-t5-base")
    }
}

impl SlmSettings {
    /// An embedded model, asked once with the zero-shot prompt for reqclash's verdicts.
    pub fn new(model: impl Into<String>) -> Self {
        Self {
            model: model.into(),
            url: None,
            prompt: Prompt::default(),
            prompt_file: None,
            labels: Labels::Verdicts,
            votes: 1,
            with_frames: false,
            concurrency: 4,
            timeout: Duration::from_secs(120),
            max_tokens: None,
            pid: None,
            joules_per_token: None,
        }
    }

    /// The model's full name.
    pub fn name(&self) -> &str {
        self.preset().map_or(&self.model, |preset| preset.name)
    }

    /// Whether the model is on a server on this machine, which may use its GPU.
    pub fn has_local_server(&self) -> bool {
        self.url.as_deref().is_some_and(|url| Endpoint::parse(url).is_ok_and(|it| it.is_loopback()))
    }

    fn preset(&self) -> Option<&'static Preset> {
        PRESETS.iter().find(|preset| [preset.short, preset.name].contains(&self.model.as_str()))
    }

    /// The name and value of each setting that affects the findings.
    pub fn summary(&self) -> Vec<(&'static str, String)> {
        let mut summary = vec![
            ("prompt", self.prompt.to_string()),
            ("prompt-frames", self.with_frames.to_string()),
            ("votes", self.votes.to_string()),
        ];
        summary.extend(self.max_tokens.map(|tokens| ("slm-max-tokens", tokens.to_string())));
        summary.extend(self.prompt_file.as_ref().map(|path| ("prompt-file", path.display().to_string())));
        summary
    }

    pub(super) fn validate(&self) -> Result<(), Message> {
        Message::unless_all([
            (!self.model.trim().is_empty(), "the language model must have a name"),
            ((1..=99).contains(&self.votes), "the number of votes must lie between 1 and 99"),
            (self.max_tokens != Some(0), "the limit of tokens must be above zero"),
            ((1..=256).contains(&self.concurrency), "the concurrency must lie between 1 and 256"),
            (
                (Duration::from_millis(1)..=Duration::from_hours(24)).contains(&self.timeout),
                "the time-out must lie between a millisecond and a day",
            ),
            (
                self.joules_per_token.is_none_or(|joules| joules.is_finite() && joules > 0.0),
                "the joules per token must be finite, and above zero",
            ),
        ])?;
        let needs_url = |text| Err(Message::new(text, &[Setting::SlmUrl]));
        match (&self.url, self.pid) {
            (None, _) if self.preset().is_some_and(|preset| preset.needs_server) => needs_url(
                "this language model does not run inside reqclash; start a chat server and give its URL",
            ),
            (None, pid) if pid.is_some() || self.joules_per_token.is_some() => {
                needs_url("a process id or joules per token describe a server; give its URL")
            }
            (_, Some(pid)) if cpu_time_of(pid).is_none() => Err(Message::new(
                format!(
                    "cannot read the CPU time of process {pid}; it must be running on this machine, under Linux"
                ),
                &[Setting::SlmPid],
            )),
            _ => Ok(()),
        }
    }
}
