//! The entailment model, which says whether one text contradicts another or follows from it.
//!
//! It is the costliest part of a check. So it runs within the budget, and only on what the cache lacks.

use std::borrow::Cow;

use itertools::Itertools;
use reqclash_energy::Usage;
use reqclash_infer::{Entailer, Entailment, Hub, ModelFiles, Task};
use rustc_hash::FxHashMap;

use super::lazy::LazyModel;
use super::model::{Identity, Model, NoAnswer};
use super::{Models, Observer, Progress, Throughput, cache, context};
use crate::Error;
use crate::cost::{Ledger, Stage};

/// After each batch progress is reported and the budget is checked.
const PAIRS_PER_BATCH: usize = 16;

const TOO_LONG: &str = "together they are too long for the entailment model; split the longer one";

/// A premise and a hypothesis.
type Input<'t> = [&'t str; 2];

/// What the model says of two texts.
#[derive(Clone, Copy, Debug)]
pub struct EntailmentScores {
    /// With the first text as the premise.
    pub forward: Entailment,
    /// With the second as the premise, unless the forward scores made that unnecessary.
    pub reverse: Option<Entailment>,
}

impl EntailmentScores {
    /// The forward scores stand in for missing reverse ones.
    pub(crate) fn both(self) -> [Entailment; 2] {
        [self.forward, self.reverse.unwrap_or(self.forward)]
    }
}

impl Models<'_> {
    /// Scores pairs of texts, in their order, for as long as the budget lasts. A pair is scored in reverse too if
    /// `needs_reverse` says so, given its forward scores.
    pub fn entail(
        &mut self,
        pairs: &[Input<'_>],
        needs_reverse: impl Fn(Entailment) -> bool,
        ledger: &mut Ledger,
    ) -> Result<Vec<Result<EntailmentScores, NoAnswer>>, Error> {
        let inputs = pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).unique().collect_vec();
        let cached = if self.is_dry_run {
            // If the model is not on this machine yet, every input counts as missing.
            _ = self.entailer.fetch(&self.context.hub.clone().offline(true), &|_| {});
            self.context.look_up(&self.entailer, &inputs)
        } else {
            self.context.fetch_and_look_up(&mut self.entailer, &inputs, ledger)?
        };
        let known = inputs.into_iter().zip(cached).filter_map(|(input, it)| Some((input, it?))).collect();
        let mut work = EntailmentWork { pairs, needs_reverse, known };
        if !self.is_dry_run {
            self.run_missing(&mut work, ledger)?;
        }
        let not_run = ledger.stopped().map_or(NoAnswer::DryRun, NoAnswer::Stopped);
        let explain = |missing| match missing {
            MissingScore::NotRun(_) => not_run.clone(),
            MissingScore::TooLong => TOO_LONG.into(),
        };
        Ok((0..pairs.len()).map(|at| work.scores(at).map_err(explain)).collect())
    }

    fn run_missing(
        &mut self,
        work: &mut EntailmentWork<'_, '_, impl Fn(Entailment) -> bool>,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let waiting = (0..work.pairs.len()).filter(|&at| work.next_input(at).is_some()).collect_vec();
        let mut rest = &waiting[..];
        while !rest.is_empty()
            && let Ok(reserved) = ledger.reserve_pairs(rest.len().min(PAIRS_PER_BATCH))
        {
            (self.context.progress)(Progress::Judging {
                done: waiting.len() - rest.len(),
                total: waiting.len(),
            });
            let batch;
            (batch, rest) = rest.split_at(reserved);
            for _direction in 0..2 {
                let inputs = batch.iter().filter_map(|&at| work.next_input(at)).unique().collect_vec();
                context::load(&mut self.entailer, ledger)?;
                let start = ledger.meters().start();
                let keep = |at: usize, scores| _ = work.known.insert(inputs[at], scores);
                self.context.run(&mut self.entailer, &inputs, keep)?;
                self.throughput.add(ledger.meters().since(&start), &inputs);
            }
        }
        Ok(())
    }

    /// Whether an adapter tunes the entailment model to requirements. It is known once the model is fetched.
    pub(crate) fn has_adapter(&self) -> bool {
        self.entailer.files().is_some_and(ModelFiles::is_adapted)
    }

    /// Returns the entailment model's throughput in its longest run so far, and keeps that in the cache.
    pub fn update_throughput(&mut self) -> Option<Throughput> {
        let precision = self.entailer.precision(Task::Entailment).to_string();
        let key = cache::key(self.entailer.name(), &["throughput", &precision]);
        let stored = self.context.cache.get(&key);
        let earlier = stored.as_deref().and_then(Throughput::decode).unwrap_or_default();
        let longest = self.throughput.longer_run(earlier)?;
        if stored != Some(longest.encode()) {
            self.context.cache.put([(key, longest.encode())]);
        }
        Some(longest)
    }

    /// What the entailment model would spend on both directions of some pairs, whose texts have this total length.
    pub fn predict_entailment(&mut self, characters: usize, ledger: &Ledger) -> Result<Usage, Error> {
        let precision = self.entailer.precision(Task::Entailment);
        let throughput =
            self.update_throughput().map_or_else(|| Throughput::estimate(precision, ledger), Ok)?;
        Ok(throughput.for_characters(2 * characters))
    }
}

