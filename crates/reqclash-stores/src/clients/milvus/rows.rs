//! Reads and writes a collection's rows. A filter contains only numbers, never a user's text.

use std::ops::RangeInclusive;

use itertools::Itertools;
use milvus::v2::prelude::*;
use reqclash_core::retrieve::remote::{Digest, Entry, Point};

use super::collection::{Collection, KEY, MAX_TEXT_BYTES, TEXT, VECTOR, VERSION};

/// The most rows that Milvus gives for one query or one vector.
pub(super) const MAX_ROWS: usize = 16_384;

impl Collection {
    /// The keys and versions in a range of keys. If there are more than [`MAX_ROWS`], an arbitrary subset is
    /// returned.
    pub(super) async fn versions(&self, keys: &RangeInclusive<Digest>) -> Result<Vec<(Digest, Digest)>> {
        let request = QueryRequest::builder()
            .collection_name(&self.name)
            .filter(format!("{KEY} >= {} and {KEY} <= {}", keys.start(), keys.end()))
            .output_fields([KEY, VERSION])
            .limit(MAX_ROWS as i64)
            .consistency_level(ConsistencyLevel::Strong);
        let response = self.client.query(request.build()?).await?;
        let column = |name| {
            let values = response.results().get_output_field(name).and_then(FieldData::as_int64);
            values.unwrap_or_default().iter().copied()
        };
        Ok(column(KEY).zip(column(VERSION)).collect())
    }

    pub(super) async fn delete(&self, keys: &[Digest]) -> Result<()> {
        let request = DeleteRequest::builder().collection_name(&self.name).filter(one_of(keys));
        self.client.delete(request.build()?).await.map(drop)
    }

    pub(super) async fn upsert(&self, entries: &[Entry<Point>]) -> Result<()> {
        let truncated = |text: &str| text[..text.floor_char_boundary(MAX_TEXT_BYTES)].to_owned();
        let rows = InsertRequest::builder().collection_name(&self.name).columns(vec![
            FieldData::int64(KEY, entries.iter().map(|it| it.key).collect()),
            FieldData::int64(VERSION, entries.iter().map(|it| it.version).collect()),
            FieldData::varchar(TEXT, entries.iter().map(|it| truncated(&it.item.text)).collect()),
            FieldData::float_vector(VECTOR, entries.iter().map(|it| it.item.vector.clone()).collect()),
        ]);
        self.client.upsert(UpsertRequest::builder().insert(rows.build()?).build()?).await.map(drop)
    }

    /// Returns the keys and scores of the rows nearest to each vector, nearest first.
    pub(super) async fn nearest(
        &self,
        vectors: Vec<Vec<f32>>,
        limit: usize,
        nprobe: usize,
        within: Option<&[Digest]>,
    ) -> Result<Vec<Vec<(Digest, f32)>>> {
        let count = vectors.len();
        let request = SearchRequest::builder()
            .collection_name(&self.name)
            .vector_field(VECTOR)
            .vectors(SearchVectors::Float(vectors))
            .filter(within.map(one_of).unwrap_or_default())
            .limit(limit as i64)
            .metric_type(MetricType::Cosine)
            .extra_params([("nprobe".to_owned(), nprobe.to_string())].into())
            .consistency_level(ConsistencyLevel::Strong);
        let response = self.client.search(request.build()?).await?;
        let hits = |result: &SingleResult| match result.get_ids() {
            Ids::Int64(keys) => keys.iter().copied().zip(result.get_scores().iter().copied()).collect(),
            _ => Vec::new(),
        };
        let all = response.results().iter().map(hits).collect_vec();
        if all.len() == count {
            Ok(all)
        } else {
            Err(Error::MalformedResponse(format!("{} results for {count} vectors", all.len())))
        }
    }
}

fn one_of(keys: &[Digest]) -> String {
    format!("{KEY} in [{}]", keys.iter().join(","))
}
