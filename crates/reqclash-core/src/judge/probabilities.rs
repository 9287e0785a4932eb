//! What a classifier puts out.

use crate::Verdict;

/// The classes that a classifier tells apart, in the order of its outputs. `None` is neutral.
pub const CLASSES: [Option<Verdict>; 4] =
    [None, Some(Verdict::Conflict), Some(Verdict::Mismatch), Some(Verdict::Duplicate)];

/// The probability of each of [`CLASSES`].
#[derive(Clone, Copy, Debug)]
pub struct VerdictProbabilities(pub [f32; 4]);

impl VerdictProbabilities {
    /// Either this verdict or neutral.
    pub(super) fn only(verdict: Verdict, confidence: f32) -> Self {
        Self(CLASSES.map(|class| f32::from(class == Some(verdict)))).with_confidence(confidence)
    }

    /// From the probabilities of a conflict, a mismatch and a duplicate. The rest is neutral.
    pub(super) fn of_findings([conflict, mismatch, duplicate]: [f32; 3]) -> Self {
        Self([(1.0 - conflict - mismatch - duplicate).max(0.0), conflict, mismatch, duplicate])
    }

    /// The probability that the pair is not neutral.
    pub fn confidence(self) -> f32 {
        1.0 - self.0[0]
    }

    /// The same odds between the verdicts, at another confidence.
    pub(super) fn with_confidence(self, confidence: f32) -> Self {
        let scale = confidence / self.0[1..].iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Self(std::array::from_fn(|at| if at == 0 { 1.0 - confidence } else { self.0[at] * scale }))
    }

    /// The probability of one verdict.
    pub(super) fn of(self, verdict: Verdict) -> f32 {
        self.0[1 + verdict as usize]
    }

    /// The verdict, given that the pair is not neutral. A conflict fails a pipeline, so it has to be likelier than
    /// the other two together.
    pub(super) fn verdict(self) -> Verdict {
        let [_, conflict, mismatch, duplicate] = self.0;
        match (conflict > mismatch + duplicate, mismatch >= duplicate) {
            (true, _) => Verdict::Conflict,
            (false, true) => Verdict::Mismatch,
            (false, false) => Verdict::Duplicate,
        }
    }

    pub(super) fn likeliest_of(self, verdicts: impl Iterator<Item = Verdict>) -> Option<Verdict> {
        verdicts.max_by(|&a, &b| self.of(a).total_cmp(&self.of(b)))
    }
}
