//! The models behind a check. Each is fetched when first needed, and loaded only for what the cache lacks.

use itertools::Itertools;
use reqclash_energy::Usage;
use reqclash_infer::{Embedder, Entailer, Entailment, Hub};

use crate::cache::{self, Cache};
use crate::lazy::Lazy;
use crate::retrieve::Vectors;
use crate::slm::{Answer, Slm};
use crate::workshop::{Outputs, Workshop};
use crate::{Error, Ledger, Pace, Progress, Settings, Stage, pace};

/// Inputs between two writes to the cache, two reports of progress, and two looks at the budget.
const TEXTS_PER_BATCH: usize = 256;
const PAIRS_PER_BATCH: usize = 8;

const TOO_LONG: &str = "together they are too long for the entailment model; split the longer one";
const REHEARSED: &str = "this was a dry run";

/// What the entailment model says of a second text, given a first.
#[derive(Clone, Copy, Debug)]
pub struct Opinion {
    /// The probability that it is false.
    pub contradiction: f32,
    /// The probability that it is true.
    pub entailment: f32,
}

/// The work that a dry run has spared the large models.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rehearsal {
    /// For the entailment model, not counting those in the cache.
    pub entailment_pairs: usize,
    /// At most this many for the language model.
    pub slm_pairs: usize,
    characters: usize,
}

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
        let hub = if settings.offline { Hub::from_env().offline(true) } else { Hub::from_env() };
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

    /// For each pair of texts an opinion in both directions, or why there is none. The first pairs are asked first.
    pub fn entail(
        &mut self,
        pairs: &[[&str; 2]],
        ledger: &mut Ledger,
    ) -> Result<Vec<Result<[Opinion; 2], String>>, Error> {
        let questions = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect_vec();
        let outputs = match &mut self.rehearsal {
            None => self.answer(&questions, ledger)?,
            Some(rehearsal) => {
                let files = self.entailer.fetch(&self.workshop.hub.clone().offline(true), &|_| {}).ok();
                let outputs = self.workshop.look_up(files, &questions);
                rehearsal.entailment_pairs += outputs.missing.len().div_ceil(2);
                rehearsal.characters += pace::characters(&outputs.missing);
                outputs
            }
        };
        let unasked = ledger.stopped().map_or(REHEARSED.to_owned(), |stop| stop.to_string());
        let opinion = |question| match outputs.known.get(question).ok_or(unasked.as_str())?[..] {
            [contradiction, entailment] => Ok(Opinion { contradiction, entailment }),
            _ => Err(TOO_LONG),
        };
        Ok(questions.iter().map(opinion).tuples().map(|(a, b)| Ok([a?, b?])).collect())
    }

    fn answer<'t>(
        &mut self,
        questions: &[[&'t str; 2]],
        ledger: &mut Ledger,
    ) -> Result<Outputs<'t, 2>, Error> {
        let mut outputs = self.workshop.recall(&mut self.entailer, questions, Stage::Entail, ledger)?;
        let missing = std::mem::take(&mut outputs.missing);
        let mut rest = &missing[..];
        while !rest.is_empty()
            && let Ok(pairs) = ledger.grant(rest.len().div_ceil(2).min(PAIRS_PER_BATCH))
        {
            (self.workshop.progress)(Progress::Judging {
                done: missing.len() - rest.len(),
                total: missing.len(),
            });
            let batch;
            (batch, rest) = rest.split_at(rest.len().min(2 * pairs));
            let model = self.entailer.ready(Entailer::load, Stage::Entail, ledger)?;
            let start = ledger.meters().start();
            let answers = model.classify(&batch.iter().map(|&[a, b]| (a, b)).collect_vec())?;
            self.pace.add(ledger.meters().since(&start), batch);
            let values = |it: Entailment| vec![it.contradiction, it.entailment];
            self.workshop.keep(
                &mut outputs,
                batch,
                answers.into_iter().map(|it| it.map(values).unwrap_or_default()).collect(),
            );
        }
        Ok(outputs)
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

    /// The entailment model's pace in the longest run so far, which the cache remembers.
    pub fn pace(&mut self) -> Option<Pace> {
        let key = cache::key(self.entailer.name(), &["pace"]);
        let cache = &mut self.workshop.cache;
        let remembered = cache.get(&key).and_then(|values| values.try_into().ok()).map(Pace::from_values);
        let surer = self.pace.surer(remembered.unwrap_or_default())?;
        if remembered.is_none_or(|it| it.to_values() != surer.to_values()) {
            cache.put([(key, &surer.to_values()[..])]);
        }
        Some(surer)
    }

    /// What the entailment model would spend on the pairs of a rehearsal.
    pub fn predict(&mut self, rehearsal: Rehearsal, ledger: &Ledger) -> Result<Usage, Error> {
        Ok(self.pace().map_or_else(|| Pace::probe(ledger), Ok)?.for_characters(rehearsal.characters))
    }

    /// The name and revision of each model that was needed, and what went wrong with the cache or a server.
    pub fn close(self) -> (Vec<(String, String)>, Vec<String>) {
        let used = [self.embedder.used(), self.entailer.used(), self.slm.as_ref().and_then(Slm::used)];
        let mut notices = self.workshop.cache.notices;
        notices.extend(self.slm.iter().flat_map(Slm::notices));
        (used.into_iter().flatten().collect(), notices)
    }
}
