//! The settings that move retrieval to servers.

use std::time::Duration;

use reqclash_stores::Servers;

use super::Check;
use crate::{Error, ErrorKind};

/// Servers in place of the embedded graph and vectors. They need the cargo feature `stores`.
impl Check {
    /// Keeps and searches the graph on a Neo4j server, such as `bolt://127.0.0.1:7687`. A path names the
    /// database. The login comes from `REQCLASH_GRAPH_USER` and `REQCLASH_GRAPH_PASSWORD`.
    pub fn graph_url(mut self, url: impl Into<String>) -> Self {
        self.stores.graph_url = Some(url.into());
        self
    }

    /// Keeps and searches the vectors on a Milvus server, such as `http://127.0.0.1:19530`. A path names the
    /// database. Any token comes from `REQCLASH_VECTOR_TOKEN`.
    pub fn vector_url(mut self, url: impl Into<String>) -> Self {
        self.stores.vector_url = Some(url.into());
        self
    }

    /// The specification's own name on those servers, which they need. A check removes from it whatever
    /// its files do not hold.
    pub fn namespace(mut self, name: impl Into<String>) -> Self {
        self.stores.namespace = Some(name.into());
        self
    }

    /// How many lists the index on Milvus has. The default is 128.
    pub fn nlist(mut self, lists: usize) -> Self {
        self.stores.nlist = Some(lists);
        self
    }

    /// How many of those lists a search reads. By default all, which makes it exact.
    pub fn nprobe(mut self, lists: usize) -> Self {
        self.stores.nprobe = Some(lists);
        self
    }

    /// How long one request to either server may take. The default is two minutes.
    pub fn store_timeout(mut self, timeout: Duration) -> Self {
        self.stores.timeout = Some(timeout);
        self
    }

    pub(super) fn servers(&self) -> Result<Option<Servers>, Error> {
        self.stores.servers(&[self.settings.retrieval]).map_err(|error| ErrorKind::Settings.because(error))
    }
}
