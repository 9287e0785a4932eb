//! When a clause applies.

use itertools::Itertools;
use serde::Serialize;

use super::token::{Shape, Token};
use super::{Quantity, phrase};
use crate::frame::Span;
use crate::lexicon::{Stem, Tags};

/// How a condition bears on its clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Trigger {
    /// "when", "if", "upon".
    Event,
    /// "while", "in night mode", and the negated "unless" and "until".
    State,
    /// "after", or "not until": an event that also fixes an order.
    After,
    /// "before".
    Before,
    /// "except": names what the clause leaves out.
    Exception,
    /// "even if", "regardless of": names what makes no difference.
    Concession,
}

/// One simple condition. "If A and B" is two of them.
#[derive(Clone, Debug)]
pub struct Condition {
    /// Its words, with the "when" or "if".
    pub span: Span,
    /// How it bears on the clause.
    pub trigger: Trigger,
    /// Whether the clause applies where the words do not hold.
    pub negated: bool,
    /// Whether it is joined to a neighbour by "or", so that it need not hold itself.
    pub is_alternative: bool,
    /// Its limits, with any negation applied.
    pub quantities: Vec<Quantity>,
    /// Whether the action is ruled out in every other situation: "only while".
    pub(crate) only: bool,
    /// The "folder" of "if the entry is a folder".
    pub(crate) class: Option<Stem>,
}

impl Condition {
    /// Whether it narrows the situations in which the clause applies.
    pub(crate) fn narrows(&self) -> bool {
        matches!(self.trigger, Trigger::Event | Trigger::State | Trigger::After)
    }

    pub(super) fn new(span: Span, trigger: Trigger) -> Self {
        Self {
            span,
            trigger,
            negated: false,
            is_alternative: false,
            quantities: Vec::new(),
            only: false,
            class: None,
        }
    }
}

/// The conditions in a run of subordinate clauses. Purposes ("so that", "to save power") are dropped.
pub(super) fn read(tokens: &[Token], clause_is_negated: bool) -> Vec<Condition> {
    let markers = tokens.iter().positions(|token| token.has(Tags::SUBORDINATOR));
    let starts = markers.map(|at| at - usize::from(at > 0 && tokens[at - 1].has(Tags::ONLY)));
    let bounds = [0].into_iter().chain(starts).chain([tokens.len()]).dedup();
    bounds
        .tuple_windows()
        .flat_map(|(start, end)| read_group(&tokens[start..end], clause_is_negated))
        .collect()
}

/// The conditions under one "when" or "unless".
fn read_group(tokens: &[Token], clause_is_negated: bool) -> Vec<Condition> {
    let only = tokens[0].has(Tags::ONLY);
    let Some(marker) = tokens.get(usize::from(only)) else { return Vec::new() };
    let is_default = tokens.len() < 4 && tokens.iter().any(|token| token.is("default"));
    if marker.has(Tags::PURPOSE) || marker.is("to") || is_default {
        let after_comma =
            tokens.iter().position(|token| token.shape == Shape::Comma).filter(|_| marker.is("to"));
        return after_comma.map_or_else(Vec::new, |comma| read(&tokens[comma + 1..], clause_is_negated));
    }
    let triggers = [
        (marker.is("after"), Trigger::After),
        (marker.has(Tags::EVENT), Trigger::Event),
        (marker.has(Tags::BEFORE), Trigger::Before),
        (marker.has(Tags::EXCEPT), Trigger::Exception),
        (marker.has(Tags::CONCESSION), Trigger::Concession),
    ];
    let trigger =
        triggers.into_iter().find_map(|(fits, trigger)| fits.then_some(trigger)).unwrap_or(Trigger::State);
    let unless = marker.has(Tags::UNLESS);
    // "Not until" and "not before" say that the action comes later.
    let trigger = if clause_is_negated && (marker.is("until") || trigger == Trigger::Before) {
        Trigger::After
    } else {
        trigger
    };
    let has_or = tokens.iter().any(|token| token.has(Tags::OR));
    let simple = |tokens: &[Token]| {
        let denies = |pair: &[Token]| pair[0].lower.starts_with("fail") && pair[1].is("to");
        let negated = tokens.iter().any(|token| token.has(Tags::NEGATION) || token.is("!="))
            || tokens.windows(2).any(denies);
        let negated =
            negated || tokens.iter().take_while(|token| !token.is_amount()).any(|token| token.is("outside"));
        let condition = Condition::new(phrase::span(tokens)?, trigger);
        let class = match tokens {
            [.., copula, article, noun] if copula.has(Tags::BE) && article.has(Tags::DETERMINER) => {
                Some(noun.stem)
            }
            _ => None,
        };
        // "Unless A or B" needs both to fail.
        Some(Condition {
            negated: negated != unless,
            is_alternative: has_or && !unless,
            only,
            class,
            ..condition
        })
    };
    tokens.split(phrase::is_separator).filter_map(simple).collect()
}
