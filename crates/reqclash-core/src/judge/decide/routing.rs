//! Which pairs go to a large model, and in what order.

use std::cmp::Reverse;
use std::ops::Range;

use itertools::Itertools;

use crate::Verdict;
use crate::judge::judgement::{Conclusion, Judgement, LargeModel, Settlement, StepResult};
use crate::spec::{Specification, TermStatistics};

/// Below this confidence, the entailment model rarely turns a pair into a finding.
const UNLIKELY: f32 = 0.015;
/// The entailment model's queue has this many places for each statement, which keeps its cost linear.
const PLACES_PER_STATEMENT: usize = 1;
/// It has this many more, so that all likely pairs of a small specification are judged.
const EXTRA_PLACES: usize = 200;
/// After the entailment model, a pair with such a confidence goes to the language model, if there is one.
const STILL_DOUBTFUL: Range<f32> = 0.2..0.8;

/// Refers the likeliest findings to the entailment model, the likeliest conflicts first, and settles the other pairs.
pub(in crate::judge) fn refer_likely(all: &mut [Judgement], specification: &Specification) {
    let mut likely = Vec::new();
    for judgement in all {
        match judgement.evidence_and_probabilities() {
            None => {}
            Some(_) if judgement.is_overridden() => {
                judgement.record(StepResult::Settled(Settlement::Overridden))
            }
            Some((_, it)) if it.confidence() < UNLIKELY => {
                judgement.record(StepResult::Settled(Settlement::Unlikely));
            }
            Some((_, probabilities)) => likely.push((judgement, probabilities)),
        }
    }
    likely.sort_by(|(_, a), (_, b)| b.confidence().total_cmp(&a.confidence()));
    let places = EXTRA_PLACES + PLACES_PER_STATEMENT * specification.len();
    for (judgement, _) in likely.split_off(places.min(likely.len())) {
        judgement.record(StepResult::Settled(Settlement::QueueFull));
    }
    likely.sort_by(|(_, a), (_, b)| b.of(Verdict::Conflict).total_cmp(&a.of(Verdict::Conflict)));
    refer(likely.into_iter().map(|(judgement, _)| judgement), LargeModel::Entailment);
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
pub(in crate::judge) fn refer_still_doubtful(judgement: &Judgement) -> Option<StepResult> {
    let rank = judgement.entailed().and(judgement.rank())?;
    let is_doubtful = match judgement.conclusion() {
        Conclusion::Scored(score) => STILL_DOUBTFUL.contains(&score.confidence),
        Conclusion::NotJudged(_) => true,
        Conclusion::Neutral => false,
    };
    is_doubtful.then_some(StepResult::Referred { to: LargeModel::Language, rank })
}
