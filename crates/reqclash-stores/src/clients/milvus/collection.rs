//! The schema and index of a namespace's collection. Its fields show whether reqclash made it.

use milvus::v2::prelude::*;

pub(super) const KEY: &str = "reqclash_key";
pub(super) const VERSION: &str = "reqclash_version";
pub(super) const TEXT: &str = "text";
pub(super) const VECTOR: &str = "vector";
/// The longest text that Milvus allows in a field.
pub(super) const MAX_TEXT_BYTES: usize = 65_535;

const INDEX_NOT_FOUND: i32 = 700;

pub(super) struct Collection {
    pub client: ClientV2,
    pub name: String,
}

/// What already exists under a collection's name.
pub(super) enum Existing {
    Nothing,
    Ours { dimensions: usize },
    Foreign,
}

impl Collection {
    pub(super) async fn find(&self) -> Result<Existing> {
        let (client, name) = (&self.client, &self.name);
        if !client
            .has_collection(HasCollectionRequest::builder().collection_name(name).build()?)
            .await?
            .exists()
        {
            return Ok(Existing::Nothing);
        }
        let request = DescribeCollectionRequest::builder().collection_name(name).build()?;
        let response = client.describe_collection(request).await?;
        Ok(match response.description().get_schema().get_fields() {
            fields @ [.., vector]
                if fields.iter().map(FieldSchema::get_name).eq([KEY, VERSION, TEXT, VECTOR]) =>
            {
                Existing::Ours { dimensions: vector.get_dimension() as usize }
            }
            _ => Existing::Foreign,
        })
    }

    pub(super) async fn create(&self, dimensions: usize) -> Result<()> {
        let field = |name, kind| FieldSchema::new().name(name).data_type(kind);
        let schema = CollectionSchema::new().enable_dynamic_field(false).fields(vec![
            field(KEY, DataType::Int64).primary_key(true),
            field(VERSION, DataType::Int64),
            field(TEXT, DataType::VarChar).max_length(MAX_TEXT_BYTES as u32),
            field(VECTOR, DataType::FloatVector).dimension(dimensions as u32),
        ]);
        let request = CreateCollectionRequest::builder().collection_name(&self.name).schema(schema);
        self.client.create_collection(request.build()?).await
    }

    /// Loads the collection for searching, and first rebuilds its index unless that has `nlist` lists.
    pub(super) async fn load(&self, nlist: usize) -> Result<()> {
        let (client, name) = (&self.client, &self.name);
        match self.index().await? {
            Some(index) if index.get_extra_params().get("nlist") == Some(&nlist.to_string()) => {}
            Some(index) => {
                client
                    .release_collection(ReleaseCollectionRequest::builder().collection_name(name).build()?)
                    .await?;
                let request =
                    DropIndexRequest::builder().collection_name(name).index_name(index.get_index_name());
                client.drop_index(request.build()?).await?;
                self.create_index(nlist).await?;
            }
            None => self.create_index(nlist).await?,
        }
        let request = LoadCollectionRequest::builder().collection_name(name).sync(true).timeout_ms(0);
        client.load_collection(request.build()?).await
    }

    /// Flushes the new rows, so that the index covers them.
    pub(super) async fn flush(&self) -> Result<()> {
        self.client.flush(FlushRequest::builder().collection_names([&self.name]).build()?).await.map(drop)
    }

    async fn index(&self) -> Result<Option<IndexDesc>> {
        let request = DescribeIndexRequest::builder().collection_name(&self.name).field_name(VECTOR);
        match self.client.describe_index(request.build()?).await {
            Ok(response) => Ok(response.indexes().iter().find(|it| it.get_field_name() == VECTOR).cloned()),
            Err(Error::Server(error)) if error.code() == INDEX_NOT_FOUND => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn create_index(&self, nlist: usize) -> Result<()> {
        let index = IndexParam::new()
            .field_name(VECTOR)
            .index_type(IndexType::IvfFlat)
            .metric_type(MetricType::Cosine)
            .extra_params([("params".to_owned(), format!(r#"{{"nlist":{nlist}}}"#))].into());
        // Waiting for the index needs a call that Milvus Lite lacks, and loading waits for it anyway.
        let request =
            CreateIndexRequest::builder().collection_name(&self.name).index_param(index).sync(false);
        self.client.create_index(request.build()?).await
    }
}
