//! Embeddings of whole statements, of their effects and their conditions, and of single words.

use itertools::Itertools;

use crate::frame::Span;
use crate::retrieve::Vectors;
use crate::spec::{Specification, StatementId, TermStatistics};

/// The vectors that the judge uses for one specification.
#[derive(Debug)]
pub(in crate::judge) struct Embeddings<'v> {
    pub statements: &'v Vectors,
    /// A row for each statement, without its conditions.
    pub effects: Vectors,
    /// A row for each statement's conditions.
    pub situations: Vectors,
    /// A row for each word, indexed by its number in the term statistics.
    pub words: Vectors,
}

impl<'v> Embeddings<'v> {
    /// Adds phrases and words to the vectors of whole `statements`, with `embed`.
    pub(in crate::judge) fn new<E>(
        statistics: &TermStatistics<'_>,
        statements: &'v Vectors,
        mut embed: impl FnMut(&[&str]) -> Result<Vectors, E>,
    ) -> Result<Self, E> {
        let specification = statistics.specification;
        let (effects, situations): (Vec<_>, Vec<_>) =
            specification.ids().map(|at| effect_and_conditions(specification, at)).unzip();
        Ok(Self {
            statements,
            effects: embed(&effects.iter().map(String::as_str).collect_vec())?,
            situations: embed(&situations.iter().map(String::as_str).collect_vec())?,
            words: embed(&statistics.words().iter().map(|word| word.as_str()).collect_vec())?,
        })
    }
}

/// The text without its conditions, and the conditions.
fn effect_and_conditions(specification: &Specification, statement: StatementId) -> (String, String) {
    let text = specification.text(statement);
    let conditions = specification.frame(statement).clauses.iter().flat_map(|clause| &clause.conditions);
    let conditions = Span::merge(conditions.filter(|it| it.narrows()).map(|it| it.span).collect(), text);
    let effect = Span::new(0, text.len()).without(&conditions, text);
    (effect, conditions.iter().map(|span| span.of(text)).join(", "))
}
