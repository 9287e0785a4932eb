//! Turns a judgement into a finding, with its reason and its marked words. No other file builds one.

use itertools::Itertools;

use super::compare::{Comparison, ResolvedClause};
use super::evidence::{Comparer, Evidence};
use super::judgement::{Conclusion, Judgement, Score};
use crate::frame::{Span, TermKind};
use crate::retrieve::Candidate;
use crate::spec::{RequirementId, Specification, StatementId, TermStatistics};
use crate::{Finding, Kind, Member, Step, Verdict};

/// Below this share of common wording, two texts differ too much for their differences to explain anything.
const MIN_SAME_WORDING: f32 = 0.5;
/// The reason comes from the first rule in the list whose support is within this of the best.
const SUPPORT_TOLERANCE: f32 = 0.25;
/// A reason quotes at most this many differences from each text.
const MAX_QUOTES: usize = 3;

/// Why a pair has its verdict.
struct Reason {
    kind: Kind,
    text: String,
    /// The words to mark in each statement, or `None` for the whole texts.
    spans: Option<[Vec<Span>; 2]>,
    situation: Option<String>,
    is_from_rule: bool,
}

impl Reason {
    fn about_whole_texts(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), spans: None, situation: None, is_from_rule: false }
    }
}

/// The finding of a pair that has a score.
pub(super) fn finding(comparer: &Comparer<'_>, judgement: &Judgement) -> Option<Finding> {
    let Conclusion::Scored(score @ Score { verdict, .. }) = judgement.conclusion() else { return None };
    let pair = judgement.pair();
    let from_evidence = || {
        judgement
            .evidence()
            .map(|evidence| reason_from_evidence(&comparer.realign(pair, evidence), evidence, verdict))
    };
    let (reason, decided_by) = if let Some(answer) = judgement.language_model_answer() {
        // Where the model confirms the verdict before it, the evidence gives a more precise reason than its own.
        let confirms =
            matches!(judgement.conclusions().nth(1), Some(Conclusion::Scored(it)) if it.verdict == verdict);
        let reasoning = answer.result.as_ref().ok().and_then(|it| it.reasoning.as_deref());
        let reason = confirms.then(from_evidence).flatten();
        (reason.unwrap_or_else(|| reason_from_language_model(verdict, reasoning)), Step::Slm)
    } else if judgement.entailed().is_some() {
        (from_evidence().unwrap_or_else(|| reason_from_entailment(verdict)), Step::Nli)
    } else {
        let reason = from_evidence()?;
        let step = if reason.is_from_rule { Step::Rule } else { Step::Alignment };
        (reason, step)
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
            let reason = Reason::about_whole_texts(Kind::Identical, "They have the same text.");
            let score = Score { verdict: Verdict::Duplicate, confidence: 1.0 };
            build(statistics, Candidate(id, id), [statement.first(), copy], score, reason, Step::Rule)
        })
    })
}

/// Copies of a text with a placeholder are not duplicates, since it may stand for something else each time.
pub fn are_copies_reported(specification: &Specification, statement: StatementId) -> bool {
    specification.frame(statement).terms.iter().all(|term| term.kind != TermKind::Placeholder)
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
        reason: reason.text,
        situation: reason.situation,
        entities: statistics.shared(pair.0, pair.1),
    }
}

fn reason_from_entailment(verdict: Verdict) -> Reason {
    let (kind, claim) = match verdict {
        Verdict::Conflict => (Kind::Contradiction, "each contradicts the other"),
        _ => (Kind::Paraphrase, "each follows from the other"),
    };
    Reason::about_whole_texts(kind, format!("The entailment model finds that {claim}."))
}

fn reason_from_language_model(verdict: Verdict, reasoning: Option<&str>) -> Reason {
    let (kind, claim) = match verdict {
        Verdict::Conflict => (Kind::Contradiction, "no system can meet both"),
        Verdict::Mismatch => (Kind::Wording, "they state one obligation in different terms"),
        Verdict::Duplicate => (Kind::Paraphrase, "they mean the same"),
    };
    let text = match reasoning {
        Some(it) => format!("The language model reasons: {}", it.split_whitespace().join(" ")),
        None => format!("The language model finds that {claim}."),
    };
    Reason::about_whole_texts(kind, text)
}

