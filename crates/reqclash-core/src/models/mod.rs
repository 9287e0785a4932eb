//! The models behind a check. Each is fetched when first needed, and loaded only for what the cache lacks.

mod entailment;

use itertools::Itertools;
use reqclash_infer::{Embedder, Entailer, Hub};

use crate::cache::Cache;
use crate::lazy::Lazy;
use crate::retrieve::Vectors;
use crate::slm::{Answer, Slm};
use crate::workshop::Workshop;
use crate::{Error, Ledger, Pace, Progress, Settings, Stage};
pub use entailment::{Opinion, Rehearsal};

/// Inputs between two writes to the cache, two reports of progress, and two looks at the budget.
const TEXTS_PER_BATCH: usize = 256;

const REHEARSED: &str = "this was a dry run";

/// The embedding model, the entailment model, and any language model.
pub struct Models<'p> {
    workshop: Workshop<'p>,
    embedder: Lazy<Embedder>,
    entailer: Lazy<Entailer>,
    slm: Option<Slm>,
    pace: Pace,
    /// If there is one, the large models are neither fetched nor run, and their work is counted here.
    pub rehearsal: Option<Rehearsal>,
}

impl<'p> Models<'p> {
    /// Touches neither the network nor a model's files yet.
    pub fn new(settings: &Settings, progress: &'p (dyn Fn(Progress<'_>) + Sync)) -> Self {
        let hub = Hub::from_env().offline(settings.offline);
        let cache = settings.cache.as_deref().filter(|_| settings.uses_models()).map(Cache::open);
        Self {
            workshop: Workshop { hub, cache: cache.unwrap_or_default(), progress },
            embedder: Lazy::new(&settings.embedding_model),
            entailer: Lazy::new(&settings.entailment_model),
            slm: None,
            pace: Pace::default(),
            rehearsal: None,
        }
    }

    /// Adds a language model: the judge under [`Judge::Slm`](crate::Judge::Slm), or the cascade's second opinion.
    #[must_use]
    pub fn with_slm(self, slm: Option<Slm>) -> Self {
        Self { slm, ..self }
    }

    pub(crate) fn has_slm(&self) -> bool {
        self.slm.is_some()
    }

    /// A unit vector for each text.
    pub fn embed(&mut self, texts: &[&str], ledger: &mut Ledger) -> Result<Vectors, Error> {
        let mut outputs =
            self.workshop.recall(&mut self.embedder, texts.as_chunks::<1>().0, Stage::Embed, ledger)?;
        let missing = std::mem::take(&mut outputs.missing);
        for (number, batch) in missing.chunks(TEXTS_PER_BATCH).enumerate() {
            ledger.proceed().map_err(Error::Stopped)?;
            (self.workshop.progress)(Progress::Embedding {
                done: number * TEXTS_PER_BATCH,
                total: missing.len(),
            });
            let vectors =
                self.embedder.ready(Embedder::load, Stage::Embed, ledger)?.embed(batch.as_flattened())?;
            self.workshop.keep(&mut outputs, batch, vectors);
        }
        Ok(Vectors::new(&texts.iter().map(|&text| outputs.known[&[text]].as_slice()).collect_vec()))
    }

    /// For each pair of texts the language model's answer.
    pub(crate) fn consult(&mut self, pairs: &[[&str; 2]], ledger: &mut Ledger) -> Result<Vec<Answer>, Error> {
        let unasked = |why: &str| Ok(vec![Answer::free(Err(why.to_owned())); pairs.len()]);
        match (&mut self.slm, &mut self.rehearsal) {
            (_, Some(rehearsal)) => {
                rehearsal.slm_pairs += pairs.len();
                unasked(REHEARSED)
            }
            (Some(slm), None) if !pairs.is_empty() => Ok(slm.consult(pairs, &mut self.workshop, ledger)?),
            _ => unasked("no language model is named"),
        }
    }

    /// The name and revision of each model that was needed, and what went wrong with the cache or a server.
    pub fn close(self) -> (Vec<(String, String)>, Vec<String>) {
        let used = [self.embedder.used(), self.entailer.used(), self.slm.as_ref().and_then(Slm::used)];
        let mut notices = self.workshop.cache.notices;
        notices.extend(self.slm.iter().flat_map(Slm::notices));
        (used.into_iter().flatten().collect(), notices)
    }
}
