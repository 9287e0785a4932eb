//! Turns tokens into clauses. This file finds sentences, lists and independent clauses, and carries subjects and
//! conditions from one to the next. `subject` reads what precedes a main verb, and `predicate` what follows it.

mod complement;
mod condition;
mod phrase;
mod predicate;
mod subject;

pub(crate) use subject::main_verb;

use super::tokens::{Token, TokenKind};
use super::{Clause, Condition, Modality, Trigger};
use crate::lexicon::Tags;

pub(super) fn clauses(tokens: &[Token]) -> Vec<Clause> {
    let tokens = without_brackets(tokens);
    let mut clauses = Vec::new();
    let mut rest = tokens.as_slice();
    while !rest.is_empty() {
        let (lead_in, items) = take_sentence(&mut rest);
        read_list(lead_in, &items, &mut clauses);
    }
    clauses
}

/// Drops what stands in brackets, except for its quantities.
fn without_brackets(tokens: &[Token]) -> Vec<Token> {
    let (mut kept, mut opened) = (Vec::<Token>::with_capacity(tokens.len()), Vec::new());
    for token in tokens {
        match token.kind {
            TokenKind::OpenBracket => opened.push(kept.len()),
            TokenKind::CloseBracket => {
                let bracketed = kept.split_off(opened.pop().unwrap_or(kept.len()));
                kept.extend(bracketed.into_iter().filter(Token::is_quantity));
            }
            _ => kept.push(token.clone()),
        }
    }
    kept
}

/// Takes one sentence off `rest`, with the items of the list that it introduces.
fn take_sentence<'t>(rest: &mut &'t [Token]) -> (&'t [Token], Vec<&'t [Token]>) {
    let find = |tokens: &[Token], kind| tokens.iter().position(|token| token.kind == kind);
    let end = rest
        .iter()
        .position(|token| matches!(token.kind, TokenKind::SentenceEnd | TokenKind::Bullet))
        .unwrap_or(rest.len());
    let (lead_in, mut tail) = rest.split_at(end);
    tail = &tail[usize::from(find(tail, TokenKind::SentenceEnd) == Some(0))..];
    let mut items = Vec::new();
    while let [Token { kind: TokenKind::Bullet, .. }, item @ ..] = tail {
        let end = find(item, TokenKind::Bullet).or(find(item, TokenKind::SentenceEnd)).unwrap_or(item.len());
        items.push(&item[..end]);
        tail = &item[end..];
    }
    *rest = tail;
    (lead_in, items)
}

/// The items of a list are sentences, verbs, conditions or objects, as the lead-in decides.
fn read_list(lead_in: &[Token], items: &[&[Token]], clauses: &mut Vec<Clause>) {
    let has_modal =
        |tokens: &[Token]| tokens.iter().any(|token| token.has(Tags::REQUIRED | Tags::RECOMMENDED));
    let last_word = lead_in.iter().rfind(|token| token.kind != TokenKind::Colon);
    if items.is_empty() {
        return read_sentence(lead_in, clauses);
    }
    if (!has_modal(lead_in) && items.iter().any(|item| has_modal(item)))
        || last_word.is_none_or(|word| word.has(Tags::MODAL) || word.is("to") || word.is("not"))
    {
        let is_condition =
            has_modal(lead_in) || lead_in.first().is_some_and(|token| token.has(Tags::SUBORDINATOR));
        let lead_in = if is_condition { lead_in } else { &[] };
        return items.iter().for_each(|item| read_sentence(&[lead_in, item].concat(), clauses));
    }
    let start = clauses.len();
    read_sentence(lead_in, clauses);
    let tail = lead_in
        .iter()
        .rposition(|token| token.has(Tags::MODAL | Tags::SUBORDINATOR))
        .map(|at| &lead_in[at..]);
    let spans = items.iter().filter_map(|item| phrase::span(item));
    match tail.filter(|tail| tail[0].has(Tags::SUBORDINATOR)) {
        Some(tail) => {
            let offers_choice = |token: &Token| {
                token.has(Tags::OR) || ["any", "one", "either"].iter().any(|word| token.is(word))
            };
            let negated = tail.iter().any(|token| token.has(Tags::NEGATION | Tags::UNLESS));
            let is_alternative =
                !negated && tail.iter().chain(items.iter().filter_map(|item| item.last())).any(offers_choice);
            let listed = items.iter().flat_map(|item| condition::read(item, false));
            let listed: Vec<_> = listed
                .map(|it| Condition {
                    trigger: Trigger::Event,
                    negated: it.negated != negated,
                    is_alternative,
                    ..it
                })
                .collect();
            clauses[start..].iter_mut().for_each(|clause| clause.conditions.extend(listed.iter().cloned()));
        }
        None => {
            clauses[start..].last_mut().into_iter().for_each(|clause| clause.objects.extend(spans.clone()))
        }
    }
}

