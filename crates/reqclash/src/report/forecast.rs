//! What a check would cost.

use reqclash_core::DryRunCounts;
use reqclash_energy::{Intensity, Usage};
use serde::Serialize;

use super::{Cost, Counts, Footprint, Input, Report};
use crate::{Notice, SCHEMA};

/// The result of a dry run. A real check repeats the dry run's stages, except for what is now cached, and also
/// runs the large models.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// The files that requirements were read from.
    pub inputs: Vec<Input>,
    /// The number of requirements to check.
    pub requirements: usize,
    /// The number of pairs of requirements.
    pub possible_pairs: u64,
    /// The number of pairs that retrieval finds.
    pub candidates: usize,
    /// The number of candidates that the entailment model has yet to judge.
    pub entailment_pairs: usize,
    /// The most pairs that the language model would be asked about. Its cost is not predicted.
    pub slm_pairs: usize,
    /// The estimated cost of the entailment model's work on both directions of each pair, without its download.
    pub entailment: Cost,
    /// Problems that did not stop the dry run.
    pub notices: Vec<Notice>,
    /// What the dry run itself cost.
    pub footprint: Footprint,
}

impl Forecast {
    pub(crate) fn new(
        report: Report,
        counts: DryRunCounts,
        entailment: Usage,
        intensity: &Intensity,
    ) -> Self {
        let Counts { requirements, possible_pairs, candidates, .. } = report.counts;
        Self {
            schema: SCHEMA,
            inputs: report.inputs,
            requirements,
            possible_pairs,
            candidates,
            entailment_pairs: counts.entailment_pairs,
            slm_pairs: counts.slm_pairs,
            entailment: Cost::new(entailment, None, intensity),
            notices: report.notices,
            footprint: report.footprint,
        }
    }
}
