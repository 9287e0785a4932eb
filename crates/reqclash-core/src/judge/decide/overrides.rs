//! Every case in which a hand-written rule replaces a classifier's result. The confidences here are set by
//! judgement, and are not fitted.

use rustc_hash::FxHashMap;

use crate::judge::evidence::Evidence;
use crate::judge::features::Features;
use crate::judge::judgement::{Judgement, Override, StepResult};
use crate::judge::probabilities::VerdictProbabilities;
use crate::retrieve::Candidate;
use crate::spec::StatementId;
use crate::{Kind, Verdict};

const ONE_FIGURE_CONFIDENCE: f32 = 0.95;
const REFUSAL_CONFIDENCE: f32 = 0.75;
/// In the tuning sets, about nine in ten of the pairs that complete a cluster are findings.
const CLUSTER_CONFIDENCE: f32 = 0.8;
/// A pair counts towards a cluster if it is more likely a finding than not.
const LIKELY: f32 = 0.5;
/// How many other statements must make a finding with both members of a pair.
const MIN_COMMON_PARTNERS: usize = 2;
/// How much less similar the two may be to each other than to a common partner. This keeps out unrelated demands
/// that all clash with one broad ban.
const SIMILARITY_SLACK: f32 = 0.1;
/// Above this score in both directions, each text follows from the other.
const MUTUAL_ENTAILMENT: f32 = 0.5;
/// The support that a rule needs to show that two limits overlap.
const MIN_LIMIT_SUPPORT: f32 = 0.35;

/// Two texts that differ only in inflection, articles, units, or "shall" and "must" are duplicates.
/// Two placeholders are not known to be equal.
pub(in crate::judge) fn copy(judgement: &Judgement) -> Option<StepResult> {
    let evidence = judgement.evidence()?;
    let is_copy = evidence.substitutions == Some(0)
        && evidence.has_same_conditions
        && evidence.features.has_placeholder == 0.0;
    is_copy.then(|| result(Override::Copy, VerdictProbabilities::only(Verdict::Duplicate, 1.0)))
}

/// Where one figure is all that differs, the rule on limits or rates decides.
pub(in crate::judge) fn one_figure(judgement: &Judgement) -> Option<StepResult> {
    let evidence = judgement.evidence().filter(|it| it.substitutions == Some(1) && it.has_same_conditions)?;
    let clash = evidence.clashes.iter().find(|clash| matches!(clash.kind, Kind::Bound | Kind::Frequency))?;
    Some(result(Override::OneFigure, VerdictProbabilities::only(clash.verdict, ONE_FIGURE_CONFIDENCE)))
}

/// The two texts of a refusal share almost no words, so the classifier would never report them.
pub(in crate::judge) fn refusal(judgement: &Judgement) -> Option<StepResult> {
    let conflict = VerdictProbabilities::only(Verdict::Conflict, REFUSAL_CONFIDENCE);
    judgement.evidence()?.is_refusal.then(|| result(Override::Refusal, conflict))
}

/// Among many versions of one requirement, every two are a finding. So a pair is raised if both its members make
/// findings with the same other statements.
pub(in crate::judge) fn complete_clusters(all: &mut [Judgement]) {
    let similarity = |it: &Evidence| it.features.text_cosine.midpoint(it.features.text_coverage_worse);
    let mut partners = FxHashMap::<StatementId, FxHashMap<StatementId, f32>>::default();
    for judgement in &*all {
        if let Some((evidence, _)) =
            judgement.evidence_and_probabilities().filter(|(_, it)| it.confidence() > LIKELY)
        {
            let Candidate(a, b) = judgement.pair();
            partners.entry(a).or_default().insert(b, similarity(evidence));
            partners.entry(b).or_default().insert(a, similarity(evidence));
        }
    }
    let complete = |judgement: &Judgement| {
        let (evidence, probabilities) =
            judgement.evidence_and_probabilities().filter(|(_, it)| it.confidence() < CLUSTER_CONFIDENCE)?;
        let (a, b) = partners.get(&judgement.pair().0).zip(partners.get(&judgement.pair().1))?;
        let (fewer, more) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        let common = fewer.iter().filter_map(|(partner, own)| Some(own.min(*more.get(partner)?)));
        common.filter(|it| similarity(evidence) >= it - SIMILARITY_SLACK).nth(MIN_COMMON_PARTNERS - 1)?;
        Some(result(Override::ClusterCompletion, probabilities.with_confidence(CLUSTER_CONFIDENCE)))
    };
    for judgement in all {
        if let Some(result) = complete(judgement) {
            judgement.record(result);
        }
    }
}

