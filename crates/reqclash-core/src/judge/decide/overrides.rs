//! Every case in which a hand-written rule replaces a classifier's result. The confidences here are set by
//! judgement, and are not fitted.

use rustc_hash::FxHashMap;

use crate::Verdict;
use crate::judge::evidence::Evidence;
use crate::judge::judgement::{Judgement, Override, StepResult};
use crate::judge::probabilities::VerdictProbabilities;
use crate::retrieve::Candidate;
use crate::spec::{Specification, StatementId, normalise_keeping_units};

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
/// The support that a rule needs to show that two limits overlap.
const MIN_LIMIT_SUPPORT: f32 = 0.5;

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
    let clash = judgement.evidence()?.figure_clash()?;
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

/// Models are poor at arithmetic. If the intervals show that both limits can be met, and no rule finds a conflict,
/// the verdict is a mismatch. The confidence stays.
pub(in crate::judge) fn overlapping_limits(judgement: &Judgement) -> Option<StepResult> {
    let (evidence, probabilities) = judgement.evidence_and_probabilities()?;
    let overlap = evidence.clashes.iter().any(|it| it.is_of_limits() && it.support > MIN_LIMIT_SUPPORT)
        && evidence.clashes.iter().all(|it| it.verdict != Verdict::Conflict);
    (overlap && probabilities.verdict() == Verdict::Conflict)
        .then(|| with_verdict(Override::OverlappingLimits, probabilities, Verdict::Mismatch))
}

/// Nor do models know that 2 s is 2000 ms. If the two have an equal limit, and the only rule that fires finds that they
/// say the same, the verdict is a duplicate. The confidence stays.
pub(in crate::judge) fn equal_limits(judgement: &Judgement) -> Option<StepResult> {
    let (evidence, probabilities) = judgement.evidence_and_probabilities()?;
    let is_restated = matches!(&evidence.clashes[..], [only] if only.verdict == Verdict::Duplicate);
    (is_restated && evidence.features.limits_equal > 0.0 && probabilities.verdict() != Verdict::Duplicate)
        .then(|| with_verdict(Override::EqualLimits, probabilities, Verdict::Duplicate))
}

/// To call two texts duplicates invites deleting one. So two that differ in a figure or in polarity are a mismatch
/// instead. The confidence stays.
pub(in crate::judge) fn different_demands(judgement: &Judgement) -> Option<StepResult> {
    let (evidence, probabilities) = judgement.evidence_and_probabilities()?;
    (evidence.demands_differ && probabilities.verdict() == Verdict::Duplicate)
        .then(|| with_verdict(Override::DifferentDemands, probabilities, Verdict::Mismatch))
}

/// One text in two contexts makes one demand twice, so it cannot conflict with itself. The probability of a conflict
/// then counts as neutral.
pub(in crate::judge) fn same_text(
    judgement: &Judgement,
    specification: &Specification,
) -> Option<StepResult> {
    let (_, probabilities) =
        judgement.evidence_and_probabilities().filter(|(_, it)| it.verdict() == Verdict::Conflict)?;
    let [a, b] = judgement.pair().statements().map(|it| normalise_keeping_units(specification.text(it)));
    let rest = [0.0, probabilities.of(Verdict::Mismatch), probabilities.of(Verdict::Duplicate)];
    (a == b).then(|| result(Override::SameText, VerdictProbabilities::of_findings(rest)))
}

fn result(by: Override, probabilities: VerdictProbabilities) -> StepResult {
    with_verdict(by, probabilities, probabilities.verdict())
}

fn with_verdict(by: Override, probabilities: VerdictProbabilities, verdict: Verdict) -> StepResult {
    StepResult::Overridden { by, probabilities, verdict }
}
