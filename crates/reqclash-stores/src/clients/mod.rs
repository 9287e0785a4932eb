//! The two kinds of server, each as a [`Store`](reqclash_core::retrieve::remote::Store).

mod line;
mod milvus;
mod neo4j;

use reqclash_core::Message;
use reqclash_core::retrieve::remote::Stores;

use self::milvus::Milvus;
use crate::Servers;
use neo4j::Neo4j;

/// Scores that differ by less than this share may come out in either order, given another arithmetic.
const TIE: f32 = 1e-5;

pub(crate) fn open(servers: &Servers) -> Result<Stores, Message> {
    let graph = servers.graph.as_ref().map(|address| Neo4j::open(address, servers)).transpose()?;
    let vector = servers.vector.as_ref().map(|address| Milvus::open(address, servers)).transpose()?;
    Ok(Stores::new(graph.map(|it| Box::new(it) as _), vector.map(|it| Box::new(it) as _), servers.location()))
}
