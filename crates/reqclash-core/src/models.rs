//! The models behind a check. Each is fetched when first needed, and loaded only for what the cache lacks.

use itertools::Itertools;
use reqclash_infer::{Embedder, Entailer, Error, Hub, ModelFiles, Precision};
use rustc_hash::FxHashMap;

use crate::cache::{self, Cache};
use crate::lazy::Lazy;
use crate::retrieve::Vectors;
use crate::slm::{Answer, Slm};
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
    /// The language model is at work.
    #[non_exhaustive]
    Asking {
        /// Prompts answered so far. Each vote on a pair is one.
        done: usize,
        /// Prompts in all.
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

/// What the entailment model has cost on this machine for one pair.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// On the clock.
    pub seconds: f64,
    /// Of all threads.
    pub cpu_seconds: f64,
    /// Measured or estimated.
    pub joules: f64,
}

/// What every model needs.
pub(crate) struct Workshop<'p> {
    pub hub: Hub,
    pub cache: Cache,
    /// Seconds, CPU seconds, joules and the number of questions that they paid for.
    entailed: [f64; 4],
    pub progress: &'p (dyn Fn(Progress<'_>) + Sync),
}

/// The embedding model, the entailment model, and any language model.
pub struct Models<'p> {
    workshop: Workshop<'p>,
    embedder: Lazy<Embedder>,
    entailer: Lazy<Entailer>,
    slm: Option<Slm>,
}

impl<'p> Models<'p> {
    /// Touches neither the network nor a model's files yet.
    pub fn new(settings: &Settings, progress: &'p (dyn Fn(Progress<'_>) + Sync)) -> Self {
        let hub = if settings.offline { Hub::from_env().offline(true) } else { Hub::from_env() };
        let cache = settings.cache.as_deref().filter(|_| settings.uses_models()).map(Cache::open);
        Self {
            workshop: Workshop { hub, cache: cache.unwrap_or_default(), entailed: [0.0; 4], progress },
            embedder: Lazy::new(&settings.embedding_model),
            entailer: Lazy::new(&settings.entailment_model),
            slm: None,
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

    /// For each pair of texts the language model's answer.
    pub(crate) fn consult(&mut self, pairs: &[[&str; 2]], ledger: &mut Ledger) -> Result<Vec<Answer>, Error> {
        match &mut self.slm {
            Some(slm) if !pairs.is_empty() => slm.consult(pairs, &mut self.workshop, ledger),
            _ => Ok(vec![Answer::free(Err("no language model is named".to_owned())); pairs.len()]),
        }
    }

    /// The entailment model's pace in the longest run so far, which the cache remembers.
    pub fn pace(&mut self) -> Option<Pace> {
        let key = cache::key(&self.entailer.used()?.0, &["pace"]);
        let Workshop { cache, entailed, .. } = &mut self.workshop;
        let own = entailed.map(|it| it as f32);
        let remembered =
            cache.get(&key).and_then(|it| it.first_chunk::<4>().copied()).filter(|it| it[3] >= own[3]);
        if remembered.is_none() {
            cache.put([(key, &own[..])]);
        }
        let [seconds, cpu_seconds, joules, questions] = remembered.unwrap_or(own).map(f64::from);
        let pairs = questions / 2.0;
        (pairs > 0.0).then(|| Pace {
            seconds: seconds / pairs,
            cpu_seconds: cpu_seconds / pairs,
            joules: joules / pairs,
        })
    }

    /// The name and revision of each model that was needed, and what went wrong with the cache or a server.
    pub fn close(self) -> (Vec<(String, String)>, Vec<String>) {
        let used = [self.embedder.used(), self.entailer.used(), self.slm.as_ref().and_then(Slm::used)];
        let mut notices = self.workshop.cache.notices;
        notices.extend(self.slm.iter().flat_map(Slm::notices));
        (used.into_iter().flatten().collect(), notices)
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
        let files = lazy.fetch(&self.hub, progress)?;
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
            if !lazy.is_loaded() {
                ledger.enter(Stage::Load);
            }
            let model = lazy.load(job.load)?;
            ledger.enter(job.stage);
            let start = ledger.meters().start();
            let outputs = (job.run)(model, batch)?;
            if job.stage == Stage::Entail {
                let usage = ledger.meters().since(&start);
                let cost = [usage.seconds, usage.cpu_seconds, usage.energy.0, batch.len() as f64];
                self.entailed = std::array::from_fn(|at| self.entailed[at] + cost[at]);
            }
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
