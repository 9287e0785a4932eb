//! Why a pair has its verdict: what each requirement says, and what follows from that.
//!
//! Quotations are facts, and are always given. A conclusion is stated outright only if a rule has shown it.

use itertools::Itertools;

use super::quote;
use crate::frame::Span;
use crate::judge::compare::align::Aligned;
use crate::judge::compare::{Comparison, ResolvedClause};
use crate::judge::evidence::Evidence;
use crate::judge::rules::{self, Clash};
use crate::{Kind, Verdict};

/// Below this share of common wording, two texts differ too much for their differences to explain anything.
const MIN_SAME_WORDING: f32 = 0.5;
/// The reason comes from the first rule in the list whose support is within this of the best.
const SUPPORT_TOLERANCE: f32 = 0.25;
/// With less support, a rule has not shown that the two concern the same thing.
const CERTAIN_SUPPORT: f32 = 0.85;
/// With less, it may well have marked the wrong words. That is unlikely for limits, whose dimensions have to agree.
const USABLE_SUPPORT: f32 = 0.5;

pub(super) struct Reason {
    pub kind: Kind,
    /// What each statement says, in quotation marks. Either or both may be empty.
    pub quotes: [String; 2],
    /// Without a capital or a full stop. If there are no quotations, its subject is the two requirements.
    pub conclusion: String,
    /// The words to mark in each statement, or `None` for the whole texts.
    pub spans: Option<[Vec<Span>; 2]>,
    pub situation: Option<String>,
    pub is_from_rule: bool,
}

impl Reason {
    pub(super) fn about_whole_texts(kind: Kind, conclusion: impl Into<String>) -> Self {
        let (quotes, conclusion) = (Default::default(), conclusion.into());
        Self { kind, quotes, conclusion, spans: None, situation: None, is_from_rule: false }
    }

