//! The connection to a server breaks in the middle of a run, or the server has lower limits.

use reqclash_core::Settings;
use reqclash_core::retrieve::Retriever;
use reqclash_stores::StoreSettings;

use crate::foreign::{column, texts};
use crate::proxy::{closing_after, recording};
use crate::{DIMENSIONS, assert_same_candidates, emptied, open, retrieve, specification, templated_texts};

/// Breaks the connection later and later in a run that both removes and writes, until the run succeeds.
fn assert_repaired_after_each_failure(
    stores: &StoreSettings,
    failing: impl Fn(u64) -> StoreSettings,
    inspect: impl Fn(&[String]),
) {
    let all = templated_texts(24);
    let (before, after) = (&all[..16], &all[8..]);
    for (failures, bytes) in std::iter::successors(Some(300), |bytes| Some(bytes * 3 / 2)).enumerate() {
        assert_same_candidates(&specification(before), stores);
        let run = open(&failing(bytes))
            .and_then(|mut it| retrieve(&specification(after), &Settings::default(), it.as_mut()));
        let Err(error) = run else {
            assert!(failures > 5, "the run was interrupted at only {failures} points");
            return;
        };
        let message = error.to_string();
        assert!(message.contains("store at") && message.contains("the next run repairs"), "{message}");
        // Returning to the earlier texts is the harder case, since partly removed entries must be restored.
        let next = if failures.is_multiple_of(2) { before } else { after };
        assert_same_candidates(&specification(next), stores);
        inspect(next);
    }
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_the_graph_is_repaired() {
    let stores = StoreSettings { vector_url: None, nlist: None, ..emptied("graph_death") };
    let failing = |bytes| StoreSettings {
        graph_url: stores.graph_url.as_ref().map(|url| closing_after(bytes, url)),
        ..stores.clone()
    };
    assert_repaired_after_each_failure(&stores, failing, |expected| {
        let mut expected = expected.to_vec();
        expected.sort();
        assert_eq!(texts("graph_death"), expected);
        let doubled = "MATCH (r:Requirement {reqclash: 'test_graph_death'})-[edge]->(e)
            WITH r, e, type(edge) AS role, count(*) AS edges WHERE edges > 1 RETURN role AS it";
        assert_eq!(column(doubled), [""; 0]);
    });
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_the_vectors_are_repaired() {
    let stores = StoreSettings { graph_url: None, ..emptied("vector_death") };
    let failing = |bytes| StoreSettings {
        vector_url: stores.vector_url.as_ref().map(|url| closing_after(bytes, url)),
        ..stores.clone()
    };
    assert_repaired_after_each_failure(&stores, failing, |_| {});
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_no_search_has_more_than_the_ten_vectors_of_a_small_zilliz_plan() {
    let stores = StoreSettings { graph_url: None, ..emptied("small_plan") };
    let (url, sent) = recording(stores.vector_url.as_ref().unwrap());
    let specification = specification(templated_texts(45));
    let settings = Settings { retriever: Retriever::Vector, neighbours: Some(3), ..Settings::default() };
    let mut stores = open(&StoreSettings { vector_url: Some(url), ..stores }).unwrap();
    retrieve(&specification, &settings, stores.as_mut()).unwrap();

    // In a search's protobuf, the vectors follow the tag "$0" and their type, each as field 3 with its length.
    let (sent, vector_bytes) = (sent.lock().unwrap(), 4 * DIMENSIONS);
    let starts =
        sent.windows(6).enumerate().filter(|(_, bytes)| bytes == b"\x0a\x02$0\x10\x65").map(|(at, _)| at + 6);
    let vectors = |at: usize| {
        sent[at..]
            .chunks(2 + vector_bytes)
            .take_while(|it| it.starts_with(&[0x1a, vector_bytes as u8]))
            .count()
    };
    assert_eq!(starts.map(vectors).max(), Some(10));
}
