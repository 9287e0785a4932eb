//! What each stage of a check has cost, and whether it may spend more.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use reqclash_energy::{Meters, SpanStart, Usage, Watts};

use super::{Budget, ServerEnergy, ServerLocation, Stop};

/// A part of the work, in the order in which it is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    /// Reading requirements from files.
    Read,
    /// Parsing texts into frames.
    Frame,
    /// Finding models, and downloading those that are missing.
    Fetch,
    /// Loading models into memory.
    Load,
    /// Embedding texts as vectors.
    Embed,
    /// Writing to a graph or vector database, and the wait for its answers.
    Store,
    /// Finding the candidates.
    Retrieve,
    /// Alignment and rules.
    Judge,
    /// The entailment model.
    Entail,
    /// The language model, or the wait for its server.
    Slm,
}

/// Attributes all time and energy from its creation on to exactly one stage, so that the stages add up to the whole.
pub struct Ledger {
    meters: Meters,
    current: (Stage, SpanStart),
    stages: BTreeMap<Stage, Usage>,
    /// What a chat server spent during [`Stage::Slm`], if a language model was asked. No stage includes it.
    pub server: Option<ServerEnergy>,
    /// Where the servers of [`Stage::Store`] run, if any was used.
    pub stores: Option<ServerLocation>,
    /// How many pairs have gone to a large model, and not to the cache.
    pairs: usize,
    budget: Option<Budget>,
    interrupt: Arc<AtomicBool>,
    stop: Option<Stop>,
}

impl Ledger {
    /// Starts in [`Stage::Read`]. `watts_per_core` replaces the default in an estimate.
    pub fn open(watts_per_core: Option<Watts>) -> Self {
        Self::with_meters(Meters::detect(watts_per_core))
    }

    /// Like [`Self::open`], with these meters.
    pub fn with_meters(meters: Meters) -> Self {
        Self {
            current: (Stage::Read, meters.start()),
            meters,
            stages: BTreeMap::new(),
            server: None,
            stores: None,
            pairs: 0,
            budget: None,
            interrupt: Arc::default(),
            stop: None,
        }
    }

    /// Makes the work stop when `budget` is spent, or when `interrupt` is set.
    #[must_use]
    pub fn within(self, budget: Option<Budget>, interrupt: Arc<AtomicBool>) -> Self {
        Self { budget, interrupt, ..self }
    }

    /// Why work was left undone, if any was.
    pub fn stopped(&self) -> Option<Stop> {
        self.stop
    }

    /// Fails if the budget is spent or the user has interrupted. It is called before each batch of work.
    pub(crate) fn check_budget(&mut self) -> Result<(), Stop> {
        self.enter(self.current.0);
        let is_spent = self.spent_share(|stage| stage != Stage::Fetch) >= 1.0;
        let reason =
            self.interrupt.load(Relaxed).then_some(Stop::Interrupt).or(is_spent.then_some(Stop::Budget));
        self.stop = self.stop.or(reason);
        self.stop.map_or(Ok(()), Err)
    }

    /// Reserves budget for up to `wanted` more pairs for a large model. Returns how many, which is at least one.
    pub(crate) fn reserve_pairs(&mut self, wanted: usize) -> Result<usize, Stop> {
        self.check_budget()?;
        let affordable = match self.budget {
            None => wanted,
            Some(Budget::Pairs(most)) => most.saturating_sub(self.pairs),
            // The first pair shows what one costs.
            Some(_) if self.pairs == 0 => 1,
            // Pairs differ in length, so half of what is left stays in reserve.
            Some(_) => {
                let each =
                    self.spent_share(|stage| matches!(stage, Stage::Entail | Stage::Slm)) / self.pairs as f64;
                (((1.0 - self.spent_share(|stage| stage != Stage::Fetch)) / 2.0 / each) as usize).max(1)
            }
        };
        let reserved = wanted.min(affordable);
        self.pairs += reserved;
        if reserved == 0 { Err(*self.stop.insert(Stop::Budget)) } else { Ok(reserved) }
    }

    /// How much of a budget of time or energy these stages and a chat server have spent.
    fn spent_share(&self, counts: impl Fn(Stage) -> bool) -> f64 {
        let own = self
            .stages
            .iter()
            .filter(|(stage, _)| counts(**stage))
            .map(|(_, usage)| *usage)
            .reduce(|a, b| a + b);
        let spent = own.map(|own| self.server.and_then(|server| server.added_to(own)).unwrap_or(own));
        match self.budget.zip(spent) {
            Some((Budget::WattHours(most), spent)) => spent.energy.watt_hours() / most.max(f64::MIN_POSITIVE),
            Some((Budget::Time(most), spent)) => spent.seconds / most.as_secs_f64(),
            Some((Budget::Pairs(_), _)) | None => 0.0,
        }
    }

    /// Ends the current stage, and starts or resumes another.
    pub fn enter(&mut self, stage: Stage) {
        let usage = self.meters.since(&self.current.1);
        self.stages.entry(self.current.0).and_modify(|sum| *sum = *sum + usage).or_insert(usage);
        self.current = (stage, self.meters.start());
    }

    /// Enters [`Stage::Store`], and records where the servers run.
    pub fn enter_stores(&mut self, location: ServerLocation) {
        self.stores = Some(location);
        self.enter(Stage::Store);
    }

    /// Whether stores were used whose energy is not in the figures.
    pub fn has_unmeasured_stores(&self) -> bool {
        let method = self.stages.get(&Stage::Store).map(|usage| usage.method);
        self.stores.zip(method).is_some_and(|(location, method)| !location.is_counted(method))
    }

    pub(crate) fn meters(&self) -> &Meters {
        &self.meters
    }

    /// The cost of each stage that was entered, and what the figures assume.
    pub fn close(mut self) -> (BTreeMap<Stage, Usage>, Vec<String>) {
        self.enter(self.current.0);
        (self.stages, self.meters.assumptions())
    }
}
