//! Collects queries into batches. A search asks about one statement at a time, but a server should get many at once. So
//! a query that has no result yet is recorded as pending, and returns no neighbours in this round.

use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::retrieve::{Graph, Neighbour, NeighbourSearch};
use crate::spec::StatementId;

pub(super) struct BatchedSearch<'r, R> {
    embedded: &'r R,
    /// The results so far, by `k` and statement.
    known: FxHashMap<(usize, StatementId), Vec<Neighbour>>,
    pending: Mutex<Vec<(usize, StatementId)>>,
}

impl<'r, R> BatchedSearch<'r, R> {
    pub(super) fn new(embedded: &'r R) -> Self {
        Self { embedded, known: FxHashMap::default(), pending: Mutex::default() }
    }

    pub(super) fn has_pending(&self) -> bool {
        !self.pending.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    /// Gets the results of the pending queries from `ask`, which is given the statements and `k`.
    pub(super) fn complete(
        &mut self,
        mut ask: impl FnMut(&R, &[StatementId], usize) -> Result<Vec<Vec<Neighbour>>, Error>,
    ) -> Result<(), Error> {
        let pending = self.pending.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (k, statements) in pending.drain(..).sorted_unstable().dedup().into_group_map() {
            let answers = ask(self.embedded, &statements, k)?;
            self.known.extend(statements.into_iter().map(|of| (k, of)).zip_eq(answers));
        }
        Ok(())
    }
}

impl<R: NeighbourSearch> NeighbourSearch for BatchedSearch<'_, R> {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        self.known.get(&(k, of)).cloned().unwrap_or_else(|| {
            self.pending.lock().unwrap_or_else(PoisonError::into_inner).push((k, of));
            Vec::new()
        })
    }

    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        self.embedded.closeness(a, b)
    }
}

/// A search over several hops, built from the results for one hop.
pub(super) struct MultiHopSearch<'a>(pub &'a BatchedSearch<'a, Graph>);

impl NeighbourSearch for MultiHopSearch<'_> {
    fn neighbours(&self, of: StatementId, k: usize) -> Vec<Neighbour> {
        self.0.embedded.multi_hop(of, k, |from| self.0.neighbours(from, k))
    }

    fn closeness(&self, a: StatementId, b: StatementId) -> f32 {
        self.0.closeness(a, b)
    }
}
