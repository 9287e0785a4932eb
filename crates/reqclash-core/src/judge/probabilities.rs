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

    /// The likeliest verdict, given that the pair is not neutral.
    pub(super) fn verdict(self) -> Verdict {
        self.likeliest_of(CLASSES.into_iter().flatten()).expect("there are three verdicts")
    }

    pub(super) fn likeliest_of(self, verdicts: impl Iterator<Item = Verdict>) -> Option<Verdict> {
        verdicts.max_by(|&a, &b| self.of(a).total_cmp(&self.of(b)))
    }

    /// The Gini impurity: 0 if one class is certain, and highest if all are equally likely.
    pub(super) fn uncertainty(self) -> f32 {
        1.0 - self.0.iter().map(|p| p * p).sum::<f32>()
    }
}
