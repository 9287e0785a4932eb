//! Assertions that let a test of the judge read as two sentences and a verdict.

use super::compare::{Aligner, Comparison, ResolvedClause};
use super::rules::Rule;
use crate::Verdict;
use crate::spec::{Glossary, Requirement, Specification, StatementId, TermStatistics};

pub(super) fn specification(texts: &[&str]) -> Specification {
    let requirement = |(text, number): (&&str, _)| Requirement::new(format!("R-{number}"), *text);
    Specification::new(texts.iter().zip(1..).map(requirement).collect(), &Glossary::default())
}

/// Looks at the comparison of the first clauses of two texts.
pub(super) fn compare<T>(a: &str, b: &str, look: impl FnOnce(&Comparison<'_, '_>) -> T) -> T {
    let specification = specification(&[a, b]);
    let aligner = Aligner { statistics: TermStatistics::new(&specification), embeddings: None };
    let [a, b] = [0, 1].map(|at| ResolvedClause::all_of(StatementId::new(at), &aligner));
    look(&Comparison::new([&a[0], &b[0]], &aligner))
}

#[track_caller]
pub(super) fn assert_fires(rule: Rule, verdict: Verdict, a: &str, b: &str) {
    let clash = compare(a, b, rule).expect("the rule should fire");
    assert_eq!(clash.verdict, verdict, "{}", clash.conclusion);
    assert!(clash.support >= 0.5, "its support is only {}", clash.support);
}

#[track_caller]
pub(super) fn assert_silent(rule: Rule, a: &str, b: &str) {
    assert_eq!(compare(a, b, rule).map(|clash| clash.conclusion), None);
}
