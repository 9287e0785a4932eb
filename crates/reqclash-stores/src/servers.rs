//! Validates the settings for the stores, and connects to the servers that they name.

use std::time::Duration;

use reqclash_core::cost::ServerLocation;
use reqclash_core::retrieve::Retriever;
use reqclash_core::retrieve::remote::Stores;
use reqclash_core::{Message, Setting};

use crate::clients::{Address, GRAPH, IvfParameters, Milvus, Neo4j, VECTOR};
use crate::{DEFAULT_NLIST, DEFAULT_TIMEOUT, StoreSettings};

/// The highest `nlist` that Milvus allows.
const MAX_NLIST: usize = 65_536;
/// A longer time-out is taken for a mistake.
const MAX_TIMEOUT: Duration = Duration::from_secs(24 * 3600);
/// This leaves room for a prefix and a sub-namespace within Milvus's limit on the name of a collection.
const MAX_NAMESPACE_LENGTH: usize = 64;

/// One namespace on a graph database, a vector database, or both.
#[derive(Clone, Debug)]
pub struct Servers {
    graph: Option<Address>,
    vector: Option<Address>,
    namespace: String,
    ivf: IvfParameters,
    timeout: Duration,
}

impl Servers {
    pub(crate) fn new(settings: &StoreSettings, retrievers: &[Retriever]) -> Result<Self, Message> {
        let graph = settings.graph_url.as_deref().map(|url| Address::parse(url, &GRAPH)).transpose()?;
        let vector = settings.vector_url.as_deref().map(|url| Address::parse(url, &VECTOR)).transpose()?;
        let namespace = settings.namespace.clone().unwrap_or_default();
        let nlist = settings.nlist.unwrap_or(DEFAULT_NLIST);
        let nprobe = settings.nprobe.unwrap_or(nlist);
        let timeout = settings.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let about = Message::new;
        Message::unless_all([
            (
                graph.is_some() || vector.is_some(),
                about("the settings for a store need the URL of a graph or vector server", &[Setting::GraphUrl, Setting::VectorUrl]),
            ),
            (
                settings.namespace.is_some(),
                about(
                    "a store needs a namespace that only this specification uses, since a check removes from it whatever is not in the files",
                    &[Setting::Namespace],
                ),
            ),
            (
                is_valid_namespace(&namespace),
                format!("a namespace is up to {MAX_NAMESPACE_LENGTH} lower-case letters, digits and single underscores, as in brake_unit_2").into(),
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
                vector.is_some() || settings.nlist.or(settings.nprobe).is_none(),
                about("nlist and nprobe need the URL of a vector server", &[Setting::Nlist, Setting::Nprobe, Setting::VectorUrl]),
            ),
            ((1..=MAX_NLIST).contains(&nlist), format!("nlist must lie between 1 and {MAX_NLIST}").into()),
            ((1..=nlist).contains(&nprobe), format!("nprobe must lie between 1 and nlist, which is {nlist}").into()),
            (
                !timeout.is_zero() && timeout <= MAX_TIMEOUT,
                "a store's timeout must be above zero, and at most a day".into(),
            ),
        ])?;
        Ok(Self { graph, vector, namespace, ivf: IvfParameters { nlist, nprobe }, timeout })
    }

    /// Logs in with the credentials in the environment. It changes nothing on the servers.
    pub fn open(&self) -> Result<Stores, Message> {
        let (namespace, timeout) = (&self.namespace, self.timeout);
        let graph = self.graph.as_ref().map(|it| Neo4j::open(it, namespace, timeout)).transpose()?;
        let vector =
            self.vector.as_ref().map(|it| Milvus::open(it, namespace, self.ivf, timeout)).transpose()?;
        Ok(Stores::new(
            graph.map(|it| Box::new(it) as _),
            vector.map(|it| Box::new(it) as _),
            self.location(),
        ))
    }

    /// The servers that one retriever uses, if any, with a namespace that no user's namespace can equal. `name`
    /// must consist of letters and digits.
    pub fn sub_namespace(&self, name: &str, retriever: Retriever) -> Option<Self> {
        let servers = Self {
            graph: self.graph.clone().filter(|_| retriever.has_graph()),
            vector: self.vector.clone().filter(|_| retriever.has_vectors()),
            namespace: format!("{}__{name}", self.namespace),
            ..*self
        };
        (servers.graph.is_some() || servers.vector.is_some()).then_some(servers)
    }

    /// Whether all the servers run on this machine.
    pub fn location(&self) -> ServerLocation {
        let is_local = self.graph.iter().chain(&self.vector).all(|it| it.is_loopback);
        if is_local { ServerLocation::ThisMachine } else { ServerLocation::Elsewhere }
    }

    /// The name and value of each setting that affects the results. It contains no secret.
    pub fn summary(&self) -> Vec<(String, String)> {
        let of_vector = |count: usize| self.vector.as_ref().map(|_| count.to_string());
        let all = [
            ("graph-url", self.graph.as_ref().map(Address::url)),
            ("vector-url", self.vector.as_ref().map(Address::url)),
            ("namespace", Some(self.namespace.clone())),
            ("nlist", of_vector(self.ivf.nlist)),
            ("nprobe", of_vector(self.ivf.nprobe)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}

/// Milvus allows no other characters in a name. A double underscore is reserved for [`Servers::sub_namespace`].
fn is_valid_namespace(text: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
    text.len() <= MAX_NAMESPACE_LENGTH && text.split('_').all(is_word)
}