fn reason_from_evidence(pair: &Comparison<'_, '_>, evidence: &Evidence, verdict: Verdict) -> Reason {
    let mut clashes = evidence.clashes.iter().filter(|clash| clash.verdict == verdict);
    let best = clashes.clone().map(|clash| clash.support).fold(0.0, f32::max);
    let clash = clashes.find(|clash| clash.support >= best - SUPPORT_TOLERANCE);
    let (kind, [a, b], text) = match clash {
        Some(clash) => (clash.kind, clash.spans.clone(), clash.reason.clone()),
        None => without_rule(pair, evidence, verdict),
    };
    let spans = Some([Span::merge(a, pair.clauses[0].text), Span::merge(b, pair.clauses[1].text)]);
    Reason { kind, text, spans, situation: situation(pair), is_from_rule: clash.is_some() }
}

fn without_rule(
    pair: &Comparison<'_, '_>,
    evidence: &Evidence,
    verdict: Verdict,
) -> (Kind, [Vec<Span>; 2], String) {
    let actions =
        pair.clauses.map(|it| Vec::from_iter(it.parsed.action_span().and(it.parsed.negated_span())));
    let differences = differences(pair);
    let quote = |side: usize, spans: &[Vec<Span>; 2]| {
        spans[side].iter().take(MAX_QUOTES).map(|&span| pair.clauses[side].quote(span)).join(", ")
    };
    let is_alike = evidence.features.same_wording >= MIN_SAME_WORDING;
    match (verdict, differences.each_ref().map(Vec::is_empty)) {
        (Verdict::Duplicate, _) => {
            (Kind::Paraphrase, actions, "They say the same in other words.".to_owned())
        }
        (_, [false, false]) if is_alike => {
            let reason = format!(
                "They are alike, except that one says {} and the other {}.",
                quote(0, &differences),
                quote(1, &differences)
            );
            (Kind::Wording, differences, reason)
        }
        (_, [a, b]) if a != b && (is_alike || verdict == Verdict::Mismatch) => {
            let reason =
                format!("They are alike, except that one adds {}.", quote(usize::from(a), &differences));
            (Kind::Scope, differences, reason)
        }
        (Verdict::Conflict, _) => {
            let reason =
                format!("One says {}, which does not go with {}.", quote(0, &actions), quote(1, &actions));
            (Kind::Contradiction, actions, reason)
        }
        (Verdict::Mismatch, _) => {
            let reason = format!(
                "They state one obligation in different terms: {} and {}.",
                quote(0, &actions),
                quote(1, &actions)
            );
            (Kind::Wording, actions, reason)
        }
    }
}

/// The terms and figures of each text that the other lacks.
fn differences(pair: &Comparison<'_, '_>) -> [Vec<Span>; 2] {
    let alignment = pair.whole_texts();
    [0, 1].map(|side| {
        let (own, other) = (pair.clauses[side], pair.clauses[1 - side]);
        let words = alignment.sides[side].iter().filter(|it| !it.is_matched()).map(|it| it.word.term.span);
        let figures = own
            .frame
            .quantities
            .iter()
            .filter(|it| other.frame.quantities.iter().all(|other| other.interval != it.interval));
        Span::merge(words.chain(figures.map(|it| it.span)).collect(), own.text)
    })
}

/// The conditions of both, or of the narrower alone where it implies the other.
fn situation(pair: &Comparison<'_, '_>) -> Option<String> {
    let words = |clause: &ResolvedClause<'_>| {
        let conditions = clause.narrowing().filter(|it| !it.parsed.only).chunk_by(|it| it.text);
        let by_text = conditions.into_iter().filter_map(|(text, conditions)| {
            let runs = conditions.map(|it| it.parsed.span).coalesce(|a, b| {
                let is_adjacent = text
                    .get(a.bytes().end..b.bytes().start)
                    .is_some_and(|between| between.len() <= ", and ".len());
                if is_adjacent { Ok(a.to(b)) } else { Err((a, b)) }
            });
            runs.map(|span| in_mid_sentence(span.quote(text))).reduce(|a, b| format!("{a}, {b}"))
        });
        by_text.collect_vec()
    };
    let sides: &[usize] = match pair.situation.is_subset_of_other {
        [_, true] => &[0],
        [true, _] => &[1],
        _ => &[0, 1],
    };
    Some(sides.iter().flat_map(|&side| words(pair.clauses[side])).unique().join(", and "))
        .filter(|words| !words.is_empty())
}

/// "When it rains" as "when it rains". A word in capitals keeps them.
fn in_mid_sentence(mut words: String) -> String {
    if words.as_bytes().get(1).is_some_and(u8::is_ascii_lowercase)
        && let Some(first) = words.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    words
}
