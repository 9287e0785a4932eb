//! What the user says about the stores, and whether it makes sense.

use std::time::Duration;

use reqclash_core::Retrieval;

use crate::address::{Address, GRAPH, VECTOR};
use crate::servers::Lists;
use crate::{Servers, SettingsError};

const NLIST: usize = 128;
/// Milvus allows no more.
const MOST_LISTS: usize = 65_536;
const TIMEOUT: Duration = Duration::from_secs(120);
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
    pub fn servers(&self, retrievers: &[Retrieval]) -> Result<Option<Servers>, SettingsError> {
        if *self == Self::default() {
            return Ok(None);
        }
        if !cfg!(feature = "clients") {
            return Err(SettingsError::NotBuilt);
        }
        let graph = self.graph_url.as_deref().map(|url| Address::parse(url, &GRAPH)).transpose()?;
        let vector = self.vector_url.as_deref().map(|url| Address::parse(url, &VECTOR)).transpose()?;
        let (nlist, timeout) = (self.nlist.unwrap_or(NLIST), self.timeout.unwrap_or(TIMEOUT));
        let (nprobe, namespace) = (self.nprobe.unwrap_or(nlist), self.namespace.clone().unwrap_or_default());
        let demands = [
            (
                graph.is_some() || vector.is_some(),
                "the settings for a store need --graph-url or --vector-url",
            ),
            (
                self.namespace.is_some(),
                "a store needs --namespace NAME: one for this specification alone, since a check removes from it what the files do not hold",
            ),
            (
                is_name(&namespace),
                "a namespace is up to 64 lower-case letters, digits and single underscores, as in brake_unit_2",
            ),
            (
                graph.is_none() || retrievers.iter().any(|it| it.has_graph()),
                "--graph-url needs the retriever `graph` or `hybrid`",
            ),
            (
                vector.is_none() || retrievers.iter().any(|it| it.has_vectors()),
                "--vector-url needs the retriever `vector` or `hybrid`",
            ),
            (
                vector.is_some() || self.nlist.or(self.nprobe).is_none(),
                "--nlist and --nprobe need --vector-url",
            ),
            ((1..=MOST_LISTS).contains(&nlist), "nlist must lie between 1 and 65536"),
            ((1..=nlist).contains(&nprobe), "nprobe must lie between 1 and nlist, which is 128 by default"),
            (
                !timeout.is_zero() && timeout <= LONGEST_TIMEOUT,
                "a store's timeout must be above zero, and at most a day",
            ),
        ];
        match demands.into_iter().find(|(holds, _)| !holds) {
            Some((_, demand)) => Err(SettingsError::Demand(demand)),
            None => Ok(Some(Servers { graph, vector, namespace, lists: Lists { nlist, nprobe }, timeout })),
        }
    }
}

/// Milvus takes nothing else in a name. Two underscores are kept for [`Servers::part`].
fn is_name(text: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
    text.len() <= LONGEST_NAMESPACE && text.split('_').all(is_word)
}
