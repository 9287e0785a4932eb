//! The command line, and its translation into the library's settings.

use std::path::Path;

use clap::{Args, Parser, Subcommand, ValueEnum};
use reqclash::{Check, Verdict};

use crate::read_args::ReadArgs;
use crate::slm_args::SlmArgs;
use crate::study_args::{STUDY_STATUSES, StudyArgs};

const EXIT_STATUSES: &str = "Exit status: 0 nothing to fix; 1 findings at or above --fail-on; 2 bad input or usage; 3 some pairs were not judged.";

/// Finds the requirements in a specification that conflict, on this machine, and says why.
#[derive(Debug, Parser)]
#[command(name = "reqclash", version, after_help = EXIT_STATUSES, max_term_width = 110)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Report conflicts, mismatches and duplicates
    #[command(after_help = EXIT_STATUSES)]
    Check(Box<CheckArgs>),
    /// Show what is read and skipped, and each requirement's frame; needs no model
    Read(ReadArgs),
    /// Compare retrievers, prompts and models on labelled pairs, by accuracy and by energy
    #[command(after_help = STUDY_STATUSES)]
    Study(Box<StudyArgs>),
}

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct CheckArgs {
    #[command(flatten)]
    pub files: ReadArgs,
    /// Exit with 1 on this verdict or a graver one
    #[arg(long, value_name = "VERDICT", default_value = "conflict")]
    pub fail_on: FailOn,

    /// How pairs are judged
    #[arg(long, default_value = "cascade", help_heading = "Judging")]
    judge: Judge,
    /// Drop findings that are less likely than this, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "P", help_heading = "Judging")]
    min_confidence: Option<f32>,

    /// How the pairs to judge are found
    #[arg(long, default_value = "hybrid", help_heading = "Retrieval")]
    retriever: Retriever,
    /// Exactly this many neighbours for each requirement [default: 8, and up to 30 if very close]
    #[arg(short, value_name = "N", help_heading = "Retrieval")]
    k: Option<usize>,
    /// Graph: the weight of shared entities [default: 1]
    #[arg(long, value_name = "WEIGHT", help_heading = "Retrieval")]
    alpha: Option<f32>,
    /// Graph: the weight of the roles in which an entity is shared [default: 0.5]
    #[arg(long, value_name = "WEIGHT", help_heading = "Retrieval")]
    beta: Option<f32>,
    /// Graph: the weight of nearness [default: 0.25]
    #[arg(long, value_name = "WEIGHT", help_heading = "Retrieval")]
    gamma: Option<f32>,
    /// Graph: how many entities a path may pass through [default: 1]
    #[arg(long, value_name = "N", help_heading = "Retrieval")]
    hops: Option<usize>,
    /// Graph: what one shared entity counts
    #[arg(long, default_value = "inverse-frequency", help_heading = "Retrieval")]
    weighting: Weighting,

    /// A hub name or a folder [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "MODEL", help_heading = "Models")]
    embedding_model: Option<String>,
    /// A hub name or a folder [default: facebook/bart-large-mnli]
    #[arg(long, value_name = "MODEL", help_heading = "Models")]
    entailment_model: Option<String>,
    /// Never download a model
    #[arg(long, help_heading = "Models")]
    offline: bool,
    /// Neither read nor keep the models' outputs
    #[arg(long, help_heading = "Models")]
    no_cache: bool,

    #[command(flatten)]
    footprint: FootprintArgs,

    #[command(flatten)]
    slm: SlmArgs,
}

#[derive(Debug, Args)]
pub(crate) struct FootprintArgs {
    /// Take the grid's carbon intensity from this ISO code or English name [default: world average]
    #[arg(long, conflicts_with = "grid_intensity", help_heading = "Footprint")]
    pub country: Option<String>,
    /// The grid's carbon intensity
    #[arg(long, value_name = "G_PER_KWH", help_heading = "Footprint")]
    pub grid_intensity: Option<f64>,
    /// The power of one busy thread, where energy cannot be measured [default: 4]
    #[arg(long, value_name = "W", help_heading = "Footprint")]
    pub watts_per_core: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum FailOn {
    Conflict,
    Mismatch,
    Duplicate,
    Never,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Judge {
    /// Alignment and rules, then the entailment model for what stays in doubt
    Cascade,
    /// Alignment and rules, with no model
    Rules,
    /// The entailment model alone: slow and noisy
    Nli,
    /// A language model alone: that of --slm, or else flan-t5-base
    Slm,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Retriever {
    /// Graph and vectors together
    Hybrid,
    /// The knowledge graph, with no model
    Graph,
    /// Sentence vectors
    Vector,
    /// Every pair
    AllPairs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Weighting {
    /// More, the rarer it is
    InverseFrequency,
    /// One
    Uniform,
}

impl FailOn {
    pub(crate) fn includes(self, verdict: Verdict) -> bool {
        match self {
            Self::Conflict => verdict <= Verdict::Conflict,
            Self::Mismatch => verdict <= Verdict::Mismatch,
            Self::Duplicate => verdict <= Verdict::Duplicate,
            Self::Never => false,
        }
    }
}

pub(crate) trait Maybe: Sized {
    /// Applies a setting if the user gave it.
    fn maybe<T: Clone>(self, value: &Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value.clone()),
            None => self,
        }
    }
}

impl Maybe for Check {}

impl CheckArgs {
    /// Every file that is read, which no output may replace.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.files.inputs().chain(self.slm.prompt_file.as_deref())
    }

    pub(crate) fn check(&self) -> anyhow::Result<Check> {
        let check = if self.no_cache { self.files.check().cache(None) } else { self.files.check() };
        Ok(check
            .judge(match self.judge {
                Judge::Cascade => reqclash::Judge::Cascade,
                Judge::Rules => reqclash::Judge::Rules,
                Judge::Nli => reqclash::Judge::Nli,
                Judge::Slm => reqclash::Judge::Slm,
            })
            .retrieval(match self.retriever {
                Retriever::Hybrid => reqclash::Retrieval::Hybrid,
                Retriever::Graph => reqclash::Retrieval::Graph,
                Retriever::Vector => reqclash::Retrieval::Vector,
                Retriever::AllPairs => reqclash::Retrieval::AllPairs,
            })
            .weighting(match self.weighting {
                Weighting::InverseFrequency => reqclash::Weighting::InverseFrequency,
                Weighting::Uniform => reqclash::Weighting::Uniform,
            })
            .offline(self.offline)
            .maybe(&self.min_confidence, Check::min_confidence)
            .maybe(&self.k, Check::neighbours)
            .maybe(&self.alpha, Check::alpha)
            .maybe(&self.beta, Check::beta)
            .maybe(&self.gamma, Check::gamma)
            .maybe(&self.hops, Check::hops)
            .maybe(&self.embedding_model, Check::embedding_model)
            .maybe(&self.entailment_model, Check::entailment_model)
            .maybe(&self.footprint.country, Check::country)
            .maybe(&self.footprint.grid_intensity, Check::grid_intensity)
            .maybe(&self.footprint.watts_per_core, Check::watts_per_core)
            .maybe(&self.slm.model(matches!(self.judge, Judge::Slm))?, Check::language_model))
    }
}
