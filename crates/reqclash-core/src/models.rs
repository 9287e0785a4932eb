//! The two models behind a check. Each is fetched when first needed, and loaded only for what the cache lacks.

use itertools::Itertools;
use reqclash_infer::{Embedder, Entailer, Error, Hub, ModelFiles, Precision};
use rustc_hash::FxHashMap;

use crate::cache::{self, Cache};
use crate::retrieve::Vectors;
use crate::{Ledger, Settings, Stage};

/// Inputs between two writes to the cache, and two reports of progress.
const EMBED_BATCH: usize = 512;
const ENTAIL_BATCH: usize = 32;

/// What a check is doing, for a progress display.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// A model's file is being downloaded.
    #[non_exhaustive]
    Downloading {
        /// The model's name on the hub.
        model: &'a str,
        /// The file's path within the model.
        file: &'a str,
        /// Bytes so far.
        done: u64,
        /// Bytes in all, if the hub said.
        total: Option<u64>,
    },
    /// Texts are being embedded.
    #[non_exhaustive]
    Embedding {
        /// Texts so far.
        done: usize,
        /// Texts in this step.
        total: usize,
    },
    /// The entailment model is at work.
    #[non_exhaustive]
    Judging {
        /// Questions answered so far. A pair is two questions.
        done: usize,
        /// Questions in all.
        total: usize,
    },
}

/// What the entailment model says of a second text, given a first.
#[derive(Clone, Copy, Debug)]
pub struct Opinion {
    /// The probability that it is false.
    pub contradiction: f32,
    /// The probability that it is true.
    pub entailment: f32,
}

struct Lazy<M> {
    name: String,
    files: Option<ModelFiles>,
    model: Option<M>,
}

/// What both models need.
struct Workshop<'p> {
    hub: Hub,
    cache: Cache,
    progress: &'p (dyn Fn(Progress<'_>) + Sync),
}

/// The embedding model and the entailment model.
pub struct Models<'p> {
    workshop: Workshop<'p>,
    embedder: Lazy<Embedder>,
    entailer: Lazy<Entailer>,
}

impl<'p> Models<'p> {
    /// Touches neither the network nor a model's files yet.
    pub fn new(settings: &Settings, progress: &'p (dyn Fn(Progress<'_>) + Sync)) -> Self {
        let hub = if settings.offline { Hub::from_env().offline(true) } else { Hub::from_env() };
        let cache = settings.cache.as_deref().filter(|_| settings.uses_models()).map(Cache::open);
        Self {
            workshop: Workshop { hub, cache: cache.unwrap_or_default(), progress },
            embedder: Lazy { name: settings.embedding_model.clone(), files: None, model: None },
            entailer: Lazy { name: settings.entailment_model.clone(), files: None, model: None },
        }
    }

    /// A unit vector for each text.
    pub fn embed(&mut self, texts: &[&str], ledger: &mut Ledger) -> Result<Vectors, Error> {
        let job = Job {
            stage: Stage::Embed,
            batch: EMBED_BATCH,
            load: Embedder::load,
            run: |model: &Embedder, inputs: &[[&str; 1]]| model.embed(inputs.as_flattened()),
            progress: |done, total| Progress::Embedding { done, total },
        };
        Ok(Vectors::new(&self.workshop.outputs(&mut self.embedder, &job, texts.as_chunks().0, ledger)?))
    }

    /// For each pair of texts an opinion in both directions, or none if the pair is too long for the model.
    pub fn entail(
        &mut self,
        pairs: &[[&str; 2]],
        ledger: &mut Ledger,
    ) -> Result<Vec<Option<[Opinion; 2]>>, Error> {
        let job = Job {
            stage: Stage::Entail,
            batch: ENTAIL_BATCH,
            load: Entailer::load,
            run: |model: &Entailer, inputs: &[[&str; 2]]| {
                let answers = model.classify(&inputs.iter().map(|&[a, b]| (a, b)).collect_vec())?;
                Ok(answers
                    .into_iter()
                    .map(|it| it.map_or(Vec::new(), |it| vec![it.contradiction, it.entailment]))
                    .collect())
            },
            progress: |done, total| Progress::Judging { done, total },
        };
        let questions = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect_vec();
        let outputs = self.workshop.outputs(&mut self.entailer, &job, &questions, ledger)?;
        let opinion = |output: &Vec<f32>| {
            output.first_chunk().map(|&[contradiction, entailment]| Opinion { contradiction, entailment })
        };
        Ok(outputs.iter().map(opinion).tuples().map(|(a, b)| Some([a?, b?])).collect())
    }

    /// The name and revision of each model that was needed, and what went wrong with the cache.
    pub fn close(self) -> (Vec<(String, String)>, Vec<String>) {
        let used = [self.embedder.files, self.entailer.files].into_iter().flatten();
        (
            used.map(|files| (files.name().to_owned(), files.revision().to_owned())).collect(),
            self.workshop.cache.notices,
        )
    }
}

/// How to use a model of type `M` on inputs of `N` texts.
struct Job<M, const N: usize> {
    stage: Stage,
    batch: usize,
    load: fn(&ModelFiles, Precision) -> Result<M, Error>,
    run: fn(&M, &[[&str; N]]) -> Result<Outputs, Error>,
    progress: fn(usize, usize) -> Progress<'static>,
}

type Outputs = Vec<Vec<f32>>;

impl Workshop<'_> {
    fn outputs<M, const N: usize>(
        &mut self,
        lazy: &mut Lazy<M>,
        job: &Job<M, N>,
        inputs: &[[&str; N]],
        ledger: &mut Ledger,
    ) -> Result<Outputs, Error> {
        if inputs.is_empty() {
            return Ok(Vec::new());
        }
        ledger.enter(Stage::Fetch);
        let progress = self.progress;
        let files = match &mut lazy.files {
            Some(files) => files,
            none => none.insert(self.hub.fetch(&lazy.name, &|it| {
                progress(Progress::Downloading {
                    model: it.model,
                    file: it.file,
                    done: it.done,
                    total: it.total,
                })
            })?),
        };
        ledger.enter(job.stage);
        let identity = format!("{} {} {:?}", files.name(), files.revision(), Precision::best());
        let mut known = FxHashMap::default();
        let mut missing = Vec::new();
        for input in inputs.iter().unique() {
            match self.cache.get(&cache::key(&identity, input)) {
                Some(output) => _ = known.insert(*input, output),
                None => missing.push(*input),
            }
        }
        for (number, batch) in missing.chunks(job.batch).enumerate() {
            progress((job.progress)(number * job.batch, missing.len()));
            let model = match &mut lazy.model {
                Some(model) => model,
                none => {
                    ledger.enter(Stage::Load);
                    none.insert((job.load)(files, Precision::best())?)
                }
            };
            ledger.enter(job.stage);
            let outputs = (job.run)(model, batch)?;
            self.cache.put(
                batch
                    .iter()
                    .zip(&outputs)
                    .map(|(input, output)| (cache::key(&identity, input), output.as_slice())),
            );
            known.extend(batch.iter().copied().zip(outputs));
        }
        Ok(inputs.iter().map(|input| known[input].clone()).collect())
    }
}
