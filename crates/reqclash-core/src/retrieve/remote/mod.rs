//! Retrieval on servers: what is kept there, and how their answers become a [`NeighbourSearch`].
//!
//! A server only has to implement [`Store`]. It proposes neighbours, which are scored again here with the arithmetic of
//! the embedded retrievers, so that a server's rounding cannot change their order.

mod backend;
mod batched;
mod records;
mod sync;

pub use backend::{Digest, Entry, GraphStore, Link, Point, Record, Search, Store, VectorStore};
use batched::{BatchedSearch, MultiHopSearch};
use rayon::prelude::*;
use records::{Records, SelectedKeys};
use sync::SyncedStore;

use super::hybrid::{Indexes, combined};
use super::{NeighbourSearch, Vectors};
use crate::Error;
use crate::cost::{Ledger, ServerLocation, Stage};
use crate::spec::{RequirementId, Specification, StatementId};

/// The servers of one specification. The graph or the vectors are searched in this process if they have no server.
pub struct Stores {
    graph: Option<SyncedStore<GraphStore>>,
    vector: Option<SyncedStore<VectorStore>>,
    location: ServerLocation,
    keeps_all: bool,
    draft: Option<RequirementId>,
    records: Option<Records>,
    selected: SelectedKeys,
}

impl Stores {
    /// Changes nothing on the servers yet.
    pub fn new(
        graph: Option<Box<GraphStore>>,
        vector: Option<Box<VectorStore>>,
        location: ServerLocation,
    ) -> Self {
        let (graph, vector) = (graph.map(SyncedStore::new), vector.map(SyncedStore::new));
        Self {
            graph,
            vector,
            location,
            keeps_all: false,
            draft: None,
            records: None,
            selected: SelectedKeys::default(),
        }
    }

    /// Makes a sync remove nothing, for `ask` and `explain`, which may see only a part of the specification. A `draft`
    /// is a requirement that takes part in searches, and is never stored.
    #[must_use]
    pub fn without_removal(self, draft: Option<RequirementId>) -> Self {
        Self { keeps_all: true, draft, ..self }
    }

    /// Where the servers run.
    pub fn location(&self) -> ServerLocation {
        self.location
    }

    /// A notice of how many requirements a sync has removed, if any.
    pub fn notice(&self) -> Option<String> {
        let counts =
            [self.graph.as_ref().map(SyncedStore::removed), self.vector.as_ref().map(SyncedStore::removed)];
        let most = counts.into_iter().flatten().max().filter(|&count| count > 0)?;
        let plural = if most == 1 { "" } else { "s" };
        Some(format!(
            "removed {most} requirement{plural} from the namespace, as reworded or no longer in the files"
        ))
    }

    /// Empties the namespace, so that the next sync costs what a first one does.
    pub fn clear(&mut self, ledger: &mut Ledger) -> Result<(), Error> {
        self.graph.iter_mut().try_for_each(|store| store.retain(|_| false, ledger))?;
        self.vector.iter_mut().try_for_each(|store| store.retain(|_| false, ledger))
    }

    /// Writes the selected statements, and removes the entries that match no requirement, selected or not.
    pub fn sync(
        &mut self,
        specification: &Specification,
        vectors: Option<&Vectors>,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        ledger.enter_stores(self.location);
        let records = self.records.get_or_insert_with(|| Records::new(specification, self.draft));
        self.selected = records.selected_keys(specification);
        let keeps = |key| self.keeps_all || records.has(key);
        if let Some(store) = &mut self.graph {
            store.retain(keeps, ledger)?;
            store.write(self.selected.stored().map(|(_, key)| records.record(key)), ledger)?;
        }
        if let Some((store, vectors)) = self.vector.as_mut().zip(vectors) {
            store.retain(keeps, ledger)?;
            store.write(
                self.selected.stored().map(|(at, key)| records.point(key, vectors.row(at.index()))),
                ledger,
            )?;
        }
        Ok(())
    }

    /// Runs `search` over the statements of the last sync. Its queries are sent to the servers in batches, and it is
    /// run again after each round, until it makes no new query.
    pub fn search<T>(
        &mut self,
        indexes: Indexes<'_>,
        ledger: &mut Ledger,
        search: impl Fn(&dyn NeighbourSearch) -> T,
    ) -> Result<Option<T>, Error> {
        let selected = &self.selected;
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
            by_graph.iter_mut().try_for_each(|batched| {
                batched.complete(|graph, of, k| match &mut self.graph {
                    Some(store) => {
                        let proposed = store.search(selected, of, k, |at| graph.query(at, k), ledger)?;
                        Ok(each(of, |nth, at| graph.rerank(at, &proposed[nth], k)))
                    }
                    None => Ok(graph.neighbours_of_each(of, k)),
                })
            })?;
            by_vectors.iter_mut().try_for_each(|batched| {
                batched.complete(|vectors, of, k| match &mut self.vector {
                    Some(store) => {
                        let proposed =
                            store.search(selected, of, k, |at| vectors.row(at.index()).to_vec(), ledger)?;
                        Ok(each(of, |nth, at| vectors.rerank(at, &proposed[nth], k)))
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
