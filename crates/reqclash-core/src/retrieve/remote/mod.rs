//! Retrieval on servers: what is kept there, and how their answers become a [`NeighbourSearch`].
//!
//! A server only has to be a [`Store`]. It proposes neighbours, and their order is settled here, in the
//! arithmetic of the embedded retrievers, so that rounding breaks no tie in another way.

mod backend;
mod batched;
mod records;
mod sync;

pub use backend::{Digest, Entry, GraphStore, Link, Point, Record, Search, Store, VectorStore};
use batched::{BatchedSearch, MultiHopSearch};
use rayon::prelude::*;
use records::{Corpus, View};
use sync::Mirror;

use super::hybrid::{Indexes, combined};
use super::{NeighbourSearch, Vectors};
use crate::Error;
use crate::cost::{Ledger, ServerLocation, Stage};
use crate::spec::{RequirementId, Specification, StatementId};

/// The servers of one specification. A half that has none stays embedded.
pub struct Stores {
    graph: Option<Mirror<GraphStore>>,
    vector: Option<Mirror<VectorStore>>,
    location: ServerLocation,
    is_question: bool,
    draft: Option<RequirementId>,
    corpus: Option<Corpus>,
    view: View,
}

impl Stores {
    /// Changes nothing on the servers yet.
    pub fn new(
        graph: Option<Box<GraphStore>>,
        vector: Option<Box<VectorStore>>,
        location: ServerLocation,
    ) -> Self {
        let (graph, vector) = (graph.map(Mirror::new), vector.map(Mirror::new));
        Self { graph, vector, location, is_question: false, draft: None, corpus: None, view: View::default() }
    }

    /// For a question about a part of the specification, which removes nothing. A `draft` is a requirement
    /// that takes part in searches, and is never stored.
    #[must_use]
    pub fn for_question(self, draft: Option<RequirementId>) -> Self {
        Self { is_question: true, draft, ..self }
    }

    /// Where the servers run.
    pub fn location(&self) -> ServerLocation {
        self.location
    }

    /// That a sync has removed something, if it has.
    pub fn notice(&self) -> Option<String> {
        let counts = [self.graph.as_ref().map(Mirror::removed), self.vector.as_ref().map(Mirror::removed)];
        let most = counts.into_iter().flatten().max().filter(|&count| count > 0)?;
        let plural = if most == 1 { "" } else { "s" };
        Some(format!(
            "removed {most} requirement{plural} from the namespace, as reworded or no longer in the files"
        ))
    }

    /// Empties the namespace, so that the next sync costs what a first one does.
    pub fn clear(&mut self, ledger: &mut Ledger) -> Result<(), Error> {
        self.graph.iter_mut().try_for_each(|mirror| mirror.retain(|_| false, ledger))?;
        self.vector.iter_mut().try_for_each(|mirror| mirror.retain(|_| false, ledger))
    }

    /// Writes the selected statements, and removes those that no requirement makes, selected or not.
    pub fn sync(
        &mut self,
        specification: &Specification,
        vectors: Option<&Vectors>,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        ledger.enter_stores(self.location);
        let corpus = self.corpus.get_or_insert_with(|| Corpus::new(specification, self.draft));
        self.view = corpus.view(specification);
        let keeps = |key| self.is_question || corpus.has(key);
        if let Some(mirror) = &mut self.graph {
            mirror.retain(keeps, ledger)?;
            mirror.write(self.view.stored().map(|(_, key)| corpus.record(key)), ledger)?;
        }
        if let Some((mirror, vectors)) = self.vector.as_mut().zip(vectors) {
            mirror.retain(keeps, ledger)?;
            mirror.write(
                self.view.stored().map(|(at, key)| corpus.point(key, vectors.row(at.index()))),
                ledger,
            )?;
        }
        Ok(())
    }

    /// What `search` makes of the statements of the last sync. It is called again after each round of
    /// questions to the servers, until it has asked nothing new.
    pub fn search<T>(
        &mut self,
        indexes: Indexes<'_>,
        ledger: &mut Ledger,
        search: impl Fn(&dyn NeighbourSearch) -> T,
    ) -> Result<Option<T>, Error> {
        let view = &self.view;
        let mut by_graph = indexes.graph.map(BatchedSearch::new);
        let mut by_vectors = indexes.vectors.map(BatchedSearch::new);
        loop {
            ledger.enter(Stage::Retrieve);
            let multi_hop = by_graph.as_ref().map(MultiHopSearch);
            let graph = match self.graph {
                Some(_) => multi_hop.as_ref().map(|it| it as &dyn NeighbourSearch),
                None => by_graph.as_ref().map(|it| it as &dyn NeighbourSearch),
            };
            let outcome = combined(graph, by_vectors.as_ref().map(|it| it as _), &search);
            if !by_graph.iter().any(BatchedSearch::has_pending)
                && !by_vectors.iter().any(BatchedSearch::has_pending)
            {
                return Ok(outcome);
            }
            by_graph.iter_mut().try_for_each(|answers| {
                answers.complete(|graph, of, k| match &mut self.graph {
                    Some(mirror) => {
                        let proposed = mirror.search(view, of, k, |at| graph.walk(at, k), ledger)?;
                        Ok(each(of, |nth, at| graph.settle(at, &proposed[nth], k)))
                    }
                    None => Ok(graph.neighbours_of_each(of, k)),
                })
            })?;
            by_vectors.iter_mut().try_for_each(|answers| {
                answers.complete(|vectors, of, k| match &mut self.vector {
                    Some(mirror) => {
                        let proposed =
                            mirror.search(view, of, k, |at| vectors.row(at.index()).to_vec(), ledger)?;
                        Ok(each(of, |nth, at| vectors.settle(at, &proposed[nth], k)))
                    }
                    None => Ok(vectors.neighbours_of_each(of, k)),
                })
            })?;
        }
    }
}

fn each<T: Send>(statements: &[StatementId], work: impl Fn(usize, StatementId) -> T + Sync) -> Vec<T> {
    statements.par_iter().enumerate().map(|(nth, &at)| work(nth, at)).collect()
}
