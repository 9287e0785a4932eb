//! The trait that a database client implements, and what it stores.

use crate::Message;
use crate::frame::Role;
use crate::lexicon::Stem;
use crate::retrieve::GraphQuery;

/// A graph database.
pub type GraphStore = dyn Store<Item = Record, Query = GraphQuery>;
/// A vector database.
pub type VectorStore = dyn Store<Item = Point, Query = Vec<f32>>;

/// One namespace on a server. A call may fail half-way: an entry then has its old version, or none that is valid.
pub trait Store {
    /// What it keeps of a statement.
    type Item;
    /// What it needs to find a statement's neighbours.
    type Query;

    /// The key and the version of every entry.
    fn versions(&mut self) -> Result<Vec<(Digest, Digest)>, Message>;

    /// Removes entries.
    fn remove(&mut self, keys: &[Digest]) -> Result<(), Message>;

    /// Adds or replaces entries.
    fn write(&mut self, entries: &[Entry<Self::Item>]) -> Result<(), Message>;

    /// Cleans up after writes and removals, including those of a run that was killed.
    fn clean_up(&mut self) -> Result<(), Message>;

    /// Returns at least the nearest entries for each query, and any whose score is almost equal to the last of them.
    fn search(&mut self, search: &Search<'_, Self::Query>) -> Result<Vec<Vec<Digest>>, Message>;
}

/// A statement in a store.
#[derive(Debug)]
pub struct Entry<T> {
    /// The hash of its normalised text and context.
    pub key: Digest,
    /// The hash of the item.
    pub version: Digest,
    /// What is kept.
    pub item: T,
}

/// A hash that is never negative.
pub type Digest = i64;

/// What a graph database keeps of a statement.
#[derive(Clone, Debug, Hash)]
pub struct Record {
    /// The ids of the requirements that state it, in the order of the files.
    pub ids: Vec<String>,
    /// The text of the first of those requirements.
    pub text: String,
    /// The normalised text, then its context. It breaks ties.
    pub content: String,
    /// One link for each entity and role.
    pub links: Vec<Link>,
}

/// An entity of a statement.
#[derive(Clone, Debug, Hash)]
pub struct Link {
    /// The entity's stem.
    pub entity: Stem,
    /// Its shortest spelling.
    pub name: String,
    /// Its role in the statement.
    pub role: Role,
}

/// What a vector database keeps of a statement.
#[derive(Debug)]
pub struct Point {
    /// The text as written.
    pub text: String,
    /// Its embedding, a unit vector.
    pub vector: Vec<f32>,
}

/// A batch of queries.
#[derive(Debug)]
pub struct Search<'a, Q> {
    /// Each query with its statement's key, which must be left out of its results.
    pub queries: Vec<(Digest, Q)>,
    /// How many neighbours each query needs.
    pub k: usize,
    /// The entries that may be returned, or `None` for all.
    pub within: Option<&'a [Digest]>,
}
