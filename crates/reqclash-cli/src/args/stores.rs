//! The flags that move retrieval to servers, in `check` and in `study`.

use std::time::Duration;

use clap::Args;
use reqclash_stores::{DEFAULT_NLIST, DEFAULT_TIMEOUT, StoreSettings};

use super::{seconds, with_default};

#[derive(Debug, Args)]
#[command(next_help_heading = "Stores")]
pub(crate) struct StoreArgs {
    /// Keep and search the graph on this Neo4j server, with the login in REQCLASH_GRAPH_USER and
    /// REQCLASH_GRAPH_PASSWORD
    #[arg(long, value_name = "URL")]
    graph_url: Option<String>,
    /// Keep and search the vectors on this Milvus server, with any token in REQCLASH_VECTOR_TOKEN
    #[arg(long, value_name = "URL")]
    vector_url: Option<String>,
    /// The name of this specification on the servers. Requirements that are no longer in its files are removed
    /// from there
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    #[arg(long, value_name = "N")]
    #[arg(help = with_default("Milvus: how many lists the index has", DEFAULT_NLIST))]
    nlist: Option<usize>,
    /// Milvus: how many lists a search reads [default: all]
    #[arg(long, value_name = "N")]
    nprobe: Option<usize>,
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    #[arg(help = with_default("How long one request may take", DEFAULT_TIMEOUT.as_secs()))]
    store_timeout: Option<Duration>,
}

impl StoreArgs {
    pub(super) fn settings(&self) -> StoreSettings {
        StoreSettings {
            graph_url: self.graph_url.clone(),
            vector_url: self.vector_url.clone(),
            namespace: self.namespace.clone(),
            nlist: self.nlist,
            nprobe: self.nprobe,
            timeout: self.store_timeout,
        }
    }
}
