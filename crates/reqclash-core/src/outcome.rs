//! The result of a check, by the indices of its requirements.

use rustc_hash::FxHashSet;

use crate::Finding;

/// What a check found, and how much it looked at.
#[derive(Debug, Default)]
pub struct Outcome {
    /// The gravest and surest first.
    pub findings: Vec<Finding>,
    /// The pairs that needed a model and got no answer.
    pub not_judged: Vec<Unjudged>,
    /// The pairs that were retrieved, each in the order of the files.
    pub examined: FxHashSet<[usize; 2]>,
    /// How many of those were judged by the entailment model or the language model, now or in a cached run.
    pub model_judged: usize,
    /// How many were judged by the language model.
    pub slm_judged: usize,
    /// The tokens that the language model read in this run.
    pub tokens_in: usize,
    /// The tokens that it wrote.
    pub tokens_out: usize,
}

/// A pair with no verdict.
#[derive(Debug)]
pub struct Unjudged {
    /// The two requirements, as indices, in the order of the files.
    pub requirements: [usize; 2],
    /// Why, as a clause.
    pub reason: String,
}

impl Outcome {
    pub(crate) fn rank(&mut self) {
        self.findings.sort_by(|a, b| {
            (a.verdict.cmp(&b.verdict))
                .then(b.confidence.total_cmp(&a.confidence))
                .then(a.requirements.cmp(&b.requirements))
        });
    }

    /// Both outcomes as one, in which no pair is a finding twice.
    #[must_use]
    pub fn merge(self, mut other: Self) -> Self {
        let known: FxHashSet<_> = self.findings.iter().map(|finding| finding.requirements).collect();
        other.findings.retain(|finding| !known.contains(&finding.requirements));
        other.findings.extend(self.findings);
        other.not_judged.extend(self.not_judged);
        other.examined.extend(self.examined);
        other.model_judged += self.model_judged;
        other.slm_judged += self.slm_judged;
        other.tokens_in += self.tokens_in;
        other.tokens_out += self.tokens_out;
        other.rank();
        other
    }
}
