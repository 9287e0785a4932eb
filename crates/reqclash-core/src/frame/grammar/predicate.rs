//! Finds the action after the modal verb, through "be able to", "allow nurses to" and the passive.

use super::{complement, condition, phrase};
use crate::frame::tokens::{Token, TokenKind};
use crate::frame::{Clause, Only};
use crate::lexicon::{Stem, Tags};

/// How many tokens may stand between a wrapper verb such as "allow" and its "to".
const WRAPPER_REACH: usize = 14;

/// A verb with its "not" and adverbs.
struct Verb<'t> {
    word: Option<&'t Token>,
    /// The "be" before it.
    copula: Option<&'t Token>,
    only: bool,
    rest: &'t [Token],
}

/// Completes `clause` from the tokens after its modal. "Close A and open B" gives two clauses.
pub(super) fn read(mut clause: Clause, tokens: &[Token]) -> Vec<Clause> {
    let mut verb = next_verb(&mut clause, tokens);
    clause.heads.verb = verb.word.map(Token::last_part);
    if verb.copula.is_none() {
        let particles = verb.rest.iter().take_while(|token| token.is_particle()).count();
        clause.heads.object = phrase::head(&verb.rest[particles..]);
    }
    while let Some(rest) = skip_wrapper(&mut clause, &verb) {
        let inner = next_verb(&mut clause, rest);
        verb = Verb { only: verb.only || inner.only, ..inner };
    }
    let (rest, trailing) = verb.rest.split_at(conditions_start(verb.rest));
    let mut conditions = condition::read(trailing, clause.negated);
    if verb.only && conditions.first().is_some_and(|condition| condition.narrows()) {
        conditions.iter_mut().for_each(|condition| condition.only = true);
        verb.only = false;
    }
    clause.conditions.extend(conditions);
    split_coordinated(&clause, Verb { rest, ..verb })
}

/// Makes a clause of words that have no verb.
pub(super) fn fragment(tokens: &[Token]) -> Clause {
    let (rest, trailing) = tokens.split_at(conditions_start(tokens));
    let mut clause = Clause { conditions: condition::read(trailing, false), ..Clause::default() };
    complement::read(&mut clause, rest, false, false);
    clause
}

fn next_verb<'t>(clause: &mut Clause, mut tokens: &'t [Token]) -> Verb<'t> {
    let mut verb = Verb { word: None, copula: None, only: false, rest: tokens };
    while let [token, rest @ ..] = tokens {
        let is_auxiliary = token.has(Tags::AUXILIARY)
            && rest.first().is_some_and(|next| next.has(Tags::NEGATION | Tags::BE) && !next.is("no"));
        let inserted = rest
            .iter()
            .position(|token| token.kind == TokenKind::Comma)
            .filter(|_| token.kind == TokenKind::Comma);
        if let Some(end) = inserted {
            clause.conditions.extend(condition::read(&rest[..end], clause.negated));
            tokens = &rest[end + 1..];
            continue;
        } else if token.has(Tags::NEGATION) {
            clause.negate(token.span);
        } else if token.has(Tags::BE)
            && (!token.lower.starts_with("get") || rest.first().is_some_and(Token::is_participle))
        {
            verb.copula = Some(token);
        } else if token.is_adverb() {
            verb.only |= token.has(Tags::ONLY);
            clause.attributes.extend(token.is_content().then_some(token.span));
        } else if !(is_auxiliary
            || token.has(Tags::CONJUNCTION)
            || matches!(token.kind, TokenKind::Colon | TokenKind::Comma | TokenKind::Symbol))
        {
            let is_verb = match verb.copula {
                Some(_) => {
                    token.is_participle()
                        || token.is_gerund()
                        || (token.has(Tags::ALLOWING | Tags::BLOCKING)
                            && rest.first().is_some_and(|next| next.has(Tags::PREPOSITION)))
                }
                None => token.is_content() || token.has(Tags::AUXILIARY | Tags::BE) || token.is("like"),
            };
            verb.word = is_verb.then_some(token);
            verb.rest = if is_verb { rest } else { tokens };
            return verb;
        }
        tokens = rest;
    }
    Verb { rest: tokens, ..verb }
}