/// Some pairs, and the outputs that are known for them so far.
struct EntailmentWork<'a, 't, F> {
    pairs: &'a [Input<'t>],
    needs_reverse: F,
    known: FxHashMap<Input<'t>, Option<Entailment>>,
}

/// Why a pair has no scores.
enum MissingScore<'t> {
    NotRun(Input<'t>),
    TooLong,
}

impl<'t, F: Fn(Entailment) -> bool> EntailmentWork<'_, 't, F> {
    fn scores(&self, at: usize) -> Result<EntailmentScores, MissingScore<'t>> {
        let output =
            |input| self.known.get(&input).ok_or(MissingScore::NotRun(input))?.ok_or(MissingScore::TooLong);
        let [a, b] = self.pairs[at];
        let forward = output([a, b])?;
        let reverse = (self.needs_reverse)(forward).then(|| output([b, a])).transpose()?;
        Ok(EntailmentScores { forward, reverse })
    }

    fn next_input(&self, at: usize) -> Option<Input<'t>> {
        if let Err(MissingScore::NotRun(input)) = self.scores(at) { Some(input) } else { None }
    }
}

impl Model for LazyModel<Entailer> {
    type Input<'t> = Input<'t>;
    /// `None` if the input is too long.
    type Output = Option<Entailment>;
    const STAGE: Stage = Stage::Entail;

    fn fetch(&mut self, hub: &Hub, progress: Observer<'_>) -> Result<(), Error> {
        self.fetch_files(hub, progress)
    }

    fn identity(&self) -> Option<Identity> {
        self.id().cloned().map(Identity::Local)
    }

    fn is_loaded(&self) -> bool {
        self.is_in_memory()
    }

    fn load(&mut self) -> Result<(), Error> {
        self.get(Entailer::load).map(drop)
    }

    fn run(
        &mut self,
        inputs: &[Input<'_>],
        mut receive: impl FnMut(Vec<(usize, Self::Output)>),
    ) -> Result<(), Error> {
        let outputs =
            self.get(Entailer::load)?.classify(&inputs.iter().map(|&[a, b]| (a, b)).collect_vec())?;
        receive(outputs.into_iter().map(Result::ok).enumerate().collect());
        Ok(())
    }

    fn key_parts<'i>(&self, input: &'i Self::Input<'_>) -> Vec<Cow<'i, str>> {
        input.map(Cow::Borrowed).into()
    }

    fn encode(output: &Self::Output) -> Option<Vec<u8>> {
        let floats = |it: Entailment| [it.contradiction, it.neutral, it.entailment, it.mismatch];
        Some(output.map_or_else(Vec::new, |it| cache::encode_floats(&floats(it))))
    }

    fn decode(bytes: &[u8]) -> Option<Self::Output> {
        match cache::decode_floats(bytes)[..] {
            [contradiction, neutral, entailment, mismatch] => {
                Some(Some(Entailment { contradiction, neutral, entailment, mismatch }))
            }
            [] => Some(None),
            _ => None,
        }
    }
}