fn read_sentence(mut tokens: &[Token], clauses: &mut Vec<Clause>) {
    while phrase::span(tokens).is_some() {
        let Some(main_verb) = subject::main_verb(tokens) else {
            // A fragment, such as a heading or a definition, still names things.
            return clauses.push(predicate::fragment(tokens));
        };
        let end = next_independent(tokens, main_verb);
        let mut clause = subject::read(&tokens[..main_verb]);
        if let Some(previous) = clauses.last() {
            inherit(&mut clause, previous, &tokens[..end], main_verb);
        }
        let modal = Some(&tokens[main_verb]).filter(|token| token.has(Tags::MODAL));
        clause.modal = modal.map(|modal| modal.span);
        clause.is_ability = modal.is_some_and(|modal| modal.has(Tags::ABLE | Tags::OPTIONAL));
        clause.modality = match modal {
            Some(modal) if modal.has(Tags::RECOMMENDED) => Modality::Recommended,
            Some(modal) if modal.has(Tags::OPTIONAL) => Modality::Optional,
            _ => Modality::Required,
        };
        clauses.extend(predicate::read(clause, &tokens[main_verb + usize::from(modal.is_some())..end]));
        tokens = &tokens[end..];
    }
}

/// Where the next clause with a modal of its own starts: at the "and" of "and the pump shall stop".
fn next_independent(tokens: &[Token], main_verb: usize) -> usize {
    let start_of = |modal: usize| {
        let before = &tokens[main_verb + 1..modal];
        let mark = before.iter().rposition(|token| {
            phrase::is_separator(token)
                || token.has(Tags::RELATIVE | Tags::SUBORDINATOR | Tags::MODAL)
                || token.is("otherwise")
        })?;
        // In ", and if it fails, the pump shall", the condition belongs to what follows.
        let opens_condition = |pair: &[Token]| {
            ((pair[0].has(Tags::AND) || pair[0].is("otherwise")) && pair[1].has(Tags::SUBORDINATOR))
                || pair[1].is("otherwise")
        };
        let start = before.windows(2).position(opens_condition).filter(|&at| at < mark).unwrap_or(mark);
        (phrase::is_separator(&before[mark]) || before[mark].is("otherwise")).then_some(main_verb + 1 + start)
    };
    (main_verb + 2..tokens.len())
        .filter(|&at| tokens[at].has(Tags::MODAL))
        .find_map(start_of)
        .unwrap_or(tokens.len())
}

/// A clause with no subject or condition of its own has those of the one before. "Otherwise" reverses them.
fn inherit(clause: &mut Clause, previous: &Clause, tokens: &[Token], main_verb: usize) {
    if clause.actor.is_none() && clause.negations.is_empty() {
        clause.actor = previous.actor.or(previous.objects.first().copied());
    }
    let says_later =
        |token: &Token| token.has(Tags::LATER) && (clause.conditions.is_empty() || !token.is("then"));
    clause.previous_action = previous.action_span().filter(|_| tokens.iter().any(says_later));
    let inherited =
        previous.conditions.iter().filter(|condition| condition.narrows() && !condition.only).cloned();
    if tokens[..main_verb].iter().any(|token| token.is("otherwise") || token.is("else")) {
        let is_several = inherited.clone().count() > 1;
        clause.conditions.extend(inherited.map(|it| Condition {
            negated: !it.negated,
            is_alternative: is_several && !it.is_alternative,
            ..it
        }));
    } else if clause.conditions.is_empty() && !tokens.iter().any(|token| token.has(Tags::SUBORDINATOR)) {
        clause.conditions.extend(inherited);
    }
}