/// If the verb is a wrapper such as "allow", adds its actor and modality to the clause, and returns the tokens from the
/// inner verb on.
fn skip_wrapper<'t>(clause: &mut Clause, verb: &Verb<'t>) -> Option<&'t [Token]> {
    let word = verb.word?;
    let near =
        verb.rest.iter().take(WRAPPER_REACH).take_while(|token| !token.has(Tags::SUBORDINATOR)).count();
    let links = |at: &usize| {
        let next = verb.rest[at + 1..].iter().find(|token| !token.is_adverb());
        let link = &verb.rest[*at];
        let is_infinitive = next.is_none_or(|next| {
            next.is_bare_verb()
                || next.has(Tags::BE | Tags::AUXILIARY)
                || (!word.has(Tags::BLOCKING)
                    && next.kind == TokenKind::Word
                    && next.is_content()
                    && !next.has_s())
        });
        (link.is("to") && is_infinitive)
            || ((link.is("from") || link.is("of") || link.is("for")) && next.is_some_and(Token::is_gerund))
    };
    if word.stem == Stem::of("let") {
        let at =
            (1..near).find(|&at| verb.rest[at].is_bare_verb() && !verb.rest[at - 1].has(Tags::DETERMINER))?;
        (clause.actor, clause.is_ability) = (phrase::span(&verb.rest[..at]), true);
        return Some(&verb.rest[at..]);
    }
    let link = (0..near).find(links)?;
    let between = &verb.rest[..link];
    let means = between.iter().position(|token| token.has(Tags::MEANS));
    let beneficiary =
        |tokens: &'t [Token]| tokens.iter().position(|token| token.is("for")).map(|at| &tokens[at + 1..]);
    let is_direct = verb.copula.is_none() || between.first().is_none_or(|token| token.is("for"));
    let actor = match means {
        Some(at)
            if word.has(Tags::LIGHT)
                && !word.has(Tags::ALLOWING)
                && (at + 1 == link || between[at + 1].is("for")) =>
        {
            clause.is_ability = true;
            let receiver = between[..at]
                .iter()
                .rposition(|token| token.is("with") || token.is("the"))
                .map(|end| &between[..end]);
            beneficiary(between).or(receiver)
        }
        _ if is_direct && word.has(Tags::ALLOWING | Tags::REQUIRING | Tags::WISHING) => {
            clause.is_ability |= !word.has(Tags::REQUIRING);
            beneficiary(&between[..link.min(1)]).map(|_| &between[1..]).or(Some(between))
        }
        _ if is_direct
            && word.has(Tags::BLOCKING)
            && (verb.rest[link].is("from") || verb.copula.is_some() || link == 0) =>
        {
            clause.negate(word.span);
            beneficiary(between).or(Some(between))
        }
        _ => return None,
    };
    if let Some(tokens) = actor
        && let Some(span) = phrase::span(tokens)
    {
        clause.actor = Some(span);
        if verb.only || tokens[0].has(Tags::ONLY) {
            clause.only = Some(Only::Actor(span));
        }
    }
    Some(&verb.rest[link + 1..])
}

fn conditions_start(tokens: &[Token]) -> usize {
    // "Stay where it is" names a place.
    let is_place = |at: usize| {
        tokens[at].is("where") && tokens.get(at + 1).is_some_and(|next| next.has(Tags::PRONOUN)) && at == 0
    };
    let at = (0..tokens.len())
        .find(|&at| tokens[at].has(Tags::SUBORDINATOR) && !is_place(at))
        .unwrap_or(tokens.len());
    at - usize::from(at < tokens.len() && tokens[..at].last().is_some_and(|token| token.has(Tags::ONLY)))
}

