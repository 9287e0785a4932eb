//! Noun phrases among tokens.

use crate::frame::tokens::{Token, TokenKind, span_of};
use crate::frame::{Quantifier, Span};
use crate::lexicon::Tags;

/// The span of the tokens without the marks and conjunctions at either end, if they name anything.
pub(super) fn span(tokens: &[Token]) -> Option<Span> {
    let is_word = |token: &Token| {
        token.is_content()
            || token.is_quantity()
            || (token.has(Tags::FUNCTION - Tags::CONJUNCTION) && !token.is("then"))
    };
    let words = &tokens[tokens.iter().position(is_word)?..=tokens.iter().rposition(is_word)?];
    let names = |token: &Token| token.is_content() || token.is_quantity() || token.is("on") || token.is("up");
    words.iter().any(names).then(|| span_of(words)).flatten()
}

/// The head noun of the phrase that starts the tokens: the last word before any modifier that follows it.
pub(super) fn head(tokens: &[Token]) -> Option<Span> {
    let mut head = None::<&Token>;
    for (at, token) in tokens.iter().enumerate() {
        let next = tokens.get(at + 1);
        let is_verbal = token.is_participle() || (token.is_gerund() && next.is_some()) || token.is_adverb();
        let qualifies = is_verbal && (!next.is_some_and(Token::is_content) || head.is_some_and(Token::has_s));
        match token.kind {
            _ if head.is_some_and(|head| !is_adjective(head))
                && (qualifies || (is_adjective(token) && !next.is_some_and(Token::is_content))) =>
            {
                break;
            }
            TokenKind::Number(_) if head.is_some() => {}
            _ if token.is_content() || token.has(Tags::PRONOUN) => head = Some(token),
            _ if token.is("following") && !next.is_some_and(Token::is_content) => return Some(token.span),
            TokenKind::Symbol if head.is_none() || !matches!(token.lower.as_str(), "/" | "-" | "–" | "—") =>
                {}
            _ if token.has(Tags::CONJUNCTION) && head.is_some_and(is_adjective) => {}
            _ if head.is_none()
                && token.has(Tags::DETERMINER)
                && !next.is_some_and(Token::is_content)
                && !token.is("the")
                && !token.is("a")
                && next.is_none_or(|next| next.is("of")) =>
            {
                return Some(token.span);
            }
            _ if head.is_none()
                && (token.has(Tags::DETERMINER)
                    || token.is_adverb()
                    || token.is_quantity()
                    || token.is("following")) => {}
            _ => break,
        }
    }
    head.map(Token::last_part)
}

fn is_adjective(token: &Token) -> bool {
    const ENDINGS: [&str; 8] = ["able", "ible", "ical", "ive", "ous", "ary", "ient", "ic"];
    let has_ending = token.is("equal")
        || (token.lower.len() > 7 && ENDINGS.iter().any(|ending| token.lower.ends_with(ending)));
    token.kind == TokenKind::Word && (has_ending || token.is_participle())
}

/// Whether the token separates the items of a list.
pub(super) fn is_separator(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Comma | TokenKind::Colon) || token.has(Tags::CONJUNCTION)
}

/// The first word such as "all" or "some".
pub(super) fn quantifier(tokens: &[Token]) -> Option<(Quantifier, Span)> {
    let word = tokens.iter().find(|token| token.has(Tags::ALL | Tags::SOME))?;
    Some((if word.has(Tags::ALL) { Quantifier::All } else { Quantifier::Some }, word.span))
}
