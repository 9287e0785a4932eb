//! The flags of every command that runs a check, and their translation into the library's settings.

use std::path::Path;

use clap::Args;
use reqclash::{Budget, Check, Judge, Retriever, Weighting};
use reqclash_core::Settings;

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
    #[arg(long, value_enum, default_value_t, help_heading = "Judging")]
    judge: Judge,
    /// Drop findings that are less likely than this, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = Settings::default().min_confidence.into(), help_heading = "Judging")]
    min_confidence: f64,

    /// Judge the most promising pairs first, and stop after this much: 2Wh, 10min or 500pairs
    #[arg(long, value_name = "AMOUNT", help_heading = "Judging")]
    budget: Option<Budget>,

    /// How the pairs to judge are found
    #[arg(long, value_enum, default_value_t, help_heading = "Retrieval")]
    retriever: Retriever,
    /// Exactly this many neighbours for each requirement [default: 8, and up to 30 if very close]
    #[arg(short, value_name = "N", help_heading = "Retrieval")]
    k: Option<usize>,
    /// Graph: the weight of shared entities
    #[arg(long, value_name = "WEIGHT", default_value_t = Settings::default().graph.alpha.into(), help_heading = "Retrieval")]
    alpha: f64,
    /// Graph: the weight of the roles in which an entity is shared
    #[arg(long, value_name = "WEIGHT", default_value_t = Settings::default().graph.beta.into(), help_heading = "Retrieval")]
    beta: f64,
    /// Graph: the weight of nearness
    #[arg(long, value_name = "WEIGHT", default_value_t = Settings::default().graph.gamma.into(), help_heading = "Retrieval")]
    gamma: f64,
    /// Graph: how many entities a path may pass through
    #[arg(long, value_name = "N", default_value_t = Settings::default().graph.hops, help_heading = "Retrieval")]
    hops: usize,
    /// Graph: what one shared entity counts
    #[arg(long, value_enum, default_value_t, help_heading = "Retrieval")]
    weighting: Weighting,

    /// The model of sentence vectors: a folder, or a hub name with an optional @revision
    #[arg(long, value_name = "MODEL", default_value_t = Settings::default().models.embedding_model, help_heading = "Models")]
    embedding_model: String,
    /// The model that judges doubtful pairs: a folder, or a hub name with an optional @revision
    #[arg(long, value_name = "MODEL", default_value_t = Settings::default().models.entailment_model, help_heading = "Models")]
    entailment_model: String,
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

impl EngineArgs {
    /// Every file that is read, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.input.files().chain(self.slm.prompt_file.as_deref())
    }

    pub(crate) fn check(&self) -> anyhow::Result<Check> {
        let check = if self.no_cache { self.input.check().cache(None) } else { self.input.check() };
        Ok(check
            .judge(self.judge)
            .min_confidence(self.min_confidence)
            .retriever(self.retriever)
            .alpha(self.alpha)
            .beta(self.beta)
            .gamma(self.gamma)
            .hops(self.hops)
            .weighting(self.weighting)
            .embedding_model(&self.embedding_model)
            .entailment_model(&self.entailment_model)
            .offline(self.offline)
            .stores(self.stores.settings())
            .maybe(&self.budget, Check::budget)
            .maybe(&self.k, Check::neighbours)
            .maybe(&self.footprint.country, Check::country)
            .maybe(&self.footprint.grid_intensity, Check::grid_intensity)
            .maybe(&self.footprint.watts_per_core, Check::watts_per_core)
            .maybe(&self.slm.model(self.judge == Judge::Slm)?, Check::language_model))
    }
}
