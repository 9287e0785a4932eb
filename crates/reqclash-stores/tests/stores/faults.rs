//! A server that dies in the middle of a run.

use reqclash_core::Settings;
use reqclash_stores::StoreSettings;

use crate::foreign::{column, texts};
use crate::relay::dying_after;
use crate::{assert_same_candidates, emptied, open, retrieve, siblings, specification};

/// Has the server die ever later in a run that both removes and writes, until that run is through.
fn is_repaired_after_each_death(
    stores: &StoreSettings,
    dying: impl Fn(u64) -> StoreSettings,
    inspect: impl Fn(&[String]),
) {
    let all = siblings(24);
    let (before, after) = (&all[..16], &all[8..]);
    for (deaths, bytes) in std::iter::successors(Some(300), |bytes| Some(bytes * 3 / 2)).enumerate() {
        assert_same_candidates(&specification(before), stores);
        let run = open(&dying(bytes))
            .and_then(|mut it| retrieve(&specification(after), &Settings::default(), it.as_mut()));
        let Err(error) = run else { return assert!(deaths > 5) };
        let message = error.to_string();
        assert!(message.contains("store at") && message.contains("the next run repairs"), "{message}");
        // Going back is the harder repair: what was half removed has to be whole again.
        let next = if deaths.is_multiple_of(2) { before } else { after };
        assert_same_candidates(&specification(next), stores);
        inspect(next);
    }
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_the_graph_is_repaired() {
    let stores = StoreSettings { vector_url: None, nlist: None, ..emptied("graph_death") };
    let dying = |bytes| StoreSettings {
        graph_url: stores.graph_url.as_ref().map(|url| dying_after(bytes, url)),
        ..stores.clone()
    };
    is_repaired_after_each_death(&stores, dying, |expected| {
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
    let dying = |bytes| StoreSettings {
        vector_url: stores.vector_url.as_ref().map(|url| dying_after(bytes, url)),
        ..stores.clone()
    };
    is_repaired_after_each_death(&stores, dying, |_| {});
}
