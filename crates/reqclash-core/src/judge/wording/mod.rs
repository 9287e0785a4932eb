//! Turns a judgement into a finding, with its reason and its marked words. No other file builds one.

mod quote;
mod reason;

use itertools::Itertools;

use self::reason::Reason;
use super::evidence::Comparer;
use super::judgement::{Conclusion, Judgement, Score};
use crate::frame::{Span, TermKind};
use crate::retrieve::Candidate;
use crate::spec::{RequirementId, Specification, StatementId, TermStatistics};
use crate::{Finding, Kind, Member, Step, Verdict};

/// The finding of a pair that has a score.
pub(super) fn finding(comparer: &Comparer<'_>, judgement: &Judgement) -> Option<Finding> {
    let Conclusion::Scored(score @ Score { verdict, .. }) = judgement.conclusion() else { return None };
    let pair = judgement.pair();
    let answer = judgement.language_model_answer();
    // Where a language model confirms the verdict before it, the evidence gives a more precise reason than its own.
    let is_confirmed =
        || matches!(judgement.conclusions().nth(1), Some(Conclusion::Scored(it)) if it.verdict == verdict);
    let reason = match judgement.evidence().filter(|_| answer.is_none() || is_confirmed()) {
        Some(evidence) => Reason::of_evidence(&comparer.realign(pair, evidence), evidence, verdict),
        None => {
            let mut reason = Reason::of_verdict(verdict);
            if let Some(reasoning) = answer.and_then(|it| it.result.as_ref().ok()?.reasoning.as_deref()) {
                let reasoning = reasoning.trim_end_matches(['.', ' ', '\n']).split_whitespace().join(" ");
                reason.conclusion += &format!(". The language model reasons: {reasoning}");
            }
            reason
        }
    };
    let decided_by = match (answer, judgement.entailed()) {
        (Some(_), _) => Step::Slm,
        (None, Some(_)) => Step::Nli,
        (None, None) if reason.is_from_rule => Step::Rule,
        (None, None) => Step::Alignment,
    };
    let requirements = pair.statements().map(|it| comparer.specification().statement(it).first());
    Some(build(comparer.statistics(), pair, requirements, score, reason, decided_by))
}

/// Each further copy of a statement is a duplicate of the first. These findings need no retrieval and no judge.
pub(super) fn copies<'v>(statistics: &'v TermStatistics<'_>) -> impl Iterator<Item = Finding> + 'v {
    let specification = statistics.specification;
    specification.ids().filter(|&id| are_copies_reported(specification, id)).flat_map(move |id| {
        let statement = specification.statement(id);
        statement.copies[1..].iter().map(move |&copy| {
            let reason = Reason::about_whole_texts(Kind::Identical, "have the same text");
            let score = Score { verdict: Verdict::Duplicate, confidence: 1.0 };
            build(statistics, Candidate(id, id), [statement.first(), copy], score, reason, Step::Rule)
        })
    })
}

/// Copies of a text with a placeholder are not duplicates, since it may stand for something else each time.
/// Of two sides, the copies of a statement are all on one, and so are not compared.
pub fn are_copies_reported(specification: &Specification, statement: StatementId) -> bool {
    !specification.has_two_sides()
        && specification.frame(statement).terms.iter().all(|term| term.kind != TermKind::Placeholder)
}

/// `requirements` has one copy of each statement of the `pair`, in its order.
fn build(
    statistics: &TermStatistics<'_>,
    pair: Candidate,
    requirements: [RequirementId; 2],
    Score { verdict, confidence }: Score,
    reason: Reason,
    decided_by: Step,
) -> Finding {
    let all = statistics.specification.requirements();
    let is_ambiguous = all[requirements[0]].id == all[requirements[1]].id;
    let name = |it: RequirementId| match &all[it] {
        it if is_ambiguous => format!("{}#{}", it.source, it.id),
        it => it.id.clone(),
    };
    let sentence = reason.sentence(&requirements.map(name), usize::from(requirements[1] < requirements[0]));
    let spans = reason.spans.unwrap_or_else(|| requirements.map(|it| vec![Span::new(0, all[it].text.len())]));
    let members =
        requirements.into_iter().zip(spans).map(|(requirement, spans)| Member { requirement, spans });
    Finding {
        members: members.sorted_by_key(|member| member.requirement).collect(),
        fingerprint: all.fingerprint(requirements),
        verdict,
        kind: reason.kind,
        confidence,
        decided_by,
        reason: sentence,
        situation: reason.situation,
        ids: pair
            .statements()
            .into_iter()
            .map(|it| statistics.specification.statement(it).id_order())
            .sorted()
            .collect(),
        entities: statistics.shared(pair.0, pair.1),
    }
}