/// One-way entailment is normal between a detailed requirement and a general one, and the model has not seen the
/// conditions. So it may make a mismatch or a duplicate likelier only if each text follows from the other.
pub(in crate::judge) fn confidence_cap(judgement: &Judgement) -> Option<StepResult> {
    let (features, (_, probabilities)) =
        (judgement.features_with_entailment()?, judgement.evidence_and_probabilities()?);
    Some(result(Override::ConfidenceCap, capped(probabilities, judgement.prior()?, &features)?))
}

/// The second classifier's `probabilities` at the confidence of the `prior`, if [`confidence_cap`] applies.
pub(super) fn capped(
    probabilities: VerdictProbabilities,
    prior: VerdictProbabilities,
    features: &Features,
) -> Option<VerdictProbabilities> {
    let is_mutual = features.entailment_low > MUTUAL_ENTAILMENT && features.separate_situations == 0.0;
    let may_rise = probabilities.verdict() == Verdict::Conflict || is_mutual;
    let has_risen = probabilities.confidence() > prior.confidence();
    (has_risen && !may_rise).then(|| probabilities.with_confidence(prior.confidence()))
}

/// The models take any two different numbers for a contradiction. If the intervals show that both limits can be met,
/// and no rule finds a conflict, the verdict is a mismatch. The confidence stays. "All" against "some" counts as
/// such a pair of limits.
pub(in crate::judge) fn overlapping_limits(judgement: &Judgement) -> Option<StepResult> {
    let (Evidence { features, .. }, probabilities) = judgement.evidence_and_probabilities()?;
    let overlap = features.rule_limit_mismatch > MIN_LIMIT_SUPPORT && features.any_conflict_rule == 0.0;
    let (by, verdict) = (Override::OverlappingLimits, Verdict::Mismatch);
    (overlap && probabilities.verdict() != verdict).then_some(StepResult::Overridden {
        by,
        probabilities,
        verdict,
    })
}

fn result(by: Override, probabilities: VerdictProbabilities) -> StepResult {
    StepResult::Overridden { by, probabilities, verdict: probabilities.verdict() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn confidence_after_cap(verdict: Verdict, entailment_low: f32, separate_situations: f32) -> Option<f32> {
        let features = Features { entailment_low, separate_situations, ..Features::default() };
        let [prior, risen] = [0.25, 0.75].map(|confidence| VerdictProbabilities::only(verdict, confidence));
        assert!(capped(prior, risen, &features).is_none(), "a fall is never capped");
        capped(risen, prior, &features).map(VerdictProbabilities::confidence)
    }

    #[test]
    fn only_a_conflict_or_mutual_entailment_under_compatible_conditions_may_raise_the_confidence() {
        assert_eq!(confidence_after_cap(Verdict::Duplicate, 0.1, 0.0), Some(0.25));
        assert_eq!(confidence_after_cap(Verdict::Mismatch, 0.9, 1.0), Some(0.25));
        assert_eq!(confidence_after_cap(Verdict::Duplicate, 0.9, 0.0), None);
        assert_eq!(confidence_after_cap(Verdict::Conflict, 0.1, 1.0), None);
    }
}
