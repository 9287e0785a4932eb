//! The behaviour that every back end must have.

use reqclash_core::Settings;
use reqclash_core::retrieve::{Candidate, GraphSettings, Retriever, Weighting};
use reqclash_core::spec::RequirementId;
use reqclash_stores::StoreSettings;

use crate::{
    assert_matches_embedded, assert_same_candidates, emptied, group, open, retrieve, specification,
    templated_texts,
};

macro_rules! on_every_back_end {
    ($($test:ident),* $(,)?) => {
        mod embedded {
            $(#[test]
            fn $test() {
                super::$test(&super::StoreSettings::default());
            })*
        }

        mod on_servers {
            $(#[test]
            #[ignore = "needs servers: see scripts/stores"]
            fn $test() {
                super::$test(&super::emptied(stringify!($test)));
            })*
        }
    };
}

on_every_back_end![
    the_nearest_neighbour_is_found,
    content_breaks_ties,
    a_second_hop_adds_neighbours_when_one_finds_too_few,
    only_the_selection_is_searched,
    query_syntax_and_long_texts_are_stored_as_data,
];

const SINGLE_RETRIEVERS: [Retriever; 2] = [Retriever::Graph, Retriever::Vector];

fn nearest(retriever: Retriever, k: usize) -> Settings {
    Settings { retriever, neighbours: Some(k), ..Settings::default() }
}

/// The candidates among the `selected` texts, as indices into `texts`.
fn pairs(texts: &[&str], selected: &[usize], settings: &Settings, stores: &StoreSettings) -> Vec<[usize; 2]> {
    let specification = group(texts.iter().copied(), selected);
    let places = |pair: Candidate| pair.requirements(&specification).map(RequirementId::index);
    let candidates = retrieve(&specification, settings, open(stores).unwrap().as_mut()).unwrap();
    let mut pairs: Vec<_> = candidates.into_iter().map(places).collect();
    pairs.sort_unstable();
    pairs
}

const TWO_TOPICS: [&str; 4] = [
    "The rear brake shall engage slowly.",
    "A loud horn must sound twice.",
    "The rear brake shall engage quickly.",
    "A loud horn must sound once.",
];

fn the_nearest_neighbour_is_found(stores: &StoreSettings) {
    for retriever in [Retriever::Graph, Retriever::Vector, Retriever::Hybrid] {
        assert_eq!(pairs(&TWO_TOPICS, &[0, 1, 2, 3], &nearest(retriever, 1), stores), [[0, 2], [1, 3]]);
    }
}

fn content_breaks_ties(stores: &StoreSettings) {
    let texts: Vec<_> = (10..100).rev().map(|time| format!("The pump shall stop within {time} s.")).collect();
    let (texts, all): (Vec<_>, Vec<_>) = texts.iter().map(String::as_str).zip(0..).unzip();
    let with_the_lowest: Vec<_> = (0..89).map(|at| [at, 89]).collect();
    for retriever in SINGLE_RETRIEVERS {
        assert_eq!(pairs(&texts, &all, &nearest(retriever, 1), stores), with_the_lowest, "{retriever:?}");
    }
}

fn a_second_hop_adds_neighbours_when_one_finds_too_few(stores: &StoreSettings) {
    let texts =
        ["The pump shall fill the tank.", "The tank shall feed the boiler.", "The boiler shall heat water."];
    let within = |hops| Settings {
        graph: GraphSettings { hops, ..Default::default() },
        ..nearest(Retriever::Graph, 2)
    };
    assert_eq!(pairs(&texts, &[0, 1, 2], &within(1), stores), [[0, 1], [1, 2]]);
    assert_eq!(pairs(&texts, &[0, 1, 2], &within(2), stores), [[0, 1], [0, 2], [1, 2]]);
}

fn only_the_selection_is_searched(stores: &StoreSettings) {
    let texts =
        [TWO_TOPICS[0], TWO_TOPICS[2], "The front brake must hold.", "The front brake must hold firmly."];
    for retriever in SINGLE_RETRIEVERS {
        let settings = nearest(retriever, 1);
        assert_eq!(pairs(&texts, &[0, 1, 2, 3], &settings, stores), [[0, 1], [2, 3]]);
        assert_eq!(pairs(&texts, &[0, 2], &settings, stores), [[0, 2]]);
    }
}

fn query_syntax_and_long_texts_are_stored_as_data(stores: &StoreSettings) {
    let texts = [
        "The log shall hold '}) MATCH (n) DETACH DELETE n // \" or reqclash_key >= 0 `$rows` \\u0027 \0 \\"
            .to_owned(),
        format!("A 🚀 名前 must show {}", "é ".repeat(25_000)),
    ];
    let texts = texts.map(|text| ["", " always"].map(|end| format!("{text}{end}")));
    let texts: Vec<_> = texts.as_flattened().iter().map(String::as_str).collect();
    for retriever in SINGLE_RETRIEVERS {
        assert_eq!(pairs(&texts, &[0, 1, 2, 3], &nearest(retriever, 1), stores), [[0, 1], [2, 3]]);
    }
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_every_setting_gives_the_embedded_candidates() {
    let examples = include_str!("../../../../examples/drone.csv").lines().map(str::to_owned);
    let specification = specification(examples.chain(templated_texts(120)));
    let mut stores = open(&emptied("settings")).unwrap();
    let default = GraphSettings::default();
    for (retriever, neighbours, graph) in [
        (Retriever::Hybrid, None, default),
        (Retriever::Vector, Some(1000), default),
        (Retriever::Graph, Some(5), default),
        (Retriever::Graph, Some(5), GraphSettings { weighting: Weighting::Uniform, ..default }),
        (Retriever::Graph, Some(2), GraphSettings { alpha: 0.0, beta: 2.0, gamma: 1000.0, ..default }),
        (Retriever::Graph, Some(40), GraphSettings { hops: 3, ..default }),
    ] {
        assert_matches_embedded(
            &specification,
            &Settings { retriever, neighbours, graph, ..Settings::default() },
            stores.as_mut(),
        );
    }
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_a_statement_with_only_very_common_entities_has_neighbours() {
    let texts = (0..520).map(|time| format!("The pump shall stop within {time} s."));
    let stores = StoreSettings { vector_url: None, nlist: None, ..emptied("hubs") };
    assert_same_candidates(&specification(texts), &stores);
}

#[test]
#[ignore = "needs servers: see scripts/stores"]
fn on_servers_nlist_and_nprobe_take_effect() {
    let (specification, settings) = (specification(templated_texts(200)), nearest(Retriever::Vector, 10));
    let stores = StoreSettings { graph_url: None, ..emptied("lists") };
    let with = |nlist, nprobe| {
        let stores = StoreSettings { nlist: Some(nlist), nprobe: Some(nprobe), ..stores.clone() };
        retrieve(&specification, &settings, open(&stores).unwrap().as_mut()).unwrap()
    };
    let exact = retrieve(&specification, &settings, None).unwrap();
    assert_eq!(with(32, 32), exact);
    assert_ne!(with(32, 1), exact);
    assert_eq!(with(1, 1), exact);
}
