//! The sentence vectors on Milvus or Zilliz, with a collection for each namespace.

mod collection;
mod rows;

use std::time::Duration;

use collection::{Collection, Found};
use milvus::v2::prelude::{ClientV2, ConnectConfig, Error, RetryConfig, TelemetryConfig};
use reqclash_core::Message;
use reqclash_core::retrieve::remote::{Digest, Entry, Point, Search, Store};
use rows::MOST_ROWS;

use super::TIE;
use super::line::{Fault, Line};
use crate::Servers;
use crate::address::Address;
use crate::servers::Lists;

/// The driver knocks at a closed port for this long.
const CONNECTING: Duration = Duration::from_secs(5);
const ATTEMPTS: u32 = 6;
/// How many more rows are asked for than needed: the statement's own, and room for a few ties.
const SURPLUS: usize = 4;
/// The driver takes an answer of up to 4 MB.
const HITS_PER_ANSWER: usize = 100_000;
const UNAVAILABLE: i32 = 14;
const UNAUTHENTICATED: i32 = 16;

pub(super) struct Milvus {
    collection: Collection,
    line: Line,
    lists: Lists,
    /// Of the collection's vectors, once it exists.
    dimensions: Option<usize>,
    /// Rows written so far, until they are flushed. Milvus allows that only now and then.
    unflushed: Option<usize>,
}

impl Milvus {
    pub(super) fn open(address: &Address, servers: &Servers) -> Result<Self, Message> {
        let line = Line::new(address, servers.timeout, "REQCLASH_VECTOR_TOKEN")?;
        let config = ConnectConfig::new()
            .uri(&address.origin)
            .database(address.database.as_deref().unwrap_or_default())
            .connect_timeout(CONNECTING)
            .retry(RetryConfig::new().max_attempts(ATTEMPTS))
            .telemetry(TelemetryConfig::new().enabled(false));
        let config = if line.secret().is_empty() { config } else { config.token(line.secret()) };
        let client = line.call(ClientV2::new(&config))?;
        let collection = Collection { client, name: format!("reqclash_{}", servers.namespace) };
        let dimensions = match line.call(collection.find())? {
            Found::Nothing => None,
            Found::Ours { dimensions } => Some(dimensions),
            Found::Foreign => {
                let name = &collection.name;
                return Err(line.namespace_error(&format!(
                    "has a collection {name} that reqclash did not make; choose another namespace"
                )));
            }
        };
        Ok(Self { collection, line, lists: servers.lists, dimensions, unflushed: Some(0) })
    }

    /// With up to `limit` rows for each query, and more where the last of them ties with the `k`th.
    fn nearest(
        &self,
        queries: &[(Digest, Vec<f32>)],
        search: &Search<'_, Vec<f32>>,
        limit: usize,
    ) -> Result<Vec<Vec<Digest>>, Message> {
        let mut found = Vec::new();
        for batch in queries.chunks(HITS_PER_ANSWER / limit) {
            let vectors = batch.iter().map(|(_, vector)| vector.clone()).collect();
            let all =
                self.line.call(self.collection.nearest(vectors, limit, self.lists.nprobe, search.within))?;
            for (query, hits) in batch.iter().zip(all) {
                let is_cut_in_a_tie =
                    hits.len() == limit && (hits[search.k].1 - hits[limit - 1].1).abs() < TIE;
                if is_cut_in_a_tie && limit < MOST_ROWS {
                    found.extend(self.nearest(
                        std::slice::from_ref(query),
                        search,
                        MOST_ROWS.min(limit * 8),
                    )?);
                } else {
                    found.push(hits.into_iter().map(|(key, _)| key).filter(|&key| key != query.0).collect());
                }
            }
        }
        Ok(found)
    }
}

impl Store for Milvus {
    type Item = Point;
    type Query = Vec<f32>;

    fn versions(&mut self) -> Result<Vec<(Digest, Digest)>, Message> {
        let mut versions = Vec::new();
        if self.dimensions.is_none() {
            return Ok(versions);
        }
        self.line.call(self.collection.load(self.lists.nlist))?;
        // A query promises no order, so a range that holds too much is halved and not paged.
        let mut ranges = vec![0..=Digest::MAX];
        while let Some(range) = ranges.pop() {
            let rows = self.line.call(self.collection.versions(&range))?;
            if rows.len() < MOST_ROWS || range.start() == range.end() {
                versions.extend(rows);
            } else {
                let middle = range.start().midpoint(*range.end());
                ranges.extend([*range.start()..=middle, middle + 1..=*range.end()]);
            }
        }
        Ok(versions)
    }

    fn remove(&mut self, keys: &[Digest]) -> Result<(), Message> {
        self.line.call(self.collection.delete(keys))
    }

    fn write(&mut self, entries: &[Entry<Point>]) -> Result<(), Message> {
        let Some(given) = entries.first().map(|it| it.item.vector.len()) else { return Ok(()) };
        if self.dimensions.is_none() {
            self.line.call(self.collection.create(given))?;
            self.line.call(self.collection.load(self.lists.nlist))?;
        }
        let (held, name) = (*self.dimensions.get_or_insert(given), &self.collection.name);
        if held != given {
            return Err(self.line.namespace_error(&format!(
                "has vectors of {held} numbers in {name}, and this embedding model gives {given}; choose another namespace, or drop that collection"
            )));
        }
        self.unflushed = self.unflushed.map(|rows| rows + entries.len());
        self.line.call(self.collection.upsert(entries))
    }

    fn clean_up(&mut self) -> Result<(), Message> {
        match self.unflushed.take_if(|rows| *rows >= self.lists.nlist) {
            Some(_) => self.line.call(self.collection.flush()),
            None => Ok(()),
        }
    }

    fn search(&mut self, search: &Search<'_, Vec<f32>>) -> Result<Vec<Vec<Digest>>, Message> {
        if search.k + SURPLUS > MOST_ROWS {
            return Err(self.line.namespace_error("gives some 16,000 neighbours at most; choose a lower -k"));
        }
        self.nearest(&search.queries, search, search.k + SURPLUS)
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        match error {
            Error::RetryExhausted { source, .. } => Self::from(*source),
            Error::Timeout(_) => Self::Unreachable(error.to_string()),
            Error::Grpc(status) => match (i32::from(status.code()), status.message().to_owned()) {
                (UNAUTHENTICATED, message) => Self::Login(message),
                (UNAVAILABLE, message) => Self::Unreachable(message),
                (_, message) => Self::Objection(message),
            },
            _ => Self::Objection(error.to_string()),
        }
    }
}
