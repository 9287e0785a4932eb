//! What a server has to do.

use crate::Message;
use crate::frame::Role;
use crate::lexicon::Stem;
use crate::retrieve::Walk;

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
    fn versions(&mut self) -> Result<Vec<(Digest, Digest)>, Message>;

    /// Removes entries.
    fn remove(&mut self, keys: &[Digest]) -> Result<(), Message>;

    /// Adds or replaces entries.
    fn write(&mut self, entries: &[Entry<Self::Item>]) -> Result<(), Message>;

    /// Tidies up after writes and removals, those of a run that died included.
    fn settle(&mut self) -> Result<(), Message>;

    /// For each query at least its nearest entries, and any that all but tie with the last of them.
    fn search(&mut self, search: &Search<'_, Self::Query>) -> Result<Vec<Vec<Digest>>, Message>;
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

/// A hash that is never negative.
pub type Digest = i64;

/// What a graph database keeps of a statement.
#[derive(Clone, Debug, Hash)]
pub struct Record {
    /// The ids of the requirements that make it, in the order of the files.
    pub ids: Vec<String>,
    /// As the first of them writes it.
    pub text: String,
    /// The normalised text, then its context. It breaks ties.
    pub content: String,
    /// One for each entity and role.
    pub links: Vec<Link>,
}

/// An entity of a statement.
#[derive(Clone, Debug, Hash)]
pub struct Link {
    /// What identifies it.
    pub entity: Stem,
    /// Its shortest spelling.
    pub name: String,
    /// What it is to the statement.
    pub role: Role,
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
