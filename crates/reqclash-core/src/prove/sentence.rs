//! A binding sentence as the provers read it: its tokens, cut into situation, subject and demand.

use std::ops::Range;

use itertools::Itertools;

use crate::frame::{Frame, Quantity, Span, Term, Token, TokenKind, main_verb, span_of};
use crate::lexicon::{Cue, Tags};
use crate::spec::{Specification, StatementId};

/// A sentence with more tokens is a list or a table, and no simple fact.
const MAX_TOKENS: usize = 80;

/// In "At night, the fan shall stop if a door opens", the front ends at "the", the verb is "shall", and the tail
/// starts at "if". Brackets and purposes ("so that", "because") are left out.
pub(crate) struct Sentence<'s> {
    pub statement: StatementId,
    pub text: &'s str,
    pub frame: &'s Frame,
    pub tokens: Vec<Token>,
    front_end: usize,
    /// The modal, or else the finite verb.
    pub verb: usize,
    tail_start: usize,
}

impl<'s> Sentence<'s> {
    /// The sentences of every statement, in order. What is only recommended or allowed proves nothing.
    pub(crate) fn all(specification: &'s Specification) -> Vec<Self> {
        let of_statement = |statement| {
            let (mut tokens, mut depth) = (specification.tokens(statement), 0_usize);
            tokens.retain(|token| {
                depth += usize::from(token.kind == TokenKind::OpenBracket);
                let is_outside = depth == 0;
                depth = depth.saturating_sub(usize::from(token.kind == TokenKind::CloseBracket));
                is_outside
            });
            let sentences = tokens.split(|it| matches!(it.kind, TokenKind::SentenceEnd | TokenKind::Bullet));
            sentences.filter_map(|tokens| Self::new(specification, statement, tokens)).collect_vec()
        };
        specification.map(of_statement).0.into_iter().flatten().collect()
    }

    fn new(specification: &'s Specification, statement: StatementId, tokens: &[Token]) -> Option<Self> {
        let verb = main_verb(tokens).filter(|_| tokens.len() <= MAX_TOKENS)?;
        let is_limit = || tokens.get(verb + 1).is_some_and(|next| next.has(Tags::NEGATION));
        if tokens[verb].has(Tags::RECOMMENDED) || (tokens[verb].has(Tags::OPTIONAL) && !is_limit()) {
            return None;
        }
        let is_purpose = |&at: &usize| {
            tokens[at].has(Tags::PURPOSE)
                || (tokens[at].is("since") && tokens[at - 1].kind == TokenKind::Comma)
        };
        let tokens = &tokens[..(verb + 1..tokens.len()).find(is_purpose).unwrap_or(tokens.len())];
        let opens_tail = |&at: &usize| tokens[at].has(Tags::SUBORDINATOR) || tokens[at].is("throughout");
        Some(Self {
            statement,
            text: specification.text(statement),
            frame: specification.frame(statement),
            front_end: front_end(&tokens[..verb]),
            verb,
            tail_start: (verb + 1..tokens.len()).find(opens_tail).unwrap_or(tokens.len()),
            tokens: tokens.to_vec(),
        })
    }

    pub(crate) fn whole(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub(crate) fn front(&self) -> Range<usize> {
        0..self.front_end
    }

    pub(crate) fn subject(&self) -> Range<usize> {
        self.front_end..self.verb
    }

    /// The subject, and what is demanded of it.
    pub(crate) fn main(&self) -> Range<usize> {
        self.front_end..self.tail_start
    }

    pub(crate) fn tail(&self) -> Range<usize> {
        self.tail_start..self.tokens.len()
    }

    /// The first token in the range that passes a test.
    pub(crate) fn find(&self, mut range: Range<usize>, test: impl Fn(&Token) -> bool) -> Option<usize> {
        range.find(|&at| test(&self.tokens[at]))
    }

    pub(crate) fn has_cue(&self, range: Range<usize>, cue: Cue) -> bool {
        self.tokens[range].iter().any(|token| token.says(cue))
    }

    /// Where the range would end if it stopped at its first comma.
    pub(crate) fn up_to_comma(&self, range: Range<usize>) -> Range<usize> {
        range.start..self.find(range.clone(), |it| it.kind == TokenKind::Comma).unwrap_or(range.end)
    }

    /// The content words among some tokens.
    pub(crate) fn terms(&self, tokens: impl IntoIterator<Item = usize>) -> impl Iterator<Item = &'s Term> {
        let spans = tokens.into_iter().map(|at| self.tokens[at].span).dedup();
        spans.flat_map(|span| self.frame.terms_in(span))
    }

