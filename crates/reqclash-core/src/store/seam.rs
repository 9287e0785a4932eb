//! What a server has to do.

use super::{Digest, Record};
use crate::retrieve::Walk;

/// Why a server could not do its part, with the place and the remedy.
pub type StoreError = Box<dyn std::error::Error + Send + Sync>;

/// A graph database.
pub type GraphStore = dyn Store<Item = Record, Query = Walk>;
/// A vector database.
pub type VectorStore = dyn Store<Item = Point, Query = Vec<f32>>;

/// One namespace on a server. A call may fail half-way: an entry then has its old version, or none that is valid.
pub trait Store {
    /// What it keeps of a statement.
    type Item;
    /// What it needs to find a statement's neighbours.
    type Query;

    /// The key and the version of every entry.
    fn versions(&mut self) -> Result<Vec<(Digest, Digest)>, StoreError>;

    /// Removes entries.
    fn remove(&mut self, keys: &[Digest]) -> Result<(), StoreError>;

    /// Adds or replaces entries.
    fn write(&mut self, entries: &[Entry<Self::Item>]) -> Result<(), StoreError>;

    /// Tidies up after writes and removals, those of a run that died included.
    fn settle(&mut self) -> Result<(), StoreError>;

    /// For each query at least its nearest entries, and any that all but tie with the last of them.
    fn search(&mut self, search: &Search<'_, Self::Query>) -> Result<Vec<Vec<Digest>>, StoreError>;
}

/// A statement in a store.
#[derive(Debug)]
pub struct Entry<T> {
    /// Of its normalised text and context.
    pub key: Digest,
    /// Of the item.
    pub version: Digest,
    /// What is kept.
    pub item: T,
}

/// What a vector database keeps of a statement.
#[derive(Debug)]
pub struct Point {
    /// As written.
    pub text: String,
    /// Of length one.
    pub vector: Vec<f32>,
}

/// Many statements' questions at once.
#[derive(Debug)]
pub struct Search<'a, Q> {
    /// Each with its statement's key, which is no neighbour of its own.
    pub queries: Vec<(Digest, Q)>,
    /// How many neighbours each needs.
    pub k: usize,
    /// The entries that may be neighbours, unless all may.
    pub within: Option<&'a [Digest]>,
}
