//! Which pairs go to a large model, and in what order.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use crate::Verdict;
use crate::judge::evidence::Evidence;
use crate::judge::judgement::{Conclusion, Judgement, LargeModel, Settlement, StepResult};
use crate::judge::probabilities::VerdictProbabilities;
use crate::spec::{Specification, TermStatistics};

/// Below this confidence, the entailment model rarely turns a pair into a finding.
const UNLIKELY: f32 = 0.04;
/// Above this confidence, a verdict that a rule explains needs no model.
const SURE: f32 = 0.8;
/// The entailment model's queue has this many places for each statement, which keeps its cost linear.
const PLACES_PER_STATEMENT: f32 = 0.5;
/// It has this many more, so that all doubtful pairs of a small specification are judged.
const EXTRA_PLACES: usize = 30;
/// After the entailment model, a pair with such a confidence goes to the language model, if there is one.
const STILL_DOUBTFUL: Range<f32> = 0.2..0.8;

/// Refers the most uncertain pairs to the entailment model, the likeliest conflicts first, and settles the others.
pub(in crate::judge) fn refer_doubtful(all: &mut [Judgement], specification: &Specification) {
    let mut doubtful = Vec::new();
    for judgement in all {
        let Some((evidence, probabilities)) = judgement.evidence_and_probabilities() else { continue };
        match settlement(judgement, evidence, probabilities) {
            Some(settlement) => judgement.record(StepResult::Settled(settlement)),
            None => doubtful.push((judgement, probabilities)),
        }
    }
    doubtful.sort_by(|(_, a), (_, b)| b.uncertainty().total_cmp(&a.uncertainty()));
    let places = EXTRA_PLACES + (PLACES_PER_STATEMENT * specification.len() as f32) as usize;
    for (judgement, _) in doubtful.split_off(places.min(doubtful.len())) {
        judgement.record(StepResult::Settled(Settlement::QueueFull));
    }
    doubtful.sort_by(|(_, a), (_, b)| b.of(Verdict::Conflict).total_cmp(&a.of(Verdict::Conflict)));
    refer(doubtful.into_iter().map(|(judgement, _)| judgement), LargeModel::Entailment);
}

fn settlement(
    judgement: &Judgement,
    evidence: &Evidence,
    probabilities: VerdictProbabilities,
) -> Option<Settlement> {
    let is_explained = evidence.proposals().any(|(verdict, ..)| verdict == probabilities.verdict());
    match probabilities.confidence() {
        _ if judgement.is_overridden() => Some(Settlement::Overridden),
        confidence if confidence < UNLIKELY => Some(Settlement::Unlikely),
        confidence if confidence > SURE && is_explained => Some(Settlement::Explained),
        _ => None,
    }
}

/// Refers every pair to one model, those with the most words in common first.
pub(in crate::judge) fn refer_all(all: &mut [Judgement], model: LargeModel, statistics: &TermStatistics<'_>) {
    // The bits of a float that is not negative sort as the float does.
    let overlap = |it: &&mut Judgement| Reverse(statistics.overlap(it.pair().0, it.pair().1).to_bits());
    refer(all.iter_mut().sorted_by_cached_key(overlap), model);
}

fn refer<'j>(queue: impl Iterator<Item = &'j mut Judgement>, to: LargeModel) {
    queue.zip(0..).for_each(|(judgement, rank)| judgement.record(StepResult::Referred { to, rank }));
}

/// Refers a pair to the language model if the entailment model left it in doubt, or could not take it.
pub(in crate::judge) fn refer_still_doubtful(judgement: &Judgement, is_stopped: bool) -> Option<StepResult> {
    let rank = judgement.entailed().and(judgement.rank())?;
    let is_doubtful = match judgement.conclusion() {
        Conclusion::Scored(score) => STILL_DOUBTFUL.contains(&score.confidence),
        Conclusion::NotJudged(_) => !is_stopped,
        Conclusion::Neutral => false,
    };
    is_doubtful.then_some(StepResult::Referred { to: LargeModel::Language, rank })
}

/// After the entailment model, a pair below this confidence is neither reported nor referred.
pub(in crate::judge) fn lowest_useful_confidence(min_confidence: f32, has_language_model: bool) -> f32 {
    if has_language_model { min_confidence.min(STILL_DOUBTFUL.start) } else { min_confidence }
}
