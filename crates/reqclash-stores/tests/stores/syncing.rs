//! What a sync writes, removes and leaves.

use reqclash_core::Settings;
use reqclash_core::cost::Ledger;
use reqclash_core::retrieve::Retriever;
use reqclash_core::spec::RequirementId;
use reqclash_stores::StoreSettings;

use crate::foreign::{column, texts};
use crate::{
    DIMENSIONS, assert_matches_embedded, assert_same_candidates, emptied, group, open, servers,
    specification, templated_texts, vectors,
};

const PLANT: [&str; 3] = [
    "The pump shall fill the tank.",
    "The tank shall feed the boiler.",
    "When the tank is hot, the pump shall stop.",
];

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_the_graph_has_the_paper_s_schema_however_often_it_is_synced() {
    let stores = emptied("schema");
    let of_tank = |what: &str| {
        column(&format!(
            "MATCH (r:Requirement)-[edge]->(e:Entity {{reqclash: 'test_schema', name: 'tank'}}) {what} AS it"
        ))
    };
    for _ in 0..2 {
        assert_eq!(assert_same_candidates(&specification(PLANT), &stores), None);
        assert_eq!(
            of_tank("RETURN r.id + ' ' + type(edge)"),
            ["R-1 HAS_OBJECT", "R-2 HAS_ACTOR", "R-3 HAS_CONDITION"]
        );
        assert_eq!(
            of_tank("UNWIND labels(e) AS label RETURN DISTINCT label"),
            ["Actor", "Condition", "Entity", "Object"]
        );
    }
    let notice = assert_same_candidates(&specification([PLANT[2], PLANT[0]]), &stores);
    assert!(notice.unwrap().starts_with("removed 1 requirement "));
    assert_eq!(of_tank("RETURN r.id + ' ' + type(edge)"), ["R-1 HAS_CONDITION", "R-2 HAS_OBJECT"]);
    assert_eq!(of_tank("UNWIND labels(e) AS label RETURN DISTINCT label"), ["Condition", "Entity", "Object"]);
    assert_eq!(texts("schema"), [PLANT[0], PLANT[2]]);
    assert!(
        !column("MATCH (e:Entity {reqclash: 'test_schema'}) RETURN e.name AS it").contains(&"boiler".into())
    );
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_deleted_requirements_are_removed_from_their_own_namespace_only() {
    let (own, other, all) = (emptied("removal"), emptied("removal_2"), templated_texts(30));
    let graph = StoreSettings { vector_url: None, nlist: None, ..own.clone() };
    let vector = StoreSettings { graph_url: None, ..own };
    assert_same_candidates(&specification(&all), &other);
    for stores in [graph, vector] {
        assert_same_candidates(&specification(&all), &stores);
        assert!(assert_same_candidates(&specification(&all[10..]), &stores).unwrap().contains(" 10 "));
        assert_eq!(assert_same_candidates(&specification(&all[10..]), &stores), None);
    }
    assert!(assert_same_candidates(&specification(&all[25..]), &other).unwrap().contains(" 25 "));
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_what_is_filtered_out_is_neither_written_nor_removed() {
    let (stores, whole, part) = (emptied("filter"), specification(PLANT), group(PLANT, &[0, 1]));
    assert_same_candidates(&part, &stores);
    assert_eq!(texts("filter"), PLANT[..2]);
    assert_same_candidates(&whole, &stores);
    assert_eq!(assert_same_candidates(&part, &stores), None);
    assert_eq!(texts("filter"), PLANT);
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_ask_stores_no_draft_and_removes_nothing() {
    let stores = emptied("draft");
    assert_same_candidates(&specification(PLANT), &stores);
    let asked = specification(["The pump shall empty the tank.", PLANT[0], PLANT[1]]);
    for retriever in [Retriever::Graph, Retriever::Vector] {
        let mut stores = open(&stores).unwrap().unwrap().without_removal(Some(RequirementId::new(0)));
        assert_matches_embedded(
            &asked,
            &Settings { retriever, neighbours: Some(1), ..Settings::default() },
            Some(&mut stores),
        );
    }
    assert_eq!(texts("draft"), PLANT);
    assert_eq!(assert_same_candidates(&specification(PLANT), &stores), None);
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_vectors_of_another_length_are_refused() {
    let (stores, specification) = (emptied("length"), specification(PLANT));
    assert_same_candidates(&specification, &stores);
    let longer = vectors(&specification, DIMENSIONS + 1);
    let error = open(&stores).unwrap().unwrap().sync(&specification, Some(&longer), &mut Ledger::open(None));
    assert!(error.unwrap_err().to_string().contains("of 24 numbers in reqclash_test_length"));
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_a_sync_finds_more_rows_than_one_query_returns() {
    let stores = StoreSettings { graph_url: None, ..servers("many") };
    let many = specification((0..17_000).map(|number| format!("Item{number}")));
    open(&stores)
        .unwrap()
        .unwrap()
        .sync(&many, Some(&vectors(&many, DIMENSIONS)), &mut Ledger::open(None))
        .unwrap();
    assert!(assert_same_candidates(&specification(PLANT), &stores).unwrap().contains(" 17000 "));
}
