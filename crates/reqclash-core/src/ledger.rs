//! What each stage of a check has cost.

use std::collections::BTreeMap;
use std::fmt;

use reqclash_energy::{Mark, Meters, Usage, Watts};

use crate::slm::ServerEnergy;

/// A part of the work, in the order in which it is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Files to requirements.
    Read,
    /// Texts to frames.
    Frame,
    /// Finding models, and downloading those that are missing.
    Fetch,
    /// Model files to models.
    Load,
    /// Texts to vectors.
    Embed,
    /// Finding the candidates.
    Retrieve,
    /// Alignment and rules.
    Judge,
    /// The entailment model.
    Entail,
    /// The language model, or the wait for its server.
    Slm,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Books every moment from its creation to exactly one stage, so that the stages add up to the whole.
pub struct Ledger {
    meters: Meters,
    current: (Stage, Mark),
    stages: BTreeMap<Stage, Usage>,
    /// What a chat server spent during [`Stage::Slm`], if a language model was asked. No stage includes it.
    pub server: Option<ServerEnergy>,
}

impl Ledger {
    /// Starts in [`Stage::Read`]. `watts_per_core` replaces the default in an estimate.
    pub fn open(watts_per_core: Option<Watts>) -> Self {
        let meters = Meters::detect(watts_per_core);
        Self { current: (Stage::Read, meters.start()), meters, stages: BTreeMap::new(), server: None }
    }

    /// Ends the current stage, and starts or resumes another.
    pub fn enter(&mut self, stage: Stage) {
        let usage = self.meters.since(&self.current.1);
        self.stages.entry(self.current.0).and_modify(|sum| *sum = *sum + usage).or_insert(usage);
        self.current = (stage, self.meters.start());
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
