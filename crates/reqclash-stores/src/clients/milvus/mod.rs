//! Keeps the sentence vectors on Milvus or Zilliz, in one collection for each namespace.

mod collection;
mod rows;

use std::time::Duration;

use collection::{Collection, Existing};
use milvus::v2::prelude::{ClientV2, ConnectConfig, Error, RetryConfig, TelemetryConfig};
use reqclash_core::Message;
use reqclash_core::retrieve::remote::{Digest, Entry, Point, Search, Store};
use rows::MAX_ROWS;

use super::TIE_TOLERANCE;
use super::address::Address;
use super::connection::{Connection, Failure};

/// The driver retries a closed port for this long.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const MAX_ATTEMPTS: u32 = 6;
/// A query asks for this many rows beyond `k`, to make room for the statement itself and a few ties.
const EXTRA_ROWS: usize = 4;
/// This keeps a response below the driver's limit of 4 MB.
const MAX_HITS_PER_RESPONSE: usize = 100_000;
/// Zilliz's Free and Serverless plans take no more vectors in one request.
const MAX_VECTORS_PER_REQUEST: usize = 10;
/// They give no more rows for a vector.
const SMALL_PLAN_ROWS: usize = 1024;
/// When a result ends in the middle of a tie, the query is repeated with a limit this many times higher.
const LIMIT_GROWTH: usize = 8;
const GRPC_UNAVAILABLE: i32 = 14;
const GRPC_UNAUTHENTICATED: i32 = 16;

/// The parameters of the IVF_FLAT index.
#[derive(Clone, Copy, Debug)]
pub(crate) struct IvfParameters {
    pub nlist: usize,
    pub nprobe: usize,
}

pub(crate) struct Milvus {
    collection: Collection,
    connection: Connection,
    ivf: IvfParameters,
    /// The length of the collection's vectors, or `None` if the collection does not exist yet.
    dimensions: Option<usize>,
    /// The number of rows written, or `None` after the flush. Milvus limits the rate of flushes, so a run makes
    /// at most one.
    unflushed: Option<usize>,
}

impl Milvus {
    pub(crate) fn open(
        address: &Address,
        namespace: &str,
        ivf: IvfParameters,
        timeout: Duration,
    ) -> Result<Self, Message> {
        let connection = Connection::new(address, timeout, "REQCLASH_VECTOR_TOKEN")?;
        let config = ConnectConfig::new()
            .uri(&address.origin)
            .database(address.database.as_deref().unwrap_or_default())
            .connect_timeout(CONNECT_TIMEOUT)
            .retry(RetryConfig::new().max_attempts(MAX_ATTEMPTS))
            .telemetry(TelemetryConfig::new().enabled(false));
        let config = if connection.secret().is_empty() { config } else { config.token(connection.secret()) };
        let client = connection.call(ClientV2::new(&config))?;
        let collection = Collection { client, name: format!("reqclash_{namespace}") };
        let dimensions = match connection.call(collection.find())? {
            Existing::Nothing => None,
            Existing::Ours { dimensions } => Some(dimensions),
            Existing::Foreign => {
                let name = &collection.name;
                return Err(connection.namespace_error(&format!(
                    "has a collection {name} that reqclash did not make; choose another namespace"
                )));
            }
        };
        Ok(Self { collection, connection, ivf, dimensions, unflushed: Some(0) })
    }

    /// Returns up to `limit` rows for each query, and more if the last of them ties with the `k`th.
    fn nearest(
        &self,
        queries: &[(Digest, Vec<f32>)],
        search: &Search<'_, Vec<f32>>,
        limit: usize,
    ) -> Result<Vec<Vec<Digest>>, Message> {
        let mut found = Vec::new();
        for batch in queries.chunks(vectors_per_request(limit)) {
            let vectors = batch.iter().map(|(_, vector)| vector.clone()).collect();
            let all = self.connection.call(self.collection.nearest(
                vectors,
                limit,
                self.ivf.nprobe,
                search.within,
            ))?;
            for (query, hits) in batch.iter().zip(all) {
                let ends_in_a_tie =
                    hits.len() == limit && (hits[search.k].1 - hits[limit - 1].1).abs() < TIE_TOLERANCE;
                if ends_in_a_tie && limit < MAX_ROWS {
                    found.extend(self.nearest(std::slice::from_ref(query), search, grown(limit))?);
                } else {
                    found.push(hits.into_iter().map(|(key, _)| key).filter(|&key| key != query.0).collect());
                }
            }
        }
        Ok(found)
    }
}

