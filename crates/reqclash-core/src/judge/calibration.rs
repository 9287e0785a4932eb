//! From signals to probabilities, by small networks fitted on the project's own benchmark.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Signals;
use crate::Verdict;
use crate::dot::dot;

static FITTED: LazyLock<Calibration> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../data/calibration.json")).expect("the calibration is valid")
});

/// The outcomes that a network tells apart, in the order of its outputs. `None` is neutral.
pub const OUTCOMES: [Option<Verdict>; 4] =
    [None, Some(Verdict::Conflict), Some(Verdict::Mismatch), Some(Verdict::Duplicate)];

/// One network for each amount of evidence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calibration {
    /// The signals that the networks were fitted on.
    pub signals: Vec<String>,
    /// With no model at all.
    pub lexical: Network,
    /// With embeddings.
    pub semantic: Network,
    /// With embeddings and the entailment model.
    pub heard: Network,
}

impl Calibration {
    /// The calibration that ships with the program.
    pub fn fitted() -> &'static Self {
        &FITTED
    }
}

/// A linear model with one hidden layer beside it. Each row of weights ends in its bias.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Network {
    /// For each hidden unit, its weights on the signals.
    pub hidden: Vec<Vec<f32>>,
    /// For each of [`OUTCOMES`], its weights on the signals and then on the hidden units.
    pub output: Vec<Vec<f32>>,
}

/// The probability of each of [`OUTCOMES`].
#[derive(Clone, Copy, Debug)]
pub struct Belief(pub [f32; 4]);

impl Network {
    /// The signals, followed by the hidden units.
    pub fn activations(&self, signals: &[f32]) -> Vec<f32> {
        signals.iter().copied().chain(self.hidden.iter().map(|row| affine(row, signals).max(0.0))).collect()
    }

    /// The belief that follows from some activations.
    pub fn conclude(&self, activations: &[f32]) -> Belief {
        let scores: [f32; 4] = std::array::from_fn(|at| affine(&self.output[at], activations));
        let highest = scores.into_iter().fold(f32::MIN, f32::max);
        let odds = scores.map(|score| (score - highest).exp());
        Belief(odds.map(|it| it / odds.iter().sum::<f32>()))
    }

    /// The belief that follows from the signals.
    pub(super) fn believe(&self, signals: &Signals) -> Belief {
        self.conclude(&self.activations(&signals.values()))
    }
}

fn affine(row: &[f32], inputs: &[f32]) -> f32 {
    dot(&row[..inputs.len()], inputs) + row[inputs.len()]
}

impl Belief {
    /// Either this verdict or neutral.
    pub(super) fn only(verdict: Verdict, confidence: f32) -> Self {
        Self(OUTCOMES.map(|outcome| f32::from(outcome == Some(verdict)))).with_confidence(confidence)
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
    pub fn verdict(self) -> Verdict {
        OUTCOMES
            .into_iter()
            .flatten()
            .max_by(|&a, &b| self.of(a).total_cmp(&self.of(b)))
            .unwrap_or(Verdict::Conflict)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_calibration_was_fitted_on_these_signals() {
        assert_eq!(
            Calibration::fitted().signals,
            Signals::NAMES,
            "run `cargo run --release -p reqclash-tune -- fit`"
        );
    }
}
