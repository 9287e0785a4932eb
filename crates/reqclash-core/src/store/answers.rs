//! A retriever is asked about one statement at a time, and a server should be asked about many.
//! So a question that has no answer yet is noted, and gets an empty one for now.

use std::sync::{Mutex, PoisonError};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Error;
use crate::retrieve::{Graph, Neighbour, Retriever};

pub(super) struct Answers<'r, R> {
    embedded: &'r R,
    /// By `k` and statement.
    known: FxHashMap<(usize, usize), Vec<Neighbour>>,
    lacking: Mutex<Vec<(usize, usize)>>,
}

impl<'r, R> Answers<'r, R> {
    pub(super) fn new(embedded: &'r R) -> Self {
        Self { embedded, known: FxHashMap::default(), lacking: Mutex::default() }
    }

    pub(super) fn is_lacking(&self) -> bool {
        !self.lacking.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    /// Has `ask` answer what is lacking, given the statements and `k`.
    pub(super) fn complete(
        &mut self,
        mut ask: impl FnMut(&R, &[usize], usize) -> Result<Vec<Vec<Neighbour>>, Error>,
    ) -> Result<(), Error> {
        let lacking = self.lacking.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (k, statements) in lacking.drain(..).sorted_unstable().dedup().into_group_map() {
            let answers = ask(self.embedded, &statements, k)?;
            self.known.extend(statements.into_iter().map(|of| (k, of)).zip_eq(answers));
        }
        Ok(())
    }
}

impl<R: Retriever> Retriever for Answers<'_, R> {
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour> {
        self.known.get(&(k, of)).cloned().unwrap_or_else(|| {
            self.lacking.lock().unwrap_or_else(PoisonError::into_inner).push((k, of));
            Vec::new()
        })
    }

    fn closeness(&self, a: usize, b: usize) -> f32 {
        self.embedded.closeness(a, b)
    }
}

/// Goes further hops, given answers that go one.
pub(super) struct Spreading<'a>(pub &'a Answers<'a, Graph>);

impl Retriever for Spreading<'_> {
    fn neighbours(&self, of: usize, k: usize) -> Vec<Neighbour> {
        self.0.embedded.spread(of, k, |from| self.0.neighbours(from, k))
    }

    fn closeness(&self, a: usize, b: usize) -> f32 {
        self.0.closeness(a, b)
    }
}
