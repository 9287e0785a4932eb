//! The entailment step: the model's scores for a pair, and what is made of them.

use itertools::Itertools;

use super::classifier::Classifier;
use super::model_input;
use crate::cost::Ledger;
use crate::judge::judgement::{self, Entailed, Judgement, LargeModel, Score, StepResult};
use crate::judge::probabilities::VerdictProbabilities;
use crate::models::{Entailment, EntailmentScores, Models};
use crate::spec::Specification;
use crate::{Error, Verdict};

/// The cascade has a pair read in reverse too only if the first reading leaves its confidence in this range. The mean
/// of the two is steadier, and outside the range it seldom changes the outcome.
pub(in crate::judge) const WORTH_A_SECOND_READING: std::ops::Range<f32> = 0.25..0.8;

/// Has the model score the pairs that wait for it. It reads an input in reverse too if that `needs_reverse`.
///
/// Statements are ordered by their content, so the result does not depend on which comes first in the file.
pub(in crate::judge) fn ask(
    all: &mut [Judgement],
    specification: &Specification,
    needs_reverse: impl Fn(Entailment) -> bool,
    models: &mut Models<'_>,
    ledger: &mut Ledger,
) -> Result<(), Error> {
    let queue = judgement::queue(all, LargeModel::Entailment);
    let inputs = queue.iter().map(|it| model_input::inputs(specification, it.pair())).collect_vec();
    let texts = inputs.iter().flatten().map(|input| input.each_ref().map(String::as_str)).collect_vec();
    let mut scores = models.entail(&texts, needs_reverse, ledger)?.into_iter();
    let is_adapted = models.has_adapter();
    for (judgement, inputs) in queue.into_iter().zip(inputs) {
        // All of a pair's scores are taken before any is checked, so that a missing one leaves none for the next pair.
        let parts: Result<Vec<_>, _> = scores.by_ref().take(inputs.len()).collect_vec().into_iter().collect();
        let probabilities = parts.map(|parts| of_whole(parts.into_iter().map(|it| of_part(it, is_adapted))));
        judgement.record(StepResult::Entailed(Box::new(Entailed { inputs, probabilities })));
    }
    Ok(())
}

/// The mean of both directions. Without an adapter, one text may merely follow from the other, which is no duplicate.
fn of_part(scores: EntailmentScores, is_adapted: bool) -> VerdictProbabilities {
    let [a, b] = scores.both();
    let duplicate =
        if is_adapted { a.entailment.midpoint(b.entailment) } else { a.entailment.min(b.entailment) };
    VerdictProbabilities::of_findings([
        a.contradiction.midpoint(b.contradiction),
        a.mismatch.midpoint(b.mismatch),
        duplicate,
    ])
}

/// Two texts clash if any of their parts do, but are duplicates only if all their parts are.
fn of_whole(parts: impl Iterator<Item = VerdictProbabilities> + Clone) -> VerdictProbabilities {
    let clashing = |it: &VerdictProbabilities| it.of(Verdict::Conflict) + it.of(Verdict::Mismatch);
    let worst =
        parts.clone().max_by(|a, b| clashing(a).total_cmp(&clashing(b))).expect("a pair has an input");
    let duplicate = parts.map(|it| it.of(Verdict::Duplicate)).fold(1.0, f32::min);
    VerdictProbabilities::of_findings([worst.of(Verdict::Conflict), worst.of(Verdict::Mismatch), duplicate])
}

/// Weighs the model's scores together with the pair's features and its probabilities so far.
pub(in crate::judge) fn reclassify(judgement: &Judgement, classifier: &Classifier) -> Option<StepResult> {
    Some(StepResult::Reclassified(classifier.classify(&judgement.features_with_entailment()?)))
}

/// The model's own verdict, with its own probability.
pub(in crate::judge) fn own_verdict(judgement: &Judgement) -> Option<StepResult> {
    let probabilities = judgement.entailment_probabilities()?;
    let (verdict, confidence) = (probabilities.verdict(), probabilities.confidence());
    Some(StepResult::EntailmentVerdict(Score { verdict, confidence }))
}
