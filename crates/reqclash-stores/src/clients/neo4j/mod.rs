//! Keeps the knowledge graph on Neo4j, or on another server that supports Bolt and Cypher.

mod cypher;

use std::collections::HashMap;
use std::time::Duration;

use itertools::Itertools;
use neo4rs::{BoltType, ConfigBuilder, Graph, Neo4jClientErrorKind, Neo4jErrorKind, Query, Row};
use reqclash_core::Message;
use reqclash_core::frame::Role;
use reqclash_core::lexicon::Stem;
use reqclash_core::retrieve::remote::{Digest, Entry, Link, Record, Search, Store};
use reqclash_core::retrieve::{GraphQuery, QueryEntity};

use super::TIE_TOLERANCE;
use super::address::Address;
use super::connection::{Connection, Failure, env_var};

/// How often a query is tried that collides with another client, and the pause that grows with each try.
const ATTEMPTS: u32 = 6;
const PAUSE: Duration = Duration::from_millis(200);
const DEFAULT_USER: &str = "neo4j";
const ROWS_PER_FETCH: usize = 10_000;

/// Builds a Cypher map.
macro_rules! map {
    ($($name:ident: $value:expr),* $(,)?) => {
        BoltType::from(HashMap::from([$((stringify!($name), BoltType::from($value))),*]))
    };
}

pub(crate) struct Neo4j {
    graph: Graph,
    connection: Connection,
    namespace: String,
}

impl Neo4j {
    pub(crate) fn open(address: &Address, namespace: &str, timeout: Duration) -> Result<Self, Message> {
        let connection = Connection::new(address, timeout, "REQCLASH_GRAPH_PASSWORD")?;
        let config = ConfigBuilder::new()
            .uri(&address.origin)
            .user(env_var("REQCLASH_GRAPH_USER")?.as_deref().unwrap_or(DEFAULT_USER))
            .password(connection.secret())
            // The empty name is the user's home database. The driver would ask for `neo4j`, which Aura may not have.
            .db(address.database.as_deref().unwrap_or_default())
            .fetch_size(ROWS_PER_FETCH);
        let graph = connection.call(async { Graph::connect(config.build()?).await })?;
        let this = Self { graph, connection, namespace: namespace.to_owned() };
        this.run(cypher::PING)?;
        Ok(this)
    }

    fn run(&self, query: impl Into<Query>) -> Result<Vec<Row>, Message> {
        let query = query.into().param("namespace", self.namespace.as_str());
        self.connection.call(async {
            for attempt in 1..ATTEMPTS {
                match self.transaction(query.clone()).await {
                    Err(neo4rs::Error::Neo4j(cause)) if is_race(&cause) => {
                        tokio::time::sleep(attempt * PAUSE).await
                    }
                    outcome => return outcome,
                }
            }
            self.transaction(query).await
        })
    }

    /// Outside a transaction, the driver would retry `query` for a minute, even with a wrong password or on a server
    /// that takes no writes.
    async fn transaction(&self, query: Query) -> neo4rs::Result<Vec<Row>> {
        let mut transaction = match self.graph.start_txn().await {
            // The driver drops the server's reason here, but keeps it for a query that fails in the same way.
            Err(error @ neo4rs::Error::UnexpectedMessage(_)) => {
                return self.graph.run(cypher::PING.into()).await.and(Err(error));
            }
            started => started?,
        };
        let (mut stream, mut rows) = (transaction.execute(query).await?, Vec::new());
        while let Some(row) = stream.next(transaction.handle()).await? {
            rows.push(row);
        }
        transaction.commit().await.map(|()| rows)
    }

    fn for_rows(&self, text: &str, rows: impl Iterator<Item = BoltType>) -> Result<(), Message> {
        let rows = rows.collect_vec();
        if rows.is_empty() { Ok(()) } else { self.run(Query::from(text).param("rows", rows)).map(drop) }
    }

    /// Invalidates the version of each of these nodes, and deletes the relationships that reqclash made from
    /// it.
    fn reset(&self, keys: impl Iterator<Item = Digest> + Clone) -> Result<(), Message> {
        let rows = keys.map(|key| map! { key: self.key(key) });
        [cypher::INVALIDATE_REQUIREMENTS, cypher::DELETE_RELATIONSHIPS]
            .into_iter()
            .try_for_each(|text| self.for_rows(text, rows.clone()))
    }

    /// Prefixes a key with the namespace, which makes it unique on the whole server.
    fn key(&self, key: impl std::fmt::Display) -> String {
        format!("{}/{key}", self.namespace)
    }

    fn entity(&self, stem: Stem) -> String {
        self.key(u64::from(stem))
    }

    fn digest(&self, key: &str) -> Option<Digest> {
        key.strip_prefix(&self.namespace)?.strip_prefix('/')?.parse().ok()
    }

    fn unexpected_response(&self) -> Message {
        self.connection.error(Failure::Request("its response has an unexpected form".to_owned()))
    }
}

impl Store for Neo4j {
    type Item = Record;
    type Query = GraphQuery;

    fn versions(&mut self) -> Result<Vec<(Digest, Digest)>, Message> {
        cypher::SCHEMA.into_iter().try_for_each(|text| self.run(text).map(drop))?;
        // A node whose key has another form was not made by reqclash, and is ignored.
        let entry = |row: &Row| Some((self.digest(row.get("key").ok()?)?, row.get("version").unwrap_or(-1)));
        Ok(self.run(cypher::VERSIONS)?.iter().filter_map(entry).collect())
    }