/// Makes one clause for each verb. A verb with no complement shares that of the next: "lock and seal the hatch".
fn split_coordinated(shared: &Clause, first: Verb<'_>) -> Vec<Clause> {
    let mut parts = vec![(shared.clone(), first, false)];
    while let Some((_, last, _)) = parts.last_mut()
        && let Some(at) = next_action(last)
    {
        let (rest, tail) = last.rest.split_at(at);
        last.rest = rest;
        let copula = last.copula;
        let mut clause = shared.clone();
        let skipped = tail.iter().take_while(|token| phrase::is_separator(token)).count();
        let mut verb = next_verb(&mut clause, &tail[skipped..]);
        verb.copula = verb.copula.or(copula.filter(|_| verb.word.is_some_and(|word| !word.is_bare_verb())));
        let is_later = tail[..tail.len() - verb.rest.len()]
            .iter()
            .chain(tail.last())
            .any(|token| token.has(Tags::LATER));
        parts.push((clause, verb, is_later));
    }
    for at in (1..parts.len()).rev() {
        if parts[at - 1].1.rest.is_empty() {
            parts[at - 1].1.rest = parts[at].1.rest;
        }
    }
    let mut clauses = Vec::<Clause>::new();
    for (mut clause, verb, is_later) in parts {
        clause.previous_action =
            clauses.last().filter(|_| is_later).and_then(Clause::action_span).or(clause.previous_action);
        set_action(&mut clause, &verb);
        clauses.push(clause);
    }
    clauses
}

/// The index of the "and" or comma that introduces another verb.
fn next_action(verb: &Verb<'_>) -> Option<usize> {
    let tokens = verb.rest;
    let embeds = |at: &usize| {
        tokens[*at].has(Tags::RELATIVE)
            || (tokens[*at].is("to")
                && tokens.get(at + 1).is_some_and(|next| next.has(Tags::VERB) && next.is_bare_verb()))
    };
    let end = (0..tokens.len()).find(embeds).unwrap_or(tokens.len());
    (0..end).filter(|&at| phrase::is_separator(&tokens[at]) && tokens[at].kind != TokenKind::Colon).find(
        |&at| {
            let mut words = tokens[at..]
                .iter()
                .skip_while(|token| phrase::is_separator(token) || token.is_adverb() || token.is("not"));
            let (Some(word), next) = (words.next(), words.next()) else { return false };
            let takes_object = next.is_some_and(|next| next.has(Tags::DETERMINER | Tags::PRONOUN));
            let is_passive =
                verb.copula.is_some() && word.is_participle() && !next.is_some_and(Token::is_content);
            let is_unlisted = takes_object
                && word.kind == TokenKind::Word
                && word.is_content()
                && !(word.has_s() || word.is_gerund() || word.is_participle());
            is_passive
                || is_unlisted
                || word.is("be")
                || (word.is_bare_verb() && ((word.has(Tags::VERB) && next.is_some()) || at == 0))
        },
    )
}

fn set_action(clause: &mut Clause, verb: &Verb<'_>) {
    let is_passive = verb.copula.is_some() && !verb.word.is_some_and(Token::is_gerund);
    if is_passive || verb.word.is_none() {
        clause.objects.extend(clause.actor.take());
        if let Some(Only::Actor(subject)) = clause.only {
            clause.only = Some(Only::Value(subject));
        }
    }
    clause.action = verb.word.or(verb.copula).map(|word| word.span);
    clause.assigns = verb.word.is_none_or(|word| word.has(Tags::ASSIGNING));
    // The ability to stop something does not forbid it.
    if let Some(word) = verb.word.filter(|word| word.has(Tags::BLOCKING) && !clause.is_ability) {
        clause.negate(word.span);
    }
    clause.is_ability |= verb.word.is_some_and(|word| word.has(Tags::ALLOWING));
    let only = verb.only
        || (verb.word.is_some_and(|word| word.has(Tags::RESTRICTING))
            && !verb.rest.iter().any(Token::is_quantity));
    complement::read(clause, verb.rest, is_passive, only);
}
