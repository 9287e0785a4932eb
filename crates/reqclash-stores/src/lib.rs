//! Retrieval on servers: Neo4j for the graph, and Milvus for the vectors.
//! Internal to reqclash: nothing here is a stable interface.
//!
//! [`StoreSettings`] are validated and become [`Servers`], which open the core's
//! [`Stores`](reqclash_core::retrieve::remote::Stores). The core decides what to write and what to search for.

#[cfg(feature = "clients")]
mod clients;
#[cfg(feature = "clients")]
mod servers;
#[cfg(not(feature = "clients"))]
mod without_clients;

use std::time::Duration;

use reqclash_core::Message;
use reqclash_core::retrieve::Retriever;
#[cfg(feature = "clients")]
pub use servers::Servers;
#[cfg(not(feature = "clients"))]
pub use without_clients::Servers;

/// The number of lists in the vector index, as in the paper.
pub const DEFAULT_NLIST: usize = 128;
/// How long one request may take, unless the user says otherwise.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(120);

/// The user's settings for the stores. By default no server is used.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoreSettings {
    /// The URL of a server that supports Bolt and Cypher.
    pub graph_url: Option<String>,
    /// The URL of a Milvus server.
    pub vector_url: Option<String>,
    /// The name that separates this specification from others on the servers.
    pub namespace: Option<String>,
    /// How many lists the IVF_FLAT index has.
    pub nlist: Option<usize>,
    /// How many lists a search reads. By default it reads all of them.
    pub nprobe: Option<usize>,
    /// How long one request may take.
    pub timeout: Option<Duration>,
}

impl StoreSettings {
    /// Validates the settings for these retrievers, without using the network. Returns `None` if nothing is set.
    pub fn servers(&self, retrievers: &[Retriever]) -> Result<Option<Servers>, Message> {
        if *self == Self::default() { Ok(None) } else { Servers::new(self, retrievers).map(Some) }
    }
}
