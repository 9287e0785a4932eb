//! What a study compares, and how.

use itertools::Itertools;
use reqclash_core::models::ModelSettings;
use reqclash_core::models::language::SlmSettings;
use reqclash_core::retrieve::Retriever;
use reqclash_core::{Message, Settings};
use reqclash_energy::{Intensity, Watts};
use reqclash_stores::{Servers, StoreSettings};
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::dataset::Class;

/// The settings of a study. Without a judge, it compares only the retrievers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// The retrievers to compare.
    pub retrievers: Vec<Retriever>,
    /// One K for all files, or one for each. If it is empty, each file's K is the elbow of its recall curve.
    pub k: Vec<usize>,
    /// The embedding model of [`Retriever::Vector`].
    pub vector_model: String,
    /// The embedding model of [`Retriever::Hybrid`] and of the cascade.
    pub embedding_model: String,
    /// Servers that replace the embedded graph and vectors. `results.json` lists them separately, under
    /// `stores`.
    #[serde(skip)]
    pub stores: StoreSettings,

    /// Whether the cascade is among the judges.
    pub cascade: bool,
    /// The cascade's entailment model.
    pub entailment_model: String,
    /// The other judges, one for each model and prompt. `results.json` lists them separately, under `prompts`.
    #[serde(skip)]
    pub language_models: Vec<SlmSettings>,
    /// The most pairs that a model is asked about, for each file and retriever.
    pub sample: Option<usize>,
    /// The random seed for the sample and the validation split.
    pub seed: u64,

    /// The country whose carbon intensity is used, unless `grid_intensity` is given.
    pub country: Option<String>,
    /// The grid's carbon intensity, in gCO₂e/kWh.
    pub grid_intensity: Option<f64>,
    /// The power of one busy thread, where energy cannot be measured.
    pub watts_per_core: Option<f64>,
    /// Whether downloads are switched off.
    pub offline: bool,
}

impl Default for Plan {
    fn default() -> Self {
        let ModelSettings { embedding_model, entailment_model, .. } = ModelSettings::default();
        Self {
            retrievers: vec![Retriever::Graph, Retriever::Vector, Retriever::Hybrid],
            k: Vec::new(),
            vector_model: "sentence-transformers/all-mpnet-base-v2".to_owned(),
            embedding_model,
            stores: StoreSettings::default(),
            cascade: false,
            entailment_model,
            language_models: Vec::new(),
            sample: None,
            seed: 0,
            country: None,
            grid_intensity: None,
            watts_per_core: None,
            offline: false,
        }
    }
}

impl Plan {
    pub(crate) fn validate(&self, files: usize) -> Result<(), Error> {
        let mut judges = self.language_models.iter().map(|it| (it.name(), it.prompt));
        let checks = [
            (files > 0 && !self.retrievers.is_empty(), "a study needs a file and a retriever"),
            (
                !self.retrievers.contains(&Retriever::AllPairs),
                "a study compares `graph`, `vector` and `hybrid`; it always includes all pairs as a baseline",
            ),
            (self.retrievers.iter().all_unique(), "a retriever is named twice"),
            (judges.all_unique(), "a model or a prompt is named twice"),
            (!self.k.contains(&0), "k, the number of neighbours, must be at least 1"),
            (self.k.len() <= 1 || self.k.len() == files, "give one k for all files, or one for each"),
            (self.sample.is_none_or(|size| size >= Class::ALL.len()), "a sample needs at least 3 pairs"),
        ];
        Message::unless_all(checks)?;
        self.watts_per_core.map(Watts::per_core).transpose().map_err(Message::from)?;
        Ok(())
    }

    pub(crate) fn servers(&self) -> Result<Option<Servers>, Error> {
        let retrievers = self.retrievers.iter().copied().chain(self.cascade.then_some(Retriever::Hybrid));
        Ok(self.stores.servers(&retrievers.collect_vec())?)
    }

    /// A retriever's embedding model.
    pub(crate) fn model_of(&self, retriever: Retriever) -> Option<&str> {
        match retriever {
            Retriever::Vector => Some(&self.vector_model),
            Retriever::Hybrid => Some(&self.embedding_model),
            _ => None,
        }
    }

    pub(crate) fn k_for(&self, file: usize) -> Option<usize> {
        self.k.get(file).or(self.k.first()).copied()
    }

    pub(crate) fn has_judges(&self) -> bool {
        self.cascade || !self.language_models.is_empty()
    }

    pub(crate) fn intensity(&self) -> Result<Intensity, Message> {
        Ok(Intensity::from_settings(self.grid_intensity, self.country.as_deref())?)
    }

    /// The default settings of a check, with this plan's models. There is no cache, since it would hide their
    /// cost.
    pub(crate) fn core_settings(&self) -> Result<Settings, Error> {
        let models = ModelSettings {
            embedding_model: self.embedding_model.clone(),
            entailment_model: self.entailment_model.clone(),
            precision: None,
            offline: self.offline,
            cache: None,
        };
        Ok(Settings { models: models.with_precision_from_env()?, ..Settings::default() })
    }
}
