//! The models behind a check: for embedding, for entailment, and any language model.
//!
//! Each implements `Model`. Its files are fetched when it is first needed, and it is loaded only if the cache
//! lacks an output.

mod cache;
mod context;
mod embedding;
mod entailment;
pub mod language;
mod lazy;
mod model;
mod progress;
mod throughput;

use std::path::PathBuf;

use context::ModelContext;
pub use entailment::EntailmentScores;
pub use model::{Identity, NoAnswer};
pub use progress::{Observer, Progress};
use reqclash_infer::{Embedder, Entailer};
pub use reqclash_infer::{Entailment, ModelId, Precision};
pub use throughput::Throughput;

use self::language::{Answer, LanguageModel};
use self::lazy::LazyModel;
use self::model::Model;
use crate::cost::Ledger;
use crate::{Error, Message, Setting};

/// Which models are used, how they are run, and where their outputs are kept.
#[derive(Clone, Debug)]
pub struct ModelSettings {
    /// A name on the hub, or a folder.
    pub embedding_model: String,
    /// A name on the hub, or a folder.
    pub entailment_model: String,
    /// The coarsest arithmetic that a model may use. With `None`, each uses the fastest that suits it.
    pub precision: Option<Precision>,
    /// Whether downloads are switched off.
    pub offline: bool,
    /// The folder for the models' outputs, or `None` to keep none.
    pub cache: Option<PathBuf>,
}

impl Default for ModelSettings {
    fn default() -> Self {
        Self {
            embedding_model: "sentence-transformers/all-MiniLM-L6-v2".to_owned(),
            entailment_model: "cross-encoder/nli-deberta-v3-base".to_owned(),
            precision: None,
            offline: false,
            cache: cache::default_folder(),
        }
    }
}

impl ModelSettings {
    /// With the precision that `REQCLASH_PRECISION` names, if it is set.
    pub fn with_precision_from_env(self) -> Result<Self, Error> {
        Ok(Self { precision: Precision::asked()?.or(self.precision), ..self })
    }
}

/// The models of one check.
pub struct Models<'p> {
    context: ModelContext<'p>,
    embedder: LazyModel<Embedder>,
    entailer: LazyModel<Entailer>,
    language_model: Option<LanguageModel>,
    /// Of the entailment model in this run.
    throughput: Throughput,
    is_dry_run: bool,
}

impl<'p> Models<'p> {
    /// Touches neither the network nor a model's files yet.
    pub fn new(settings: &ModelSettings, progress: Observer<'p>) -> Self {
        Self {
            context: ModelContext::new(settings.offline, settings.cache.as_deref(), progress),
            embedder: LazyModel::new(&settings.embedding_model, Setting::EmbeddingModel, settings.precision),
            entailer: LazyModel::new(
                &settings.entailment_model,
                Setting::EntailmentModel,
                settings.precision,
            ),
            language_model: None,
            throughput: Throughput::default(),
            is_dry_run: false,
        }
    }

    /// Adds a language model: the only judge of every pair, or the last step of the cascade.
    #[must_use]
    pub fn with_language_model(self, language_model: Option<LanguageModel>) -> Self {
        Self { language_model, ..self }
    }

    /// Neither downloads nor runs the entailment model or the language model. What they would have had to
    /// compute is answered with [`NoAnswer::DryRun`].
    #[must_use]
    pub fn for_dry_run(self) -> Self {
        Self { is_dry_run: true, ..self }
    }

    pub(crate) fn has_language_model(&self) -> bool {
        self.language_model.is_some()
    }

    /// The language model's answer for each pair of texts.
    pub(crate) fn ask_language_model(
        &mut self,
        pairs: &[[&str; 2]],
        ledger: &mut Ledger,
    ) -> Result<Vec<Answer>, Error> {
        let unanswered = |why| Ok(vec![Answer::without_tokens(Err(why)); pairs.len()]);
        match &mut self.language_model {
            _ if self.is_dry_run || pairs.is_empty() => unanswered(NoAnswer::DryRun),
            Some(model) => model.judge_cached(pairs, &mut self.context, ledger),
            None => unanswered("no language model is named".into()),
        }
    }

    /// The embedding model and the entailment model, each if it has been needed.
    pub fn ids(&self) -> [Option<&ModelId>; 2] {
        [self.embedder.id(), self.entailer.id()]
    }

    /// Each model that has been needed.
    pub fn used(&self) -> Vec<Identity> {
        let language_model = self.language_model.as_ref().and_then(Model::identity);
        [self.embedder.identity(), self.entailer.identity(), language_model].into_iter().flatten().collect()
    }

    /// What has gone wrong with the cache or a server, without stopping the check.
    pub fn notices(&self) -> impl Iterator<Item = Message> {
        let of_server = self.language_model.iter().flat_map(LanguageModel::notices);
        self.context.cache.notices.iter().map(String::as_str).chain(of_server).map(Message::from)
    }
}
