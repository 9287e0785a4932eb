//! Embeddings of whole statements, of their two halves, and of single words.

use itertools::Itertools;

use super::Vocabulary;
use crate::retrieve::Vectors;
use crate::{Span, Specification};

/// What the embedding model makes of a specification.
#[derive(Debug)]
pub struct Meanings<'v> {
    pub(super) statements: &'v Vectors,
    /// Of each statement without its conditions.
    pub(super) effects: Vectors,
    /// Of each statement's conditions.
    pub(super) situations: Vectors,
    /// By the vocabulary's numbers.
    pub(super) words: Vectors,
}

impl<'v> Meanings<'v> {
    /// Adds phrases and words to the vectors of whole `statements`, with `embed`.
    pub fn new<E>(
        vocabulary: &Vocabulary<'_>,
        statements: &'v Vectors,
        mut embed: impl FnMut(&[&str]) -> Result<Vectors, E>,
    ) -> Result<Self, E> {
        let specification = vocabulary.specification;
        let (effects, situations): (Vec<_>, Vec<_>) =
            (0..specification.statements().len()).map(|at| halves(specification, at)).unzip();
        Ok(Self {
            statements,
            effects: embed(&effects.iter().map(String::as_str).collect_vec())?,
            situations: embed(&situations.iter().map(String::as_str).collect_vec())?,
            words: embed(&vocabulary.words().iter().map(|word| word.as_str()).collect_vec())?,
        })
    }
}

/// The text without its conditions, and the conditions.
fn halves(specification: &Specification, statement: usize) -> (String, String) {
    let text = specification.text(statement);
    let conditions = specification.frame(statement).clauses.iter().flat_map(|clause| &clause.conditions);
    let conditions = Span::merge(conditions.filter(|it| it.narrows()).map(|it| it.span).collect(), text);
    let effect = Span::new(0, text.len()).without(&conditions, text);
    (effect, conditions.iter().map(|span| span.of(text)).join(", "))
}