    /// The span of a range, without any marks at its ends.
    pub(crate) fn span(&self, range: Range<usize>) -> Option<Span> {
        let tokens = &self.tokens[range];
        let is_word = |it: &Token| !matches!(it.kind, TokenKind::Comma | TokenKind::Colon);
        span_of(&tokens[tokens.iter().position(is_word)?..=tokens.iter().rposition(is_word)?])
    }

    pub(crate) fn quote(&self, range: Range<usize>) -> String {
        self.span(range).map(|span| span.quote(self.text)).unwrap_or_default()
    }

    /// The words of some tokens, with an ellipsis where others are left out.
    pub(crate) fn quote_some(&self, tokens: impl IntoIterator<Item = usize>) -> String {
        joined(tokens).map(|run| self.quote(run)).filter(|it| !it.is_empty()).join(" … ")
    }

    /// The quantity that a token stands for, with any "not" of its clause applied.
    pub(crate) fn quantity(&self, at: usize) -> Option<&'s Quantity> {
        let token = Some(&self.tokens[at]).filter(|it| it.is_quantity())?;
        let of_clauses = self.frame.clauses.iter().flat_map(|clause| &clause.quantities);
        of_clauses.chain(&self.frame.quantities).find(|it| it.span == token.span)
    }

    /// Each quantity in the range, with the index of its token.
    pub(crate) fn quantities(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (usize, &'s Quantity)> + Clone {
        range.filter_map(|at| Some((at, self.quantity(at)?)))
    }

    /// The runs of content words in the range: "the main pump and its fan" has two.
    pub(crate) fn runs(&self, range: Range<usize>) -> Vec<Range<usize>> {
        joined(range.filter(|&at| self.tokens[at].is_content())).collect()
    }
}

/// Joins consecutive indices into ranges.
pub(super) fn joined(indices: impl IntoIterator<Item = usize>) -> impl Iterator<Item = Range<usize>> {
    let single = indices.into_iter().map(|at| at..at + 1);
    single.coalesce(|a, b| if a.end == b.start { Ok(a.start..b.end) } else { Err((a, b)) })
}

/// Where the subject starts among the tokens before the verb: after a comma, or else at its determiner.
fn front_end(tokens: &[Token]) -> usize {
    let is_link = |it: &Token| it.has(Tags::PREPOSITION | Tags::SUBORDINATOR | Tags::CONJUNCTION);
    let opens_front = |it: &Token| {
        is_link(it)
            || it.is_adverb()
            || it.kind == TokenKind::Quantity { is_deadline: true }
            || it.is("even")
            || it.is("following")
    };
    let has_front = tokens.first().is_some_and(opens_front);
    let commas = tokens.iter().positions(|it| it.kind == TokenKind::Comma).collect_vec();
    let after_comma = match commas[..] {
        // The subject is followed by an aside between commas.
        [first, .., last] if last + 1 == tokens.len() => has_front.then_some(first + 1),
        [.., last] if has_front || commas.len() == 1 && tokens[0].is_gerund() => Some(last + 1),
        _ => None,
    };
    let opens_subject = |&at: &usize| {
        tokens[at].has(Tags::DETERMINER | Tags::PRONOUN)
            && !is_link(&tokens[at - 1])
            && !tokens[at - 1].has(Tags::DETERMINER)
    };
    let names_time = tokens.first().is_some_and(|it| it.has(Tags::ALL));
    after_comma
        .or_else(|| (1..tokens.len()).find(opens_subject).filter(|_| has_front || names_time))
        .unwrap_or(0)
}
