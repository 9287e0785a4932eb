//! The flags that move retrieval to servers, in `check` and in `study`.

use std::time::Duration;

use clap::Args;
use reqclash::Check;
use reqclash_study::StoreSettings;

use super::{Maybe, seconds};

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
    /// This specification's own name on those servers. What its files no longer hold is removed from it
    #[arg(long, value_name = "NAME")]
    namespace: Option<String>,
    /// Milvus: how many lists the index has [default: 128]
    #[arg(long, value_name = "N")]
    nlist: Option<usize>,
    /// Milvus: how many of them a search reads [default: all]
    #[arg(long, value_name = "N")]
    nprobe: Option<usize>,
    /// How long one request may take [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    store_timeout: Option<Duration>,
}

impl StoreArgs {
    pub(super) fn apply(&self, check: Check) -> Check {
        check
            .maybe(&self.graph_url, Check::graph_url)
            .maybe(&self.vector_url, Check::vector_url)
            .maybe(&self.namespace, Check::namespace)
            .maybe(&self.nlist, Check::nlist)
            .maybe(&self.nprobe, Check::nprobe)
            .maybe(&self.store_timeout, Check::store_timeout)
    }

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