    fn remove(&mut self, keys: &[Digest]) -> Result<(), Message> {
        self.reset(keys.iter().copied())?;
        self.for_rows(cypher::MARK_DELETED, keys.iter().map(|key| map! { key: self.key(key) }))
    }

    fn write(&mut self, entries: &[Entry<Record>]) -> Result<(), Message> {
        self.reset(entries.iter().map(|it| it.key))?;
        let links = || entries.iter().flat_map(|entry| entry.item.links.iter().map(|link| (entry.key, link)));
        let name = |link: &Link| map! { key: self.entity(link.entity), name: link.name.as_str() };
        self.for_rows(
            cypher::MERGE_ENTITIES,
            links().map(|(_, link)| link).unique_by(|it| it.entity).map(name),
        )?;
        for role in Role::ALL {
            let edge =
                |(key, link): (_, &Link)| map! { key: self.key(key), entity: self.entity(link.entity) };
            self.for_rows(&cypher::link(role), links().filter(|(_, link)| link.role == role).map(edge))?;
        }
        let node = |Entry { key, version, item }: &Entry<Record>| {
            map! {
                key: self.key(key),
                version: *version,
                ids: item.ids.as_slice(),
                text: item.text.as_str(),
                content: item.content.as_str(),
            }
        };
        self.for_rows(cypher::SET_PROPERTIES, entries.iter().map(node))
    }

    fn clean_up(&mut self) -> Result<(), Message> {
        let labels = Role::ALL.into_iter().flat_map(cypher::label);
        cypher::DELETE_UNUSED
            .map(str::to_owned)
            .into_iter()
            .chain(labels)
            .try_for_each(|it| self.run(it).map(drop))
    }

    fn search(&mut self, search: &Search<'_, GraphQuery>) -> Result<Vec<Vec<Digest>>, Message> {
        let entity = |nth: usize, via: &QueryEntity| {
            map! {
                nth: nth as i64,
                entity: self.entity(via.entity),
                roles: via.roles.iter().copied().map(cypher::relationship).collect_vec(),
                weight: via.weight,
                weight_in_condition: via.weight_in_condition,
            }
        };
        let entities = search
            .queries
            .iter()
            .enumerate()
            .flat_map(|(nth, (_, query))| query.entities.iter().map(move |it| entity(nth, it)));
        let parameters = |(key, query): &(Digest, GraphQuery)| {
            map! {
                key: self.key(key),
                shortlist: query.shortlist as i64,
                keep: query.keep as i64,
                alpha: query.alpha,
                beta: query.beta,
                nearness: query.nearness,
            }
        };
        let within = search.within.into_iter().flatten().map(|key| (self.key(key), true));
        let query = Query::from(cypher::SEARCH)
            .param("entities", entities.collect_vec())
            .param("queries", search.queries.iter().map(parameters).collect_vec())
            .param("is_all", search.within.is_none())
            .param("within", within.collect::<HashMap<_, _>>())
            .param("tie", TIE_TOLERANCE);

        let mut found = vec![Vec::new(); search.queries.len()];
        for row in self.run(query)? {
            let mut record = || {
                let keys = row.get::<Vec<&str>>("keys").ok()?.into_iter().map(|key| self.digest(key));
                *found.get_mut(row.get::<usize>("nth").ok()?)? = keys.collect::<Option<_>>()?;
                Some(())
            };
            record().ok_or_else(|| self.unexpected_response())?;
        }
        Ok(found)
    }
}

/// Whether another client got in the way, as when two runs create the indexes of a new database at once.
fn is_race(error: &neo4rs::Neo4jError) -> bool {
    error.kind() == Neo4jErrorKind::Transient || error.code().ends_with("EquivalentSchemaRuleAlreadyExists")
}

fn remedy(code: &str) -> Option<&'static str> {
    Some(match code.rsplit('.').next()? {
        "DatabaseNotFound" => "end the URL with / and the name of a database that it has",
        "NotALeader" | "ForbiddenOnReadOnlyDatabase" => {
            "give the address of the cluster's leader; there is no routing, so a clustered Aura instance cannot be used"
        }
        "Forbidden" => "use a login that may write, and create constraints and indexes",
        _ => return None,
    })
}

impl From<neo4rs::Error> for Failure {
    fn from(error: neo4rs::Error) -> Self {
        use neo4rs::Error::{AuthenticationError, ConnectionError, IOError, Neo4j, UnexpectedMessage};
        match error {
            IOError { detail } => Self::Unreachable(detail.to_string()),
            ConnectionError => Self::Unreachable(error.to_string()),
            // This is how the driver reports a connection that breaks while rows are being read.
            UnexpectedMessage(text) if text.contains("Err(IOError") => {
                Self::Unreachable("the connection broke".to_owned())
            }
            AuthenticationError(message) => Self::Login(message),
            Neo4j(cause) if let Some(remedy) = remedy(cause.code()) => {
                Self::Known { detail: cause.message().to_owned(), remedy }
            }
            Neo4j(cause)
                if matches!(cause.kind(), Neo4jErrorKind::Client(Neo4jClientErrorKind::Security(_))) =>
            {
                Self::Login(cause.message().to_owned())
            }
            _ => Self::Request(error.to_string()),
        }
    }
}
