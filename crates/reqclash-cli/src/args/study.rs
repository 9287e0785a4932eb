//! The flags of `reqclash study`, and their translation into a plan.

use std::path::PathBuf;

use anyhow::ensure;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use itertools::Itertools;
use reqclash::{Prompt, Retriever};
use reqclash_core::models::language::SlmSettings;
use reqclash_study::Plan;

use super::pipeline::FootprintArgs;
use super::slm::RequestArgs;
use super::stores::StoreArgs;
use super::with_default;

pub(crate) const STUDY_STATUSES: &str = "Run the same command again to resume a study that was stopped.\n\n\
    Exit status: 0 done; 2 bad input or usage; 3 some pairs were not judged.";

#[derive(Debug, Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct StudyArgs {
    /// Files with the columns Text1, Text2 and Class (Conflict, Duplicate or Neutral)
    #[arg(required = true, value_name = "PAIRS.csv")]
    pub files: Vec<PathBuf>,
    /// The folder for the report, the tables and the journal
    #[arg(long, short, value_name = "FOLDER")]
    pub output: PathBuf,
    /// Run only the retrievers, or the retrievers and one kind of judge
    #[arg(long, value_name = "PART")]
    only: Option<Part>,
    /// Ask a model about at most this many pairs for each file and retriever, keeping rare classes
    #[arg(long, value_name = "N")]
    sample: Option<usize>,
    /// The random seed for the sample and the validation split
    #[arg(long, value_name = "N", default_value_t = Plan::default().seed)]
    seed: u64,

    /// The retrievers to compare
    #[arg(long, value_delimiter = ',', default_value = Plan::default().retrievers.iter().join(","), help_heading = "Retrieval")]
    #[arg(value_parser = retriever_parser())]
    retriever: Vec<Retriever>,
    /// The number of neighbours: one for all files, or one for each [default: the elbow of each file's recall
    /// curve]
    #[arg(short, value_name = "N", value_delimiter = ',', help_heading = "Retrieval")]
    k: Vec<usize>,

    /// The embedding model for vector retrieval: a hub name or a folder
    #[arg(long, value_name = "MODEL", default_value_t = Plan::default().vector_model, help_heading = "Models")]
    vector_model: String,
    /// The embedding model for hybrid retrieval and the cascade
    #[arg(long, value_name = "MODEL", default_value_t = Plan::default().embedding_model, help_heading = "Models")]
    embedding_model: String,
    /// The entailment model for the cascade
    #[arg(long, value_name = "MODEL", default_value_t = Plan::default().entailment_model, help_heading = "Models")]
    entailment_model: String,
    /// Never download a model
    #[arg(long, help_heading = "Models")]
    offline: bool,

    #[command(flatten)]
    footprint: FootprintArgs,
    #[command(flatten)]
    language_models: LanguageModelArgs,
    #[command(flatten)]
    stores: StoreArgs,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Language models")]
struct LanguageModelArgs {
    #[arg(long, value_name = "MODEL", value_delimiter = ',')]
    #[arg(help = with_default("The models to compare, named as for `check`", SlmSettings::default().model))]
    slm: Vec<String>,
    /// Send the pairs to this OpenAI-compatible server: one for all models, or one for each
    #[arg(long, value_name = "URL", requires = "slm")]
    slm_url: Vec<String>,
    /// The prompts to compare
    #[arg(long, value_delimiter = ',', default_value = "zero-shot,few-shot,cot")]
    prompt: Vec<Prompt>,
    #[command(flatten)]
    request: RequestArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    /// The retrievers, without a judge
    Retrieval,
    /// The retrievers and the cascade
    Cascade,
    /// The retrievers and the language models
    Slm,
}

/// A study always includes all pairs as its baseline, so `all-pairs` cannot be chosen.
fn retriever_parser() -> impl TypedValueParser<Value = Retriever> {
    let values = Plan::default().retrievers.into_iter().filter_map(|it| it.to_possible_value());
    PossibleValuesParser::new(values).try_map(|name| Retriever::from_str(&name, false))
}

impl StudyArgs {
    pub(crate) fn plan(&self) -> anyhow::Result<Plan> {
        let includes = |part| self.only.is_none_or(|only| only == part);
        Ok(Plan {
            retrievers: self.retriever.clone(),
            k: self.k.clone(),
            vector_model: self.vector_model.clone(),
            embedding_model: self.embedding_model.clone(),
            cascade: includes(Part::Cascade),
            entailment_model: self.entailment_model.clone(),
            language_models: if includes(Part::Slm) { self.language_models.settings()? } else { Vec::new() },
            stores: self.stores.settings(),
            sample: self.sample,
            seed: self.seed,
            country: self.footprint.country.clone(),
            grid_intensity: self.footprint.grid_intensity,
            watts_per_core: self.footprint.watts_per_core,
            offline: self.offline,
        })
    }
}

impl LanguageModelArgs {
    /// The settings for each combination of a model and a prompt.
    fn settings(&self) -> anyhow::Result<Vec<SlmSettings>> {
        let urls = &self.slm_url;
        ensure!(
            urls.len() <= 1 || urls.len() == self.slm.len(),
            "give one --slm-url for all models, or one for each"
        );
        let base = self.request.settings();
        let models = if self.slm.is_empty() { std::slice::from_ref(&base.model) } else { &self.slm };
        let settings = |((at, model), &prompt): ((usize, &String), &Prompt)| SlmSettings {
            model: model.clone(),
            url: urls.get(at).or(urls.first()).cloned(),
            prompt,
            ..base.clone()
        };
        Ok(models.iter().enumerate().cartesian_product(&self.prompt).map(settings).collect())
    }
}
