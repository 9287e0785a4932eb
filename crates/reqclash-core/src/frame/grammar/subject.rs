//! Finds the main verb, and reads what stands before it: leading conditions, then the subject.

use super::{condition, phrase};
use crate::frame::tokens::{Token, TokenKind};
use crate::frame::{Clause, Only, Quantifier};
use crate::lexicon::Tags;

/// The index of a sentence's main verb: its modal, or else its finite verb.
pub(crate) fn main_verb(tokens: &[Token]) -> Option<usize> {
    let strong = tokens.iter().position(|token| token.is("shall") || token.is("must"));
    let start = if is_leading(tokens) { first_comma(tokens).map_or(0, |comma| comma + 1) } else { 0 };
    let is_main = |&at: &usize| {
        !tokens[..at].last().is_some_and(|before| before.has(Tags::RELATIVE) || before.is("to"))
    };
    let main_end =
        (start + 1..tokens.len()).find(|&at| tokens[at].has(Tags::SUBORDINATOR)).unwrap_or(tokens.len());
    let modal_in =
        |range: std::ops::Range<usize>| range.filter(is_main).find(|&at| tokens[at].has(Tags::MODAL));
    let finite = || (start..tokens.len()).filter(is_main).find(|&at| is_finite(&tokens[start..], at - start));
    // In "it is an error, and the peer must close", the plain statement comes first.
    let joins = |pair: &[Token]| pair[0].kind == TokenKind::Comma && pair[1].has(Tags::AND);
    let stated = |modal: usize| {
        finite().filter(|&at| at < modal.min(main_end) && tokens[at..modal].windows(2).any(joins))
    };
    strong
        .map(|modal| stated(modal).filter(|_| start == 0).unwrap_or(modal))
        .or_else(|| modal_in(start..main_end))
        .or_else(|| match finite() {
            Some(at) if at < main_end && tokens[at].is("want") => Some(at),
            finite => modal_in(0..tokens.len()).filter(|_| is_leading(tokens) || finite.is_none()).or(finite),
        })
}

fn is_finite(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let Some(before) = tokens[..at].iter().rfind(|token| !token.is_adverb()) else {
        return token.is_bare_verb()
            && (token.has(Tags::VERB) || tokens.get(at + 1).is_some_and(|next| next.has(Tags::DETERMINER)));
    };
    let takes_object =
        tokens.get(at + 1).is_some_and(|next| next.has(Tags::DETERMINER) || next.is_quantity());
    let is_singular =
        token.has_s() && before.is_content() && (token.has(Tags::VERB | Tags::LIGHT) || takes_object);
    let is_plural =
        (token.is_bare_verb() && before.has_s()) || (before.has(Tags::PRONOUN) && token.is_content());
    (token.has(Tags::BE | Tags::AUXILIARY) && !token.is("being") && !token.is("having"))
        || is_singular
        || is_plural
}

/// Whether the tokens start with something other than the subject.
fn is_leading(tokens: &[Token]) -> bool {
    let first = tokens.iter().find(|token| !token.has(Tags::ONLY | Tags::CONJUNCTION));
    first.is_some_and(|first| {
        first.has(Tags::SUBORDINATOR | Tags::PREPOSITION)
            || first.is_adverb()
            || (first.is_quantity() && first_comma(tokens).is_some())
    })
}

fn first_comma(tokens: &[Token]) -> Option<usize> {
    tokens.iter().position(|token| token.kind == TokenKind::Comma)
}

/// Starts a clause from the tokens before its main verb.
pub(super) fn read(tokens: &[Token]) -> Clause {
    let (leading, rest) = tokens.split_at(subject_start(tokens));
    // In "only users who", the relative clause says who may, and not when.
    let is_restricted = rest.first().is_some_and(|token| token.has(Tags::ONLY | Tags::RELATIVE));
    let inserted = rest
        .iter()
        .position(|token| token.has(Tags::SUBORDINATOR.difference(Tags::EXCEPT) | Tags::RELATIVE))
        .filter(|_| !is_restricted)
        .unwrap_or(rest.len());
    let (mut subject, inserted) = rest.split_at(inserted);
    let mut clause = Clause::default();
    clause.heads.subject = phrase::head(subject);
    // In "As a nurse, I want", the actor is the nurse.
    if leading.first().is_some_and(|token| token.is("as"))
        && subject.iter().any(|token| token.is("i") || token.is("we"))
    {
        subject = &leading[1..];
    } else {
        clause.conditions = condition::read(leading, false);
    }
    clause.conditions.extend(condition::read(inserted, false));

    let first = subject.iter().find(|token| !token.has(Tags::CONJUNCTION));
    let exception = subject.iter().position(|token| token.has(Tags::EXCEPT) || token.is("but"));
    let has_negative_subject = first.is_some_and(|token| token.has(Tags::NEGATION));
    match exception {
        Some(at) if has_negative_subject => clause.actor = phrase::span(&subject[at + 1..]),
        Some(at) => {
            clause.actor = phrase::span(&subject[..at]);
            clause.conditions.extend(condition::read(&subject[at..], false));
        }
        None => clause.actor = phrase::span(subject),
    }
    match first {
        Some(token) if token.has(Tags::ONLY) || (has_negative_subject && exception.is_some()) => {
            clause.only = clause.actor.map(Only::Actor)
        }
        Some(token) if has_negative_subject => {
            clause.negate(token.span);
            clause.quantifier = Some((Quantifier::All, token.span));
        }
        _ => clause.quantifier = phrase::quantifier(subject),
    }
    clause
}

fn subject_start(tokens: &[Token]) -> usize {
    if !is_leading(tokens) {
        return 0;
    }
    let end = tokens.iter().rposition(|token| token.is_content() || token.has(Tags::PRONOUN)).unwrap_or(0);
    let opens_phrase = |&at: &usize| {
        let is_governed = tokens[at - 1].has(
            Tags::PREPOSITION | Tags::CONJUNCTION | Tags::SUBORDINATOR | Tags::DETERMINER | Tags::RELATIVE,
        );
        tokens[at].has(Tags::DETERMINER | Tags::PRONOUN) && !is_governed
    };
    let mark = tokens[..end]
        .iter()
        .rposition(|token| matches!(token.kind, TokenKind::Comma | TokenKind::Colon) || token.is("then"));
    let start = mark.map_or(0, |mark| mark + 1);
    // After the last comma there may be one more condition, with no comma of its own.
    if mark.is_some() && !is_leading(&tokens[start..]) && !tokens[start].has(Tags::CONJUNCTION) {
        return start;
    }
    let names = tokens[..=end].iter().rev().take_while(|token| token.kind == TokenKind::Name).count();
    let after_names = (names > 0
        && !tokens[..=end - names.min(end)].last().is_some_and(|token| token.has(Tags::DETERMINER)))
    .then(|| end + 1 - names);
    after_names.or_else(|| (start + 1..=end).rev().find(opens_phrase)).unwrap_or(end)
}
