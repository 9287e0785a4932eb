//! Reads the subordinate clauses that say when a clause applies.

use itertools::Itertools;

use super::phrase;
use crate::frame::tokens::{Token, TokenKind};
use crate::frame::{Condition, Trigger};
use crate::lexicon::Tags;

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
            tokens.iter().position(|token| token.kind == TokenKind::Comma).filter(|_| marker.is("to"));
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
        let is_fails_to = |pair: &[Token]| pair[0].lower.starts_with("fail") && pair[1].is("to");
        let negated = tokens.iter().any(|token| token.has(Tags::NEGATION) || token.is("!="))
            || tokens.windows(2).any(is_fails_to);
        let negated = negated
            || tokens.iter().take_while(|token| !token.is_quantity()).any(|token| token.is("outside"));
        let condition = Condition::new(phrase::span(tokens)?, trigger);
        let class = match tokens {
            [.., copula, article, noun] if copula.has(Tags::BE) && article.has(Tags::DETERMINER) => {
                Some(noun.stem)
            }
            _ => None,
        };
        // "Unless A or B" means "if not A and not B".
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
