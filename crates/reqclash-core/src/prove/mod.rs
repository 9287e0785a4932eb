//! Conflicts among three or more requirements, of which no two conflict. Each comes with its proof.
//!
//! `sum`, `cycle` and `chain` are the provers. The other files are the model that they share: sentences, amounts,
//! modes, and whether two phrases name one thing. Only that last question is a matter of judgement.

pub(crate) mod amount;
mod chain;
mod cycle;
mod mode;
pub(crate) mod phrase;
pub(crate) mod sentence;
mod sum;

use itertools::Itertools;
use phrase::Matcher;
use rustc_hash::FxHashSet;
use sentence::Sentence;

use crate::frame::Span;
use crate::spec::StatementId;
use crate::{Error, Finding, Kind, Member, Outcome, Step, Verdict};

/// Two requirements are the judge's to report.
const MIN_MEMBERS: usize = 3;
/// The provers look no further than sets of this size.
const MAX_MEMBERS: usize = 8;

/// Why some statements cannot all be met.
struct Proof {
    kind: Kind,
    /// Each statement with the words that the proof uses. One may occur several times.
    members: Vec<(StatementId, Vec<Span>)>,
    reason: String,
    /// How well the names match on which it rests, from 0 to 1.
    similarity: f32,
}

/// Runs every prover.
pub(crate) fn findings(matcher: &mut Matcher<'_, '_>) -> Result<Vec<Finding>, Error> {
    let sentences = Sentence::all(matcher.statistics.specification);
    let proofs = [
        sum::prove(&sentences, matcher)?,
        cycle::prove(&sentences, matcher)?,
        chain::prove(&sentences, matcher)?,
    ];
    let findings = proofs.into_iter().flatten().filter_map(|proof| proof.finding(matcher));
    Ok(findings.unique_by(|it| it.fingerprint.clone()).collect())
}

/// Adds sets to the findings. A set is minimal, so two of its members that the judge took for a conflict are none.
pub(crate) fn add(sets: Vec<Finding>, outcome: &mut Outcome) {
    let within: FxHashSet<_> = sets.iter().flat_map(|it| it.requirements().combinations(2)).collect();
    outcome
        .findings
        .retain(|it| it.verdict == Verdict::Duplicate || !within.contains(&it.requirements().collect_vec()));
    outcome.findings.extend(sets);
    outcome.rank();
}

impl Proof {
    fn finding(self, matcher: &Matcher<'_, '_>) -> Option<Finding> {
        let specification = matcher.statistics.specification;
        let statements = self.members.iter().map(|&(statement, _)| statement).sorted().dedup().collect_vec();
        if statements.len() < MIN_MEMBERS || !specification.compares_set(&statements) {
            return None;
        }
        let member = |&statement: &StatementId| {
            let spans = self.members.iter().filter(|it| it.0 == statement).flat_map(|it| it.1.clone());
            let spans = Span::merge(spans.collect(), specification.text(statement));
            Member { requirement: specification.statement(statement).first(), spans }
        };
        let members = statements.iter().map(member).sorted_by_key(|it| it.requirement).collect_vec();
        let ids = statements.iter().map(|&it| specification.statement(it).id_order());
        let shared =
            statements.iter().tuple_combinations().flat_map(|(&a, &b)| matcher.statistics.shared(a, b));
        Some(Finding {
            fingerprint: specification.requirements().fingerprint(members.iter().map(|it| it.requirement)),
            members,
            verdict: Verdict::Conflict,
            kind: self.kind,
            // The logic is certain, so even loosely matched names leave a proof more likely right than wrong.
            confidence: self.similarity.min(1.0).midpoint(1.0),
            decided_by: Step::Proof,
            reason: self.reason,
            situation: None,
            entities: shared.unique().collect(),
            ids: ids.sorted().collect(),
        })
    }
}

impl Matcher<'_, '_> {
    /// Orders the members in a reason by their ids, so that it does not depend on the order of the rows.
    fn place(&self, sentence: &Sentence<'_>) -> (usize, String) {
        self.statistics.specification.statement(sentence.statement).id_order()
    }

    /// The id by which a reason names a sentence's requirement.
    fn name(&self, sentence: &Sentence<'_>) -> &str {
        let specification = self.statistics.specification;
        &specification.requirements()[specification.statement(sentence.statement).first()].id
    }
}
