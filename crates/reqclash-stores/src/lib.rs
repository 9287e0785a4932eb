//! Retriever on the paper's servers: Neo4j for the graph, and Milvus for the vectors.
//! Internal to reqclash: nothing here is a stable interface.
//!
//! [`StoreSettings`] are checked and become [`Servers`], which open the core's
//! [`Stores`](reqclash_core::retrieve::remote::Stores). What to write and to ask is decided there.

mod address;
#[cfg(feature = "clients")]
mod clients;
mod servers;
mod settings;

pub use servers::Servers;
pub use settings::{DEFAULT_NLIST, DEFAULT_TIMEOUT, StoreSettings};
