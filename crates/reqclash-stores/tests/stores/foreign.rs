//! Foreign data, which other applications keep on the same servers, and direct queries to inspect a server.

use std::env;

use milvus::v2::prelude::*;
use neo4rs::{ConfigBuilder, Graph};
use url::Url;

use crate::{assert_same_candidates, emptied, open, servers, specification, templated_texts};

fn wait<T>(work: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(work)
}

/// The URL in a variable without its path, and the database that the path names.
fn address(variable: &str) -> (String, String) {
    let url = Url::parse(&env::var(variable).unwrap()).unwrap();
    (format!("{}://{}", url.scheme(), url.authority()), url.path().trim_matches('/').to_owned())
}

/// What a Cypher query returns as `it`, sorted.
pub(crate) fn column(cypher: &str) -> Vec<String> {
    let (origin, database) = address("GRAPH_URL");
    let config = ConfigBuilder::new()
        .uri(origin)
        .db(database)
        .user(env::var("REQCLASH_GRAPH_USER").unwrap_or("neo4j".into()))
        .password(env::var("REQCLASH_GRAPH_PASSWORD").unwrap_or_default());
    wait(async {
        let graph = Graph::connect(config.build().unwrap()).await.unwrap();
        let (mut rows, mut values) = (graph.execute(cypher.into()).await.unwrap(), Vec::new());
        while let Some(row) = rows.next().await.unwrap() {
            values.push(row.get::<String>("it").unwrap());
        }
        values.sort();
        values
    })
}

/// The requirements in a namespace's graph.
pub(crate) fn texts(namespace: &str) -> Vec<String> {
    column(&format!("MATCH (r:Requirement {{reqclash: 'test_{namespace}'}}) RETURN r.text AS it"))
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_foreign_nodes_and_relationships_are_neither_changed_nor_searched() {
    let delete_foreign_nodes = || column("MATCH (n:Requirement {owner: 'test_foreign'}) DETACH DELETE n");
    delete_foreign_nodes();
    let (stores, all) = (emptied("foreign"), templated_texts(12));
    assert_same_candidates(&specification(&all), &stores);
    column(
        "MATCH (r:Requirement {reqclash: 'test_foreign', id: 'R-1'}), (e:Entity {reqclash: 'test_foreign', name: 'pump'})
        CREATE (r)-[:TRACES_TO]->(:Requirement {owner: 'test_foreign', id: 'R-1'})-[:HAS_ACTOR]->(e)",
    );
    let foreign_edges =
        || column("MATCH (:Requirement {owner: 'test_foreign'})-[edge]-() RETURN type(edge) AS it");

    assert!(assert_same_candidates(&specification(&all[1..]), &stores).is_some());
    assert_eq!(assert_same_candidates(&specification(&all[1..]), &stores), None);
    assert_eq!(foreign_edges(), ["HAS_ACTOR", "TRACES_TO"]);
    assert_eq!(
        column("MATCH (r:Requirement {reqclash: 'test_foreign', deleted: true}) RETURN r.text AS it"),
        all[..1]
    );
    assert_same_candidates(&specification(&all), &stores);
    assert_eq!(foreign_edges(), ["HAS_ACTOR", "TRACES_TO"]);
    delete_foreign_nodes();
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_a_foreign_collection_of_the_same_name_is_refused() {
    let (name, (origin, database)) = ("reqclash_test_taken", address("VECTOR_URL"));
    let config = ConnectConfig::new().uri(origin).database(database);
    let token = env::var("REQCLASH_VECTOR_TOKEN").ok().filter(|it| !it.is_empty());
    let config = token.into_iter().fold(config, ConnectConfig::token);
    let error = wait(async {
        let client = ClientV2::new(&config).await.unwrap();
        let schema = CollectionSchema::new().fields(vec![
            FieldSchema::new().name("id").data_type(DataType::Int64).primary_key(true),
            FieldSchema::new().name("vector").data_type(DataType::FloatVector).dimension(24),
        ]);
        let request = CreateCollectionRequest::builder().collection_name(name).schema(schema);
        client.create_collection(request.build().unwrap()).await.unwrap();
        let error = open(&servers("taken")).err();
        client
            .drop_collection(DropCollectionRequest::builder().collection_name(name).build().unwrap())
            .await
            .unwrap();
        error
    });
    assert!(error.unwrap().to_string().contains("reqclash_test_taken that reqclash did not make"));
}
