//! Synchronises one store with the files. The budget is checked before each batch of work.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::backend::{Digest, Entry, Search, Store};
use super::records::SelectedKeys;
use crate::Error;
use crate::cost::{Ledger, Stage};
use crate::spec::StatementId;

/// How many entries one request writes or removes.
const ENTRIES_PER_WRITE: usize = 500;
/// How many statements one request finds the neighbours of.
const QUERIES_PER_SEARCH: usize = 50;

const CHANGED: &str =
    "the namespace changed during the check; give each specification, and each run at a time, its own";

pub(super) struct SyncedStore<S: ?Sized> {
    store: Box<S>,
    /// The version under each key, once the store has been asked.
    held: Option<FxHashMap<Digest, Digest>>,
    is_clean: bool,
    removed: usize,
}

impl<S: Store + ?Sized> SyncedStore<S> {
    pub(super) fn new(store: Box<S>) -> Self {
        Self { store, held: None, is_clean: false, removed: 0 }
    }

    pub(super) fn removed(&self) -> usize {
        self.removed
    }

    /// Removes the entries that `keeps` rejects. Later calls do nothing.
    pub(super) fn retain(
        &mut self,
        keeps: impl Fn(Digest) -> bool,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        if self.held.is_some() {
            return Ok(());
        }
        check_budget(ledger)?;
        let versions = self.store.versions().map_err(Error::Store)?;
        let (held, stale): (Vec<_>, Vec<_>) = versions.into_iter().partition(|&(key, _)| keeps(key));
        for batch in stale.chunks(ENTRIES_PER_WRITE) {
            check_budget(ledger)?;
            self.store.remove(&batch.iter().map(|&(key, _)| key).collect_vec()).map_err(Error::Store)?;
            self.removed += batch.len();
        }
        self.held = Some(held.into_iter().collect());
        Ok(())
    }

    /// Writes those of the entries that the store lacks.
    pub(super) fn write(
        &mut self,
        entries: impl Iterator<Item = Entry<S::Item>>,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let held = self.held.get_or_insert_default();
        let lacking = entries.filter(|it| held.insert(it.key, it.version) != Some(it.version));
        for batch in &lacking.chunks(ENTRIES_PER_WRITE) {
            check_budget(ledger)?;
            self.is_clean = false;
            self.store.write(&batch.collect_vec()).map_err(Error::Store)?;
        }
        if !self.is_clean {
            self.store.clean_up().map_err(Error::Store)?;
            self.is_clean = true;
        }
        Ok(())
    }

    /// For each statement, those that the store proposes, and any draft.
    pub(super) fn search(
        &mut self,
        selected: &SelectedKeys,
        of: &[StatementId],
        k: usize,
        query: impl Fn(StatementId) -> S::Query,
        ledger: &mut Ledger,
    ) -> Result<Vec<Vec<StatementId>>, Error> {
        let statement =
            |key| selected.statements.get(&key).copied().ok_or_else(|| Error::Store(CHANGED.into()));
        let holds_others = self.held.as_ref().is_some_and(|held| held.len() > selected.statements.len());
        let within = holds_others.then(|| selected.statements.keys().copied().collect_vec());
        let mut proposed = Vec::new();
        for batch in of.chunks(QUERIES_PER_SEARCH) {
            check_budget(ledger)?;
            let search = Search {
                queries: batch.iter().map(|&at| (selected.keys[at], query(at))).collect(),
                k: k.min(selected.keys.0.len()),
                within: within.as_deref(),
            };
            for (&own, keys) in batch.iter().zip_eq(self.store.search(&search).map_err(Error::Store)?) {
                let mut near: Vec<_> = keys.into_iter().map(statement).try_collect()?;
                near.extend(selected.draft.filter(|&draft| draft != own));
                proposed.push(near);
            }
        }
        ledger.enter(Stage::Retrieve);
        Ok(proposed)
    }
}

fn check_budget(ledger: &mut Ledger) -> Result<(), Error> {
    ledger.enter(Stage::Store);
    ledger.check_budget().map_err(Error::Stopped)
}
