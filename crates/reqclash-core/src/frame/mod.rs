//! What a requirement says: who must do what, to what, when, and within which limits.
//!
//! There is no tagger or parser model. Requirements are regular: the modal verb marks the main clause, and closed word
//! classes mark the rest. Every part of a frame is a [`Span`] of the text, so a sentence that is misread loses its
//! structure but never its words.
//!
//! `tokens` turns the text into tokens, and `grammar` turns those into clauses. The other files define a frame's parts.

mod clause;
mod clock;
mod grammar;
mod quantity;
mod span;
mod term;
mod tokens;
mod unit;

pub use clause::{Clause, Condition, Heads, Modality, Trigger};
pub(crate) use clause::{Only, Quantifier};
pub(crate) use clock::Hours;
pub(crate) use grammar::main_verb;
pub(crate) use quantity::Overlap;
pub use quantity::{End, Interval, Quantity};
pub use span::Span;
pub(crate) use term::TermKind;
pub use term::{Role, Term};
pub(crate) use tokens::{Aliases, Token, TokenKind, read as read_tokens, span_of};
pub(crate) use unit::WrittenUnit;

use crate::lexicon::{Stem, Tags};

/// The structure of one requirement's text.
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// Every content word, in the order of the text.
    pub terms: Vec<Term>,
    /// Every figure, in the order of the text.
    pub quantities: Vec<Quantity>,
    /// One clause for each thing that is demanded.
    pub clauses: Vec<Clause>,
    /// Every word and figure, grammar included, in a form that ignores inflection, articles and units.
    pub(crate) wording: Vec<Stem>,
    /// The time of day that it names.
    pub(crate) hours: Option<Hours>,
}

impl Frame {
    /// Frames a text on its own, without a specification's abbreviations or glossary.
    pub fn parse(text: &str) -> Self {
        Self::parse_with(text, &Aliases::default())
    }

    pub(crate) fn parse_with(text: &str, aliases: &Aliases) -> Self {
        let (tokens, quantities) = tokens::read(text, aliases);
        let mut clauses = grammar::clauses(&tokens);
        for clause in &mut clauses {
            clause.assign_quantities(&quantities);
        }
        // Spare capacity for clauses would be the largest part of a frame.
        clauses.shrink_to_fit();
        Self {
            terms: term::extract(&tokens, &clauses),
            wording: wording(&tokens, &quantities),
            hours: Hours::of(text),
            quantities,
            clauses,
        }
    }

    /// The terms inside a span.
    pub(crate) fn terms_in(&self, span: Span) -> impl Iterator<Item = &Term> {
        let start = self.terms.partition_point(|term| term.span.bytes().start < span.bytes().start);
        self.terms[start..].iter().take_while(move |term| span.contains(term.span))
    }

    /// Whether a condition says that a command or request arrives, but not which one.
    pub(crate) fn is_unnamed_command(&self, condition: &Condition) -> bool {
        let terms = || self.terms_in(condition.span);
        let is_generic =
            |term: &Term| term.has(Tags::COMMAND_NOUN | Tags::ARRIVAL) || term.kind == TermKind::Placeholder;
        terms().all(is_generic) && terms().any(|term| term.has(Tags::COMMAND_NOUN))
    }
}

/// Computes [`Frame::wording`]. Every mandatory modal counts as "shall".
fn wording(tokens: &[Token], quantities: &[Quantity]) -> Vec<Stem> {
    let mut quantities = quantities.iter();
    let stem = |token: &Token| match token.kind {
        TokenKind::Quantity { .. } => {
            quantities.next().map(|it| Stem::verbatim(&format!("{} {}", it.dimension, it.interval)))
        }
        _ if token.has(Tags::REQUIRED) => Some(Stem::verbatim("shall")),
        _ if ["a", "an", "the"].iter().any(|article| token.is(article)) => None,
        TokenKind::Word | TokenKind::Name | TokenKind::Number(_) | TokenKind::Placeholder => Some(token.stem),
        TokenKind::Symbol if !token.lower.starts_with(['"', '“', '”', '\'', '‘', '’', '-']) => {
            Some(token.stem)
        }
        _ => None,
    };
    tokens.iter().filter_map(stem).collect()
}