fn vectors_per_request(limit: usize) -> usize {
    MAX_VECTORS_PER_REQUEST.min(MAX_HITS_PER_RESPONSE / limit)
}

/// The next limit for a result that ends in a tie.
fn grown(limit: usize) -> usize {
    (limit * LIMIT_GROWTH).min(if limit < SMALL_PLAN_ROWS { SMALL_PLAN_ROWS } else { MAX_ROWS })
}

impl Store for Milvus {
    type Item = Point;
    type Query = Vec<f32>;

    fn versions(&mut self) -> Result<Vec<(Digest, Digest)>, Message> {
        let mut versions = Vec::new();
        if self.dimensions.is_none() {
            return Ok(versions);
        }
        self.connection.call(self.collection.load(self.ivf.nlist))?;
        // A query returns rows in no fixed order, so a range with too many rows is halved instead of paged.
        let mut ranges = vec![0..=Digest::MAX];
        while let Some(range) = ranges.pop() {
            let rows = self.connection.call(self.collection.versions(&range))?;
            if rows.len() < MAX_ROWS || range.start() == range.end() {
                versions.extend(rows);
            } else {
                let middle = range.start().midpoint(*range.end());
                ranges.extend([*range.start()..=middle, middle + 1..=*range.end()]);
            }
        }
        Ok(versions)
    }

    fn remove(&mut self, keys: &[Digest]) -> Result<(), Message> {
        self.connection.call(self.collection.delete(keys))
    }

    fn write(&mut self, entries: &[Entry<Point>]) -> Result<(), Message> {
        let Some(given) = entries.first().map(|it| it.item.vector.len()) else { return Ok(()) };
        if self.dimensions.is_none() {
            self.connection.call(self.collection.create(given))?;
            self.connection.call(self.collection.load(self.ivf.nlist))?;
        }
        let (held, name) = (*self.dimensions.get_or_insert(given), &self.collection.name);
        if held != given {
            return Err(self.connection.namespace_error(&format!(
                "has vectors of {held} numbers in {name}, and this embedding model gives {given}; choose another namespace, or drop that collection"
            )));
        }
        self.unflushed = self.unflushed.map(|rows| rows + entries.len());
        self.connection.call(self.collection.upsert(entries))
    }

    fn clean_up(&mut self) -> Result<(), Message> {
        if self.unflushed.take_if(|rows| *rows >= self.ivf.nlist).is_some() {
            // The flush only speeds up searches, and Milvus refuses a second one within ten seconds.
            _ = self.connection.call(self.collection.flush());
        }
        Ok(())
    }

    fn search(&mut self, search: &Search<'_, Vec<f32>>) -> Result<Vec<Vec<Digest>>, Message> {
        if search.k + EXTRA_ROWS > MAX_ROWS {
            let most = MAX_ROWS - EXTRA_ROWS;
            return Err(format!(
                "a Milvus server returns at most {most} neighbours; lower k, the number of neighbours"
            )
            .into());
        }
        self.nearest(&search.queries, search, search.k + EXTRA_ROWS)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::RetryExhausted { source, .. } => Self::from(*source),
            Error::Timeout(_) => Self::Unreachable(error.to_string()),
            Error::Grpc(status) => match (i32::from(status.code()), status.message().to_owned()) {
                (GRPC_UNAUTHENTICATED, message) => Self::Login(message),
                (GRPC_UNAVAILABLE, message) => Self::Unreachable(message),
                (_, message) => Self::Request(message),
            },
            _ => Self::Request(error.to_string()),
        }
    }
}
