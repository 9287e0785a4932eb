//! The flags of every command that runs a check, and their translation into the library's settings.

use std::path::PathBuf;

use clap::Args;
use reqclash::{Budget, Check, Judge, Retriever, Weighting};
use reqclash_core::Settings;
use reqclash_core::retrieve::{MAX_NEIGHBOURS, MIN_NEIGHBOURS};
use reqclash_energy::Watts;

use super::slm::SlmArgs;
use super::stores::StoreArgs;
use super::{InputArgs, SetIfSome, with_default};

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct PipelineArgs {
    #[command(flatten)]
    pub input: InputArgs,

    /// How pairs are judged
    #[arg(long, value_enum, default_value_t, help_heading = "Judging")]
    judge: Judge,
    /// Drop findings with a confidence below this, from 0 to 1
    #[arg(long, value_name = "P", default_value_t = Settings::default().min_confidence.into(), help_heading = "Judging")]
    min_confidence: f64,

    /// Judge the most promising pairs first, and stop at this limit, such as 2Wh, 10min or 500pairs
    #[arg(long, value_name = "AMOUNT", help_heading = "Judging")]
    budget: Option<Budget>,

    /// How the pairs to judge are found
    #[arg(long, value_enum, default_value_t, help_heading = "Retrieval")]
    retriever: Retriever,
    #[arg(short, value_name = "N", help_heading = "Retrieval")]
    #[arg(help = with_default(
        "Retrieve exactly this many neighbours for each requirement",
        format!("{MIN_NEIGHBOURS}, and up to {MAX_NEIGHBOURS} if very similar"),
    ))]
    k: Option<usize>,
    /// Graph: the weight of shared entities
    #[arg(long, value_name = "WEIGHT", default_value_t = Settings::default().graph.alpha.into(), help_heading = "Retrieval")]
    alpha: f64,
    /// Graph: the weight of shared entities that have the same role in both requirements
    #[arg(long, value_name = "WEIGHT", default_value_t = Settings::default().graph.beta.into(), help_heading = "Retrieval")]
    beta: f64,
    /// Graph: the weight of a short path between two requirements
    #[arg(long, value_name = "WEIGHT", default_value_t = Settings::default().graph.gamma.into(), help_heading = "Retrieval")]
    gamma: f64,
    /// Graph: how many entities a path may pass through
    #[arg(long, value_name = "N", default_value_t = Settings::default().graph.hops, help_heading = "Retrieval")]
    hops: usize,
    /// Graph: how each shared entity is weighted
    #[arg(long, value_enum, default_value_t, help_heading = "Retrieval")]
    weighting: Weighting,

    /// The sentence embedding model: a folder, or a hub name with an optional @revision
    #[arg(long, value_name = "MODEL", default_value_t = Settings::default().models.embedding_model, help_heading = "Models")]
    embedding_model: String,
    /// The model that judges uncertain pairs: a folder, or a hub name with an optional @revision
    #[arg(long, value_name = "MODEL", default_value_t = Settings::default().models.entailment_model, help_heading = "Models")]
    entailment_model: String,
    /// Never download a model
    #[arg(long, help_heading = "Models")]
    offline: bool,
    /// Do not read or write the cache of the models' outputs
    #[arg(long, help_heading = "Models")]
    no_cache: bool,

    #[command(flatten)]
    footprint: FootprintArgs,

    #[command(flatten)]
    slm: SlmArgs,

    #[command(flatten)]
    stores: StoreArgs,
}

#[derive(Debug, Args)]
pub(super) struct FootprintArgs {
    /// Use the carbon intensity of this country, by ISO code or English name [default: world average]
    #[arg(long, conflicts_with = "grid_intensity", help_heading = "Footprint")]
    pub country: Option<String>,
    /// The grid's carbon intensity, in grams of CO₂e per kilowatt-hour
    #[arg(long, value_name = "G_PER_KWH", help_heading = "Footprint")]
    pub grid_intensity: Option<f64>,
    #[arg(long, value_name = "WATTS", help_heading = "Footprint")]
    #[arg(help = with_default("The power of one busy thread, for estimating energy where it cannot be measured", Watts::DEFAULT_PER_CORE.0))]
    pub watts_per_core: Option<f64>,
}

impl PipelineArgs {
    /// Every file that is read, which no output may replace.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.input.files().chain(self.slm.prompt_file.clone())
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
            .set_if_some(&self.budget, Check::budget)
            .set_if_some(&self.k, Check::neighbours)
            .set_if_some(&self.footprint.country, Check::country)
            .set_if_some(&self.footprint.grid_intensity, Check::grid_intensity)
            .set_if_some(&self.footprint.watts_per_core, Check::watts_per_core)
            .set_if_some(&self.slm.model(self.judge == Judge::Slm)?, Check::language_model))
    }
}
