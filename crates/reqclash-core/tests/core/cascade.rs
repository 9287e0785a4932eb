//! The record that the cascade keeps of a pair. The embeddings are made up, so no model is needed.

use std::convert::Infallible;

use itertools::Itertools;
use reqclash_core::Verdict;
use reqclash_core::cost::Ledger;
use reqclash_core::judge::{
    Cascade, Classifier, Classifiers, Comparer, Conclusion, Judge, Judgement, NeutralReason, Override,
    Settlement, StepResult,
};
use reqclash_core::models::{ModelSettings, Models};
use reqclash_core::retrieve::{Candidate, Vectors};
use reqclash_core::spec::{Glossary, Requirement, Specification};

use crate::specification;

/// Classifiers whose first one gives every pair these scores for neutral, conflict, mismatch and duplicate.
fn constant(scores: [f32; 4]) -> Classifiers {
    let untrained = Classifiers::untrained();
    let row = |(row, score): (&Vec<f32>, f32)| [&row[1..], &[score]].concat();
    let output = untrained.with_embeddings.output.iter().zip(scores).map(row).collect();
    Classifiers { with_embeddings: Classifier { hidden: Vec::new(), output }, ..untrained }
}

const SURELY_NEUTRAL: [f32; 4] = [9.0, 0.0, 0.0, 0.0];
const IN_DOUBT: [f32; 4] = [1.0, 1.0, 0.0, 0.0];

/// Takes every pair of the texts through the cascade, without the entailment model.
fn judge(texts: &[impl AsRef<str>], scores: [f32; 4]) -> Vec<Judgement> {
    judge_all(&specification(texts), scores)
}

fn judge_all(specification: &Specification, scores: [f32; 4]) -> Vec<Judgement> {
    let pairs = specification.ids().tuple_combinations().map(|(a, b)| Candidate(a, b)).collect_vec();
    let equal = |count: usize| Vectors::new(&vec![[1.0]; count]);
    let vectors = equal(specification.len());
    let embed = |texts: &[&str]| Ok::<_, Infallible>(equal(texts.len()));
    let Ok(comparer) = Comparer::with_embeddings(specification, &pairs, &vectors, embed);
    let classifiers = &constant(scores);
    let cascade = Cascade { comparer: &comparer, classifiers, judge: Judge::Cascade, min_confidence: 0.5 };
    let mut judgements = cascade.screen();
    judgements.iter_mut().for_each(Judgement::skip_model);
    let models = &mut Models::new(&ModelSettings { cache: None, ..ModelSettings::default() }, &|_| {});
    cascade.finish(&mut judgements, models, &mut Ledger::open(None)).unwrap();
    judgements
}

fn overrides(judgement: &Judgement) -> Vec<Override> {
    let name =
        |step: &StepResult| if let StepResult::Overridden { by, .. } = step { Some(*by) } else { None };
    judgement.steps().iter().filter_map(name).collect()
}

#[track_caller]
fn assert_overridden(judgement: &Judgement, by: Override, verdict: Verdict, confidence: f32) {
    assert_eq!(overrides(judgement), [by]);
    let Conclusion::Scored(score) = judgement.conclusion() else { panic!("{judgement:?}") };
    assert_eq!(score.verdict, verdict);
    assert!((score.confidence - confidence).abs() < 0.01, "{score:?}");
}

#[test]
fn a_copy_is_a_duplicate_whatever_the_classifier_says() {
    let judgements = judge(&["The lid shall lock.", "A lid must lock."], SURELY_NEUTRAL);
    assert_overridden(&judgements[0], Override::Copy, Verdict::Duplicate, 1.0);
}

#[test]
fn where_only_one_figure_differs_the_intervals_decide() {
    let judgements =
        judge(&["The lid shall lock within 2 s.", "The lid shall lock within 5 s."], SURELY_NEUTRAL);
    assert_overridden(&judgements[0], Override::OneFigure, Verdict::Mismatch, 0.95);
}