    /// All that can be said if only a model has judged the pair.
    pub(super) fn of_verdict(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Conflict => {
                Self::about_whole_texts(Kind::Contradiction, "appear to contradict each other")
            }
            Verdict::Mismatch => {
                Self::about_whole_texts(Kind::Wording, "appear to state one obligation in different terms")
            }
            Verdict::Duplicate => Self::about_whole_texts(Kind::Paraphrase, "appear to say the same"),
        }
    }

    pub(super) fn of_evidence(pair: &Comparison<'_, '_>, evidence: &Evidence, verdict: Verdict) -> Self {
        let of_limits = rules::of_limits(pair).filter(|clash| clash.verdict == verdict);
        let usable = |clash: &&Clash| clash.verdict == verdict && clash.support >= USABLE_SUPPORT;
        let clashes = evidence.clashes.iter().filter(usable);
        let best = clashes.clone().map(|clash| clash.support).fold(0.0, f32::max);
        let mut clashes = clashes.filter(|clash| clash.support >= best - SUPPORT_TOLERANCE).chain(&of_limits);
        let reason = clashes.find_map(|clash| Self::of_clash(pair, clash));
        Self {
            situation: situation(pair),
            ..reason.unwrap_or_else(|| Self::without_rule(pair, evidence, verdict))
        }
    }

    fn of_clash(pair: &Comparison<'_, '_>, clash: &Clash) -> Option<Self> {
        let Clash { verdict, kind, ref spans, conclusion, support } = *clash;
        if verdict == Verdict::Duplicate {
            return Some(Self {
                spans: Some(spans.clone()),
                is_from_rule: true,
                ..Self::of_verdict(verdict)
            });
        }
        let is_hedged = conclusion.contains("appear");
        let doubt =
            if support < CERTAIN_SUPPORT && !is_hedged { "if these concern the same thing, " } else { "" };
        let reason = Self::quoting(pair, kind, spans, format!("{doubt}{conclusion}"))?;
        Some(Self { is_from_rule: true, ..reason })
    }

    /// Quotes the words that differ if the two are alike, and otherwise what each demands.
    fn without_rule(pair: &Comparison<'_, '_>, evidence: &Evidence, verdict: Verdict) -> Self {
        let plain = Self::of_verdict(verdict);
        let quoting = |kind, spans| Self::quoting(pair, kind, &spans, format!("they {}", plain.conclusion));
        let of_differences = || {
            let spans = differences(pair);
            let has_same_form =
                evidence.features.same_wording >= MIN_SAME_WORDING && pair.have_same_polarity();
            match spans.iter().filter(|it| it.is_empty()).count() {
                0 if has_same_form => quoting(Kind::Wording, spans),
                1 if has_same_form => quoting(Kind::Scope, spans),
                _ => None,
            }
        };
        let of_demands = || {
            // Among several clauses, the two that were compared need not be the two that clash.
            let is_sure = pair.clauses.iter().all(|it| it.frame.clauses.len() == 1)
                || pair.agreement() >= USABLE_SUPPORT;
            let [a, b] = pair.clauses.map(|it| it.parsed.action_span().filter(|_| is_sure));
            quoting(plain.kind, [vec![a?], vec![b?]])
        };
        let quoted = (verdict != Verdict::Duplicate).then(|| of_differences().or_else(of_demands)).flatten();
        quoted.unwrap_or(plain)
    }

    /// `None` if the two quotations are the same, or would mislead.
    fn quoting(
        pair: &Comparison<'_, '_>,
        kind: Kind,
        spans: &[Vec<Span>; 2],
        conclusion: String,
    ) -> Option<Self> {
        let shorter = spans.iter().position(Vec::is_empty);
        if shorter.is_some_and(|side| !is_addition(pair, side, &spans[1 - side])) {
            return None;
        }
        let spans = [0, 1].map(|side| match (pair.clauses[side], &spans[side]) {
            (clause, spans) if shorter.is_some() => quote::with_adjacent_negations(clause.text, spans),
            (clause, spans) => quote::with_negations(clause, spans),
        });
        let quotes = [0, 1].map(|side| quote::quotes(pair.clauses[side].text, &spans[side]));
        let is_contrast = quotes[0].to_lowercase() != quotes[1].to_lowercase();
        let marked = |side: usize| match &spans[side][..] {
            [] => Vec::from_iter(pair.clauses[side].parsed.action_span()),
            spans => spans.to_vec(),
        };
        is_contrast.then(|| Self {
            quotes,
            spans: Some([0, 1].map(marked)),
            ..Self::about_whole_texts(kind, conclusion)
        })
    }

    /// The reason in full. `names` has the name of each statement's requirement, and `first` is the one to begin with.
    pub(super) fn sentence(&self, names: &[String; 2], first: usize) -> String {
        let [(a, says_a), (b, says_b)] = [first, 1 - first].map(|side| (&names[side], &self.quotes[side]));
        let conclusion = &self.conclusion;
        match (says_a.is_empty(), says_b.is_empty()) {
            (true, true) => format!("{a} and {b} {conclusion}."),
            (true, false) => format!("{b} adds {says_b} to what {a} says: {conclusion}."),
            (false, true) => format!("{a} adds {says_a} to what {b} says: {conclusion}."),
            (false, false) => format!("{a} says {says_a}, and {b} says {says_b}: {conclusion}."),
        }
    }
}

/// Whether the other text has every term of the `shorter` one, and that one has none of the `added` places.
fn is_addition(pair: &Comparison<'_, '_>, shorter: usize, added: &[Span]) -> bool {
    let [own, longer] = [shorter, 1 - shorter].map(|side| pair.clauses[side].text.to_lowercase());
    let is_in_longer = |it: &Aligned<'_>| it.is_matched() || longer.contains(it.word.term.word.as_str());
    pair.whole_texts().sides[shorter].iter().all(is_in_longer)
        && added.iter().all(|span| !own.contains(&span.of(pair.clauses[1 - shorter].text).to_lowercase()))
}

/// The content words of one text that the other has nowhere, not even as a synonym.
fn own_words(pair: &Comparison<'_, '_>, side: usize) -> Vec<Span> {
    let (alignment, others) = (pair.whole_texts(), &pair.clauses[1 - side].frame.terms);
    let unmatched = alignment.sides[side].iter().filter(|it| !it.is_matched()).map(|it| it.word.term);
    let own = unmatched.filter(|term| !term.is_light() && others.iter().all(|other| other.stem != term.stem));
    own.map(|term| term.span).collect()
}

/// The terms and figures of each text that the other lacks.
fn differences(pair: &Comparison<'_, '_>) -> [Vec<Span>; 2] {
    [0, 1].map(|side| {
        let (own, other) = (pair.clauses[side], pair.clauses[1 - side]);
        let words = own_words(pair, side).into_iter();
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
