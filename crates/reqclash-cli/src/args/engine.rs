//! The flags of every command that runs a check, and their translation into the library's settings.

use std::path::Path;

use clap::{Args, ValueEnum};
use reqclash::{Budget, Check};

use super::footprint::FootprintArgs;
use super::slm::SlmArgs;
use super::stores::StoreArgs;
use super::{InputArgs, Maybe};

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct EngineArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// How pairs are judged
    #[arg(long, default_value = "cascade", help_heading = "Judging")]
    judge: Judge,
    /// Drop findings that are less likely than this, from 0 to 1 [default: 0.5]
    #[arg(long, value_name = "P", help_heading = "Judging")]
    min_confidence: Option<f64>,

    /// Judge the most promising pairs first, and stop after this much: 2Wh, 10min or 500pairs
    #[arg(long, value_name = "AMOUNT", help_heading = "Judging")]
    budget: Option<Budget>,

    /// How the pairs to judge are found
    #[arg(long, default_value = "hybrid", help_heading = "Retrieval")]
    retriever: Retriever,
    /// Exactly this many neighbours for each requirement [default: 8, and up to 30 if very close]
    #[arg(short, value_name = "N", help_heading = "Retrieval")]
    k: Option<usize>,
    /// Graph: the weight of shared entities [default: 1]
    #[arg(long, value_name = "WEIGHT", help_heading = "Retrieval")]
    alpha: Option<f64>,
    /// Graph: the weight of the roles in which an entity is shared [default: 0.5]
    #[arg(long, value_name = "WEIGHT", help_heading = "Retrieval")]
    beta: Option<f64>,
    /// Graph: the weight of nearness [default: 0.25]
    #[arg(long, value_name = "WEIGHT", help_heading = "Retrieval")]
    gamma: Option<f64>,
    /// Graph: how many entities a path may pass through [default: 1]
    #[arg(long, value_name = "N", help_heading = "Retrieval")]
    hops: Option<usize>,
    /// Graph: what one shared entity counts
    #[arg(long, default_value = "inverse-frequency", help_heading = "Retrieval")]
    weighting: Weighting,

    /// The model of sentence vectors: a hub name or a folder [default: sentence-transformers/all-MiniLM-L6-v2]
    #[arg(long, value_name = "MODEL", help_heading = "Models")]
    embedding_model: Option<String>,
    /// The model that judges doubtful pairs: a hub name or a folder [default: facebook/bart-large-mnli]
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

    #[command(flatten)]
    stores: StoreArgs,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Judge {
    /// Alignment and rules, then the entailment model for what stays in doubt
    Cascade,
    /// Alignment and rules; with --retriever graph, no model is needed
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

impl EngineArgs {
    /// Every file that is read, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.input.files().chain(self.slm.prompt_file.as_deref())
    }

    pub(crate) fn check(&self) -> anyhow::Result<Check> {
        let check = if self.no_cache { self.input.check().cache(None) } else { self.input.check() };
        Ok(self
            .stores
            .apply(check)
            .judge(match self.judge {
                Judge::Cascade => reqclash::Judge::Cascade,
                Judge::Rules => reqclash::Judge::Rules,
                Judge::Nli => reqclash::Judge::Nli,
                Judge::Slm => reqclash::Judge::Slm,
            })
            .retriever(match self.retriever {
                Retriever::Hybrid => reqclash::Retriever::Hybrid,
                Retriever::Graph => reqclash::Retriever::Graph,
                Retriever::Vector => reqclash::Retriever::Vector,
                Retriever::AllPairs => reqclash::Retriever::AllPairs,
            })
            .weighting(match self.weighting {
                Weighting::InverseFrequency => reqclash::Weighting::InverseFrequency,
                Weighting::Uniform => reqclash::Weighting::Uniform,
            })
            .offline(self.offline)
            .maybe(&self.min_confidence, Check::min_confidence)
            .maybe(&self.budget, Check::budget)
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