#[test]
fn a_refusal_is_a_conflict() {
    let texts = [
        "Upon a Purge command, if the entry is a folder, the store shall reject the command.",
        "Upon a Purge command, the store shall erase the named folder.",
    ];
    assert_overridden(&judge(&texts, SURELY_NEUTRAL)[0], Override::Refusal, Verdict::Conflict, 0.75);
}

#[test]
fn two_common_partners_complete_a_cluster() {
    // The classifier finds each pair a little likelier a finding than not, and three statements are too few.
    let texts =
        ["red", "dark red", "bright red", "matt red"].map(|colour| format!("The lid shall be {colour}."));
    assert!(judge(&texts[..3], IN_DOUBT).iter().all(|it| overrides(it).is_empty()));
    assert_overridden(&judge(&texts, IN_DOUBT)[2], Override::ClusterCompletion, Verdict::Conflict, 0.8);
}

#[test]
fn limits_that_can_both_be_met_turn_a_conflict_into_a_mismatch() {
    let texts = ["The lid shall lock within 2 s.", "The lid shall be locked within 5 s by the latch."];
    assert_overridden(
        &judge(&texts, [0.0, 9.0, 0.0, 0.0])[0],
        Override::OverlappingLimits,
        Verdict::Mismatch,
        1.0,
    );
}

#[test]
fn no_step_follows_once_a_pair_is_ruled_out() {
    let texts =
        ["While the lid is open, the fan shall run.", "While the lid is closed, the fan shall not run."];
    assert!(matches!(judge(&texts, IN_DOUBT)[0].steps(), [StepResult::RuledOut(NeutralReason::Exclusive)]));
}

#[test]
fn a_restatement_with_an_equal_limit_in_other_units_is_a_duplicate() {
    let texts = [
        "The kiosk shall display the fare within 1 min.",
        "The fare shall be shown by the kiosk within 60 s.",
    ];
    assert_overridden(
        &judge(&texts, [0.0, 0.0, 9.0, 0.0])[0],
        Override::EqualLimits,
        Verdict::Duplicate,
        1.0,
    );
}

#[test]
fn texts_that_differ_in_a_figure_or_in_polarity_are_no_duplicates() {
    for texts in [
        ["The lid shall lock within 2 s.", "The latch shall fasten the cover within 5 s."],
        ["The lid shall lock.", "The lid shall not lock."],
    ] {
        let judgements = judge(&texts, [0.0, 0.0, 0.0, 9.0]);
        assert_overridden(&judgements[0], Override::DifferentDemands, Verdict::Mismatch, 1.0);
    }
}

#[test]
fn one_text_under_two_parents_does_not_conflict_with_itself() {
    let child = |id: &str, parent: &str| Requirement {
        parent: Some(parent.to_owned()),
        ..Requirement::new(id, "The lamp shall flash.")
    };
    let requirements = vec![
        Requirement::new("A", "When a coin is inserted, the kiosk shall count it."),
        Requirement::new("B", "When a ticket is printed, the kiosk shall cut it."),
        child("A.1", "A"),
        child("B.1", "B"),
    ];
    let judgements = judge_all(&Specification::new(requirements, &Glossary::default()), [0.0, 2.0, 0.0, 0.0]);
    let overridden = judgements.iter().filter(|it| overrides(it).contains(&Override::SameText));
    let Conclusion::Scored(score) = overridden.exactly_one().unwrap().conclusion() else {
        panic!("no score")
    };
    assert!(score.verdict != Verdict::Conflict && score.confidence < 0.5, "{score:?}");
}

#[test]
fn the_entailment_queue_has_200_places_and_one_for_each_statement() {
    let texts = (1..=23).map(|at| format!("The lid shall be painted in hall H{at}.")).collect_vec();
    // Each pair is uncertain, and yet less likely a finding than not, so that no cluster forms.
    let judgements = judge(&texts, [2.0, 0.0, 0.0, 0.0]);
    let count = |wanted: fn(&StepResult) -> bool| {
        judgements.iter().flat_map(Judgement::steps).filter(|it| wanted(it)).count()
    };
    assert_eq!(count(|step| matches!(step, StepResult::Referred { .. })), 223);
    assert_eq!(count(|step| matches!(step, StepResult::Settled(Settlement::QueueFull))), 30);
}
