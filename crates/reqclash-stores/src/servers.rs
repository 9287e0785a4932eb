//! Servers whose settings have been checked.

use std::time::Duration;

use reqclash_core::Message;
use reqclash_core::cost::ServerLocation;
use reqclash_core::retrieve::Retriever;
use reqclash_core::retrieve::remote::Stores;

use crate::address::Address;

pub(crate) const NOT_BUILT: &str =
    "this reqclash was built without the cargo feature `stores`; install it with that feature";

/// One namespace on a graph database, a vector database, or both.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "clients"), expect(dead_code, reason = "only the clients read all of it"))]
pub struct Servers {
    pub(crate) graph: Option<Address>,
    pub(crate) vector: Option<Address>,
    pub(crate) namespace: String,
    pub(crate) lists: Lists,
    pub(crate) timeout: Duration,
}

/// The parameters of IVF_FLAT.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lists {
    pub nlist: usize,
    pub nprobe: usize,
}

impl Servers {
    /// Logs in with what the environment holds, and changes nothing.
    pub fn open(&self) -> Result<Stores, Message> {
        #[cfg(feature = "clients")]
        return crate::clients::open(self);
        #[cfg(not(feature = "clients"))]
        Err(NOT_BUILT.into())
    }

    /// Those that one retriever uses, if any, in a namespace of its own that no user can name.
    /// `name` consists of letters and digits.
    pub fn part(&self, name: &str, retriever: Retriever) -> Option<Self> {
        let part = Self {
            graph: self.graph.clone().filter(|_| retriever.has_graph()),
            vector: self.vector.clone().filter(|_| retriever.has_vectors()),
            namespace: format!("{}__{name}", self.namespace),
            ..*self
        };
        (part.graph.is_some() || part.vector.is_some()).then_some(part)
    }

    /// Where they run.
    pub fn location(&self) -> ServerLocation {
        let is_local = self.graph.iter().chain(&self.vector).all(|it| it.is_loopback);
        if is_local { ServerLocation::ThisMachine } else { ServerLocation::Elsewhere }
    }

    /// What bears on the results, by the names of the settings. It holds no secret.
    pub fn summary(&self) -> Vec<(String, String)> {
        let of_vector = |count: usize| self.vector.as_ref().map(|_| count.to_string());
        let all = [
            ("graph-url", self.graph.as_ref().map(Address::url)),
            ("vector-url", self.vector.as_ref().map(Address::url)),
            ("namespace", Some(self.namespace.clone())),
            ("nlist", of_vector(self.lists.nlist)),
            ("nprobe", of_vector(self.lists.nprobe)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}
