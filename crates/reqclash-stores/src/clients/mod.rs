//! A client for each kind of server. Each implements [`Store`](reqclash_core::retrieve::remote::Store).

mod address;
mod connection;
mod milvus;
mod neo4j;

pub(crate) use self::address::{Address, GRAPH, VECTOR};
pub(crate) use self::milvus::{IvfParameters, Milvus};
pub(crate) use self::neo4j::Neo4j;

/// A server rounds differently from the embedded search, so scores this close may come back in either order.
const TIE_TOLERANCE: f32 = 1e-5;
