//! What the user says about the stores, and whether it makes sense.

use std::time::Duration;

use reqclash_core::retrieve::Retriever;
use reqclash_core::{Message, Setting};

use crate::address::{Address, GRAPH, VECTOR};
use crate::servers::{Lists, NOT_BUILT, Servers};

/// The number of lists in the paper's index.
pub const DEFAULT_NLIST: usize = 128;
/// Milvus allows no more.
const MOST_LISTS: usize = 65_536;
/// How long one request may take, unless the user says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);
const LONGEST_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
const LONGEST_NAMESPACE: usize = 64;

/// By default there is no server.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoreSettings {
    /// A server that speaks Bolt and Cypher.
    pub graph_url: Option<String>,
    /// A Milvus server.
    pub vector_url: Option<String>,
    /// What sets this specification apart from the others there.
    pub namespace: Option<String>,
    /// How many lists IVF_FLAT has.
    pub nlist: Option<usize>,
    /// How many of them a search reads. By default all.
    pub nprobe: Option<usize>,
    /// How long one request may take.
    pub timeout: Option<Duration>,
}

impl StoreSettings {
    /// The servers for these retrievers, if there are any. Needs no network.
    pub fn servers(&self, retrievers: &[Retriever]) -> Result<Option<Servers>, Message> {
        if *self == Self::default() {
            return Ok(None);
        }
        if !cfg!(feature = "clients") {
            return Err(NOT_BUILT.into());
        }
        let graph = self.graph_url.as_deref().map(|url| Address::parse(url, &GRAPH)).transpose()?;
        let vector = self.vector_url.as_deref().map(|url| Address::parse(url, &VECTOR)).transpose()?;
        let (nlist, timeout) = (self.nlist.unwrap_or(DEFAULT_NLIST), self.timeout.unwrap_or(DEFAULT_TIMEOUT));
        let (nprobe, namespace) = (self.nprobe.unwrap_or(nlist), self.namespace.clone().unwrap_or_default());
        let about = Message::new;
        Message::unless_all([
            (
                graph.is_some() || vector.is_some(),
                about("the settings for a store need the URL of a graph or vector server", &[Setting::GraphUrl, Setting::VectorUrl]),
            ),
            (
                self.namespace.is_some(),
                about(
                    "a store needs a namespace for this specification alone, since a check removes from it what the files do not hold",
                    &[Setting::Namespace],
                ),
            ),
            (
                is_name(&namespace),
                "a namespace is up to 64 lower-case letters, digits and single underscores, as in brake_unit_2".into(),
            ),
            (
                graph.is_none() || retrievers.iter().any(|it| it.has_graph()),
                about("a graph server needs the retriever `graph` or `hybrid`", &[Setting::GraphUrl, Setting::Retriever]),
            ),
            (
                vector.is_none() || retrievers.iter().any(|it| it.has_vectors()),
                about("a vector server needs the retriever `vector` or `hybrid`", &[Setting::VectorUrl, Setting::Retriever]),
            ),
            (
                vector.is_some() || self.nlist.or(self.nprobe).is_none(),
                about("nlist and nprobe need the URL of a vector server", &[Setting::Nlist, Setting::Nprobe, Setting::VectorUrl]),
            ),
            ((1..=MOST_LISTS).contains(&nlist), format!("nlist must lie between 1 and {MOST_LISTS}").into()),
            ((1..=nlist).contains(&nprobe), format!("nprobe must lie between 1 and nlist, which is {nlist}").into()),
            (
                !timeout.is_zero() && timeout <= LONGEST_TIMEOUT,
                "a store's timeout must be above zero, and at most a day".into(),
            ),
        ])?;
        Ok(Some(Servers { graph, vector, namespace, lists: Lists { nlist, nprobe }, timeout }))
    }
}

/// Milvus takes nothing else in a name. Two underscores are kept for [`Servers::part`].
fn is_name(text: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
    text.len() <= LONGEST_NAMESPACE && text.split('_').all(is_word)
}
