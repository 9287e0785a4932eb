//! Reads what follows the verb: objects, attributes, and conditions that are written as prepositional phrases.

use super::phrase;
use crate::frame::tokens::{Token, TokenKind};
use crate::frame::{Clause, Condition, Only, Trigger};
use crate::lexicon::Tags;

/// Adds the phrases of `tokens` to `clause`. `only` says that an "only" stood at the verb.
pub(super) fn read(clause: &mut Clause, tokens: &[Token], is_passive: bool, only: bool) {
    clause.quantifier = clause.quantifier.or_else(|| phrase::quantifier(tokens));
    clause.has_pronoun_object = tokens.first().is_some_and(|token| token.is("it") || token.is("them"));
    let only = only || tokens.last().is_some_and(|token| token.has(Tags::ONLY));
    if let Some(no) = tokens.first().filter(|token| token.has(Tags::NEGATION)) {
        clause.negate(no.span);
    }
    let (mut in_objects, mut last) = (!is_passive, None);
    let mut previous: &[Token] = &[];
    for tokens in tokens.chunk_by(continues) {
        let has_only = tokens.iter().any(|token| token.has(Tags::ONLY));
        let after_deadline =
            previous.last().is_some_and(|token| token.kind == TokenKind::Quantity { is_deadline: true });
        let is_excluded =
            tokens.iter().find(|token| !phrase::is_separator(token)).is_some_and(|token| token.is("not"));
        previous = tokens;
        let Some(first) = tokens.iter().find(|token| !(phrase::is_separator(token) || token.has(Tags::ONLY)))
        else {
            continue;
        };
        in_objects &= !(first.has(Tags::PREPOSITION | Tags::RELATIVE)
            || first.is("=")
            || (first.is_quantity() && last.is_some()));
        let Some(span) = phrase::span(tokens) else { continue };
        let is_mode = ["in", "on", "under"].iter().any(|word| first.is(word))
            && tokens.iter().any(|token| token.has(Tags::MODE));
        if after_deadline && (first.is("of") || first.is("from")) {
            clause.conditions.push(Condition::new(span, Trigger::Event));
        } else if is_mode && !clause.assigns && !clause.objects.is_empty() {
            clause
                .conditions
                .push(Condition { only: has_only || only, ..Condition::new(span, Trigger::State) });
            last = None;
        } else if is_passive
            && first.is("by")
            && clause.actor.is_none()
            && !tokens.iter().any(|token| token.is_quantity() || token.is_gerund())
        {
            clause.actor = Some(span);
            clause.only = (has_only || only).then_some(Only::Actor(span)).or(clause.only);
        } else {
            if in_objects { &mut clause.objects } else { &mut clause.attributes }.push(span);
            clause.only = clause.only.or(has_only.then_some(Only::Value(span)));
            clause.assigns |= first.is("=") || first.is("as");
            last = if is_excluded { last } else { Some(span) };
        }
    }
    clause.only = clause.only.or(last.filter(|_| only).map(Only::Value));
}

/// Whether `token` belongs to the same phrase as the one before it. An "of" does: "the speed of the car".
fn continues(before: &Token, token: &Token) -> bool {
    let is_deadline = before.kind == TokenKind::Quantity { is_deadline: true };
    let opens = (token.has(Tags::PREPOSITION | Tags::RELATIVE | Tags::ONLY)
        && (!token.is("of") || is_deadline))
        || token.is("=")
        || phrase::is_separator(token)
        || (token.is_quantity() && before.is_content());
    !opens || before.has(Tags::ONLY | Tags::NEGATION) || phrase::is_separator(before)
}
