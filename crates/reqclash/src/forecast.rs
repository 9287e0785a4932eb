//! What a check would cost.

use reqclash_core::DryRunCounts;
use reqclash_energy::{Intensity, Usage};
use serde::Serialize;

use crate::{Cost, Counts, Footprint, Input, Notice, Report, SCHEMA};

/// The result of a dry run. A check repeats its stages, less what is now cached, and adds the large models' work.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forecast {
    /// The version of this structure as JSON.
    pub schema: u32,
    /// The files that gave requirements.
    pub inputs: Vec<Input>,
    /// The requirements to check.
    pub requirements: usize,
    /// All pairs of them.
    pub possible_pairs: u64,
    /// The pairs that retrieval finds.
    pub candidates: usize,
    /// Those of them that the entailment model has yet to judge.
    pub entailment_pairs: usize,
    /// The most that the language model would be asked about. Its cost is not predicted.
    pub slm_pairs: usize,
    /// The estimated cost of the entailment model's work on both directions of each pair, without its download.
    pub entailment: Cost,
    /// Trouble that did not stop the dry run.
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
