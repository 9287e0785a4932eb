//! Assertions that let a test of the judge read as two sentences and a verdict.

use super::Vocabulary;
use super::align::Aligner;
use super::comparison::Comparison;
use super::provision::Provision;
use super::rules::Rule;
use crate::{Glossary, Requirement, Specification, Verdict};

/// Looks at the comparison of the first clauses of two texts.
pub(super) fn compare<T>(a: &str, b: &str, look: impl FnOnce(&Comparison<'_, '_>) -> T) -> T {
    let specification =
        Specification::new(vec![Requirement::new("A", a), Requirement::new("B", b)], &Glossary::default());
    let vocabulary = Vocabulary::new(&specification);
    let aligner = Aligner { vocabulary: &vocabulary, meanings: None };
    let [a, b] = [0, 1].map(|statement| Provision::all_of(statement, &aligner));
    look(&Comparison::new([&a[0], &b[0]], &aligner))
}

#[track_caller]
pub(super) fn assert_fires(rule: Rule, verdict: Verdict, a: &str, b: &str) {
    let clash = compare(a, b, rule).expect("the rule should fire");
    assert_eq!(clash.verdict, verdict, "{}", clash.reason);
    assert!(clash.support >= 0.5, "its support is only {}", clash.support);
}

#[track_caller]
pub(super) fn assert_silent(rule: Rule, a: &str, b: &str) {
    assert_eq!(compare(a, b, rule).map(|clash| clash.reason), None);
}
