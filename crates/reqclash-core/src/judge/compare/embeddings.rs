//! Embeddings of whole statements and of single words.

use itertools::Itertools;

use crate::retrieve::Vectors;
use crate::spec::TermStatistics;

/// The vectors that the judge uses for one specification.
#[derive(Debug)]
pub(in crate::judge) struct Embeddings<'v> {
    pub statements: &'v Vectors,
    /// A row for each word, indexed by its number in the term statistics.
    pub words: Vectors,
}

impl<'v> Embeddings<'v> {
    /// Adds words to the vectors of whole `statements`, with `embed`.
    pub(in crate::judge) fn new<E>(
        statistics: &TermStatistics<'_>,
        statements: &'v Vectors,
        embed: impl FnOnce(&[&str]) -> Result<Vectors, E>,
    ) -> Result<Self, E> {
        let words = statistics.words().iter().map(|word| word.as_str()).collect_vec();
        Ok(Self { statements, words: embed(&words)? })
    }
}
