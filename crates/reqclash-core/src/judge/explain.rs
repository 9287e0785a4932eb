//! Evidence becomes words here, and nowhere earlier than a rule's own reason.

use itertools::Itertools;

use super::Assessment;
use super::comparison::Comparison;
use super::provision::Provision;
use crate::{Kind, Span, Verdict};

/// Below this share of common wording, two texts differ too much for their differences to explain anything.
const ALIKE: f32 = 0.5;

pub(super) struct Explanation {
    pub kind: Kind,
    pub spans: [Vec<Span>; 2],
    pub reason: String,
    pub situation: Option<String>,
    pub is_by_rule: bool,
}

pub(super) fn explain(pair: &Comparison<'_, '_>, assessment: &Assessment, verdict: Verdict) -> Explanation {
    let best = assessment
        .clashes
        .iter()
        .filter(|clash| clash.verdict == verdict)
        .map(|clash| clash.support)
        .fold(0.0, f32::max);
    let clash =
        assessment.clashes.iter().find(|clash| clash.verdict == verdict && clash.support >= best - 0.25);
    let (kind, spans, reason) = match clash {
        Some(clash) => (clash.kind, clash.spans.clone(), clash.reason.clone()),
        None => without_rule(pair, assessment, verdict),
    };
    let [a, b] = spans;
    let spans = [Span::merge(a, pair.provisions[0].text), Span::merge(b, pair.provisions[1].text)];
    Explanation { kind, spans, reason, situation: situation(pair), is_by_rule: clash.is_some() }
}

fn without_rule(
    pair: &Comparison<'_, '_>,
    assessment: &Assessment,
    verdict: Verdict,
) -> (Kind, [Vec<Span>; 2], String) {
    let deeds = pair.provisions.map(|it| Vec::from_iter(it.clause.deed().and(it.clause.denial())));
    let differences = differences(pair);
    let quote = |side: usize, spans: &[Vec<Span>; 2]| {
        spans[side].iter().take(3).map(|&span| pair.provisions[side].quote(span)).join(", ")
    };
    let is_alike = assessment.signals.same_wording >= ALIKE;
    match (verdict, differences.each_ref().map(Vec::is_empty)) {
        (Verdict::Duplicate, _) => (Kind::Paraphrase, deeds, "They say the same in other words.".to_owned()),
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
                format!("One says {}, which does not go with {}.", quote(0, &deeds), quote(1, &deeds));
            (Kind::Contradiction, deeds, reason)
        }
        (Verdict::Mismatch, _) => {
            let reason = format!(
                "They state one obligation in different terms: {} and {}.",
                quote(0, &deeds),
                quote(1, &deeds)
            );
            (Kind::Wording, deeds, reason)
        }
    }
}

/// The terms and figures of each text that the other lacks.
fn differences(pair: &Comparison<'_, '_>) -> [Vec<Span>; 2] {
    let alignment = pair.whole_texts();
    [0, 1].map(|side| {
        let (own, other) = (pair.provisions[side], pair.provisions[1 - side]);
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
    let words = |provision: &Provision<'_>| {
        let premises = provision.narrowing().filter(|it| !it.condition.only).chunk_by(|it| it.text);
        let by_text = premises.into_iter().filter_map(|(text, premises)| {
            let runs = premises.map(|it| it.condition.span).coalesce(|a, b| {
                let is_adjacent = text
                    .get(a.bytes().end..b.bytes().start)
                    .is_some_and(|between| between.len() <= ", and ".len());
                if is_adjacent { Ok(a.to(b)) } else { Err((a, b)) }
            });
            runs.map(|span| in_mid_sentence(span.quote(text))).reduce(|a, b| format!("{a}, {b}"))
        });
        by_text.collect_vec()
    };
    let sides: &[usize] = match pair.situation.is_implied {
        [_, true] => &[0],
        [true, _] => &[1],
        _ => &[0, 1],
    };
    Some(sides.iter().flat_map(|&side| words(pair.provisions[side])).unique().join(", and "))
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
